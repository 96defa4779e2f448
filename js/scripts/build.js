// Builds dist/: the WebAssembly modules, their glue, and the TypeScript above them.

import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { TARGET, toolchainFor } from './toolchain.js';
import { cargoProgram, packageFolder, repository, run } from './tools.js';

const MODULES = ['saves', 'worlds', 'rules'];
const generated = join(packageFolder, 'src/wasm');
const dist = join(packageFolder, 'dist');

/** Compiles one module, and returns its path, which the next module will take. */
function compile(name, { cargo, rustc }) {
  const target = join(repository, 'target/wasm');
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), '.cargo');
  const flags = ['-Ctarget-feature=+simd128', `--remap-path-prefix=${cargoHome}=cargo`];
  const env = { ...process.env, RUSTC: rustc, CARGO_ENCODED_RUSTFLAGS: flags.join('\x1f') };
  const args = ['build', '--package', 'sov-wasm', '--profile', 'wasm', '--target', TARGET];
  const features = ['--no-default-features', '--features', name];
  // Nothing in the small formats is hot enough to be worth inlining.
  const tuning =
    name === 'rules' ? ['--config', 'profile.wasm.package.sov-wasm.opt-level="s"'] : [];
  run(cargo, [...args, '--target-dir', target, ...features, ...tuning], { env });
  return join(target, TARGET, 'wasm/sov_wasm.wasm');
}

/** wasm-bindgen's glue serves one instance. Inside a function, it serves one for each call. */
function makeFactory(name) {
  const [script, types] = ['js', 'd.ts'].map((ending) => join(generated, `${name}.${ending}`));
  const glue = readFileSync(script, 'utf8');
  writeFileSync(
    script,
    `export function instantiate(module) {\n${glue}\n` +
      'return wasm_bindgen({ module_or_path: module }).then(() => ({ ...wasm_bindgen }));\n}\n',
  );
  const [namespace] = readFileSync(types, 'utf8').match(/^declare namespace wasm_bindgen [^]*?^}/m);
  writeFileSync(
    types,
    `export ${namespace.replace('wasm_bindgen', 'api').replace(/.*Symbol\.dispose.*\n/g, '')}\n` +
      'export function instantiate(module: WebAssembly.Module): Promise<typeof api>;\n',
  );
}

const toolchain = toolchainFor(TARGET);
const bindgen = cargoProgram('sov-bindgen');
rmSync(dist, { recursive: true, force: true });
mkdirSync(join(dist, 'wasm'), { recursive: true });
for (const name of MODULES) {
  run(bindgen, [compile(name, toolchain), name, generated]);
  makeFactory(name);
  for (const file of [`${name}.js`, `${name}.d.ts`, `${name}_bg.wasm`]) {
    copyFileSync(join(generated, file), join(dist, 'wasm', file));
  }
}
run(process.execPath, ['node_modules/typescript/bin/tsc'], { cwd: packageFolder });
