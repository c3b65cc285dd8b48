// Runs the Khronos validator on glTF and GLB files. Prints errors and warnings, and exits 1 for any
// error.
const fs = require('fs');
const path = require('path');
const validator = require('gltf-validator');

(async () => {
  for (const file of process.argv.slice(2)) {
    const externalResourceFunction = async (uri) =>
      new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri))));
    const {issues} = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {externalResourceFunction});
    for (const {severity, code, pointer} of issues.messages)
      if (severity <= 1) console.log(file, code, pointer);
    if (issues.numErrors > 0) process.exitCode = 1;
  }
})();
