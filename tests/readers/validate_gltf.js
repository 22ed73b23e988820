// Prints what Khronos's validator finds in the given files, and fails on an error or a warning.
import console from "node:console";
import { readFileSync } from "node:fs";
import process from "node:process";
import validator from "gltf-validator";

for (const path of process.argv.slice(2)) {
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(path)));
  console.log(`${path}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
  for (const { code, pointer, message } of issues.messages) console.log(code, pointer, message);
  if (issues.numErrors + issues.numWarnings > 0) process.exitCode = 1;
}
