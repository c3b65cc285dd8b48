// Runs the Khronos validator on GLB files. Prints errors and warnings, and exits 1 for any error.
const fs = require('fs');
const validator = require('gltf-validator');

(async () => {
  for (const file of process.argv.slice(2)) {
    const {issues} = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)));
    for (const {severity, code, pointer} of issues.messages)
      if (severity <= 1) console.log(file, code, pointer);
    if (issues.numErrors > 0) process.exitCode = 1;
  }
})();
