// Prints the Khronos validator's errors and warnings for each file, one a line, and fails if there
// are any. NODE_PATH must lead to the validator.
const { readFileSync } = require('node:fs');
const { validateBytes } = require('gltf-validator');

const warning = 1; // The lower the severity, the worse.

for (const file of process.argv.slice(2)) {
  validateBytes(new Uint8Array(readFileSync(file))).then(({ issues }) => {
    for (const { severity, code, pointer, message } of issues.messages) {
      if (severity <= warning) console.log(`${file}: ${code} ${pointer ?? ''}: ${message}`);
    }
    if (issues.numErrors + issues.numWarnings > 0) process.exitCode = 1;
  });
}
