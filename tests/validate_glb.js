// Runs the Khronos validator on glTF and GLB files. Prints errors and warnings, and exits 1 for any
// error.
import {readFile} from 'node:fs/promises';
import path from 'node:path';
import validator from 'gltf-validator';

const bytesOf = async (file) => new Uint8Array(await readFile(file));

for (const file of process.argv.slice(2)) {
  const externalResourceFunction = (uri) => bytesOf(path.join(path.dirname(file), decodeURIComponent(uri)));
  const {issues} = await validator.validateBytes(await bytesOf(file), {externalResourceFunction});
  for (const {severity, code, pointer} of issues.messages)
    if (severity <= 1) console.log(file, code, pointer);
  if (issues.numErrors > 0) process.exitCode = 1;
}
