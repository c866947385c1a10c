// Runs a test program that was built for wasm32-unknown-unknown. Such a program cannot print, so a
// failed test shows as a trap, and the stack trace names it.
import { readFileSync } from "node:fs";

Error.stackTraceLimit = 50;

const noImports = {};
const program = readFileSync(process.argv[2]);
const { instance } = await WebAssembly.instantiate(program, noImports);
process.exitCode = instance.exports.main(0, 0);
