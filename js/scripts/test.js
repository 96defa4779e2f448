// Runs the tests against dist/, or only the files whose names contain an argument.
// They compare with the `sov` in SOV, or else build one.

import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cargoProgram, packageFolder } from './tools.js';

const wanted = process.argv.slice(2);
const files = readdirSync(`${packageFolder}/test`)
  .filter((name) => name.endsWith('.test.js'))
  .filter((name) => wanted.length === 0 || wanted.some((part) => name.includes(part)))
  .map((name) => `test/${name}`);
const env = { ...process.env, SOV: process.env.SOV ?? cargoProgram('sov') };
const args = ['--expose-gc', '--test', '--test-reporter=spec', '--test-concurrency=2', ...files];
const { status } = spawnSync(process.execPath, args, { cwd: packageFolder, stdio: 'inherit', env });
process.exitCode = status ?? 1;
