// Builds dist/: the WebAssembly modules, their glue, and the TypeScript above them.
// With --scripts, it keeps the modules of the last build.

import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { TARGET, toolchainFor } from './toolchain.js';
import { cargoProgram, packageFolder, repository, run } from './tools.js';

const MODULES = ['saves', 'worlds', 'checks', 'edits', 'viewer', 'rules'];
const generated = join(packageFolder, 'src/wasm');
const TSC = join(packageFolder, 'node_modules/typescript/bin/tsc');
const dist = join(packageFolder, 'dist');

/** Compiles one module, and returns its path, which the next module will take. */
function compile(name, { cargo, rustc }) {
  const target = join(repository, 'target/wasm');
  const cargoHome = process.env.CARGO_HOME ?? join(homedir(), '.cargo');
  const flags = [
    '-Ctarget-feature=+simd128',
    // A loop over both f32 and f64 otherwise takes two tiles at a time, and narrows them one by one.
    '-Cllvm-args=-vectorizer-maximize-bandwidth',
    `--remap-path-prefix=${cargoHome}=cargo`,
  ];
  const env = { ...process.env, RUSTC: rustc, CARGO_ENCODED_RUSTFLAGS: flags.join('\x1f') };
  const args = ['build', '--package', 'sov-wasm', '--profile', 'wasm', '--target', TARGET];
  const features = ['--no-default-features', '--features', name];
  // The small formats gain little from inlining, and a game waits for them as it starts.
  const tuning = name === 'rules' ? ['--config', 'profile.wasm.opt-level="s"'] : [];
  run(cargo, [...args, '--target-dir', target, ...features, ...tuning], { env });
  return join(target, TARGET, 'wasm/sov_wasm.wasm');
}

/** wasm-bindgen's glue serves one instance. Inside a function, it serves one for each call. */
function makeFactory(name) {
  const [script, types] = ['js', 'd.ts'].map((ending) => join(generated, `${name}.${ending}`));
  const glue = readFileSync(script, 'utf8');
  writeFileSync(
    script,
    `function glue() {\n${glue}\nreturn wasm_bindgen;\n}\n` +
      'export function instantiate(module) {\nconst api = glue();\n' +
      'return api({ module_or_path: module }).then(() => ({ ...api }));\n}\n' +
      'export function instantiateNow(module) {\nconst api = glue();\n' +
      'api.initSync({ module });\nreturn { ...api };\n}\n',
  );
  const [namespace] = readFileSync(types, 'utf8').match(/^declare namespace wasm_bindgen [^]*?^}/m);
  writeFileSync(
    types,
    `export ${namespace.replace('wasm_bindgen', 'api').replace(/.*Symbol\.dispose.*\n/g, '')}\n` +
      'export function instantiate(module: WebAssembly.Module): Promise<typeof api>;\n' +
      'export function instantiateNow(module: WebAssembly.Module): typeof api;\n',
  );
}

/** Writes the names of layers, header keys, biomes and the like, as Rust has them, with exact types. */
async function writeNames() {
  const { instantiateNow } = await import(pathToFileURL(join(generated, 'saves.js')));
  const module = new WebAssembly.Module(readFileSync(join(generated, 'saves_bg.wasm')));
  const lists = Object.entries(JSON.parse(instantiateNow(module).names()));
  for (const [file, line] of [
    ['names.js', (name, list) => `export const ${name} = ${list};\n`],
    ['names.d.ts', (name, list) => `export declare const ${name}: readonly ${list};\n`],
  ]) {
    const lines = lists.map(([name, list]) => line(name, JSON.stringify(list)));
    writeFileSync(join(generated, file), lines.join(''));
  }
}

function buildModules() {
  const [toolchain, bindgen] = [toolchainFor(TARGET), cargoProgram('sov-bindgen')];
  for (const name of MODULES) {
    run(bindgen, [compile(name, toolchain), name, generated]);
    makeFactory(name);
  }
}

/** The same files for `require`, in versions of Node.js and Electron that cannot load modules so. */
async function buildCommonJs() {
  const outdir = join(dist, 'cjs');
  const files = readdirSync(dist, { recursive: true });
  // Only files at the top ask for their URL, to find the folder `wasm` beside the ES modules.
  const url = "require('node:url').pathToFileURL(__dirname).href";
  await build({
    entryPoints: files.filter((it) => it.endsWith('.js')).map((it) => join(dist, it)),
    outdir,
    format: 'cjs',
    platform: 'node',
    define: { 'import.meta.url': 'folderUrl' },
    banner: { js: `'use strict';\nconst folderUrl = ${url};` },
  });
  for (const file of files.filter((it) => it.endsWith('.d.ts'))) {
    cpSync(join(dist, file), join(outdir, file));
  }
  writeFileSync(join(outdir, 'package.json'), '{ "type": "commonjs" }\n');
}

/** The viewer's page, from the crate that embeds it. Its types go beside the sources that use it. */
async function buildViewer() {
  const source = join(repository, 'inspect/viewer');
  rmSync(join(generated, 'page'), { recursive: true, force: true });
  run(process.execPath, [TSC, '--project', source, '--outDir', join(generated, 'page')]);
  const sheets = ['base', 'stage', 'panels', 'layout'].map((it) => `@import './${it}.css';`);
  const stdin = { contents: sheets.join(''), resolveDir: join(source, 'styles'), loader: 'css' };
  await build({ stdin, bundle: true, outfile: join(dist, 'viewer.css') });
  const [entryPoints, outdir] = [[join(source, 'viewer.js')], join(generated, 'page')];
  await build({ entryPoints, outdir, bundle: true, format: 'esm' });
}

if (!process.argv.includes('--scripts')) buildModules();
await writeNames();
rmSync(dist, { recursive: true, force: true });
await buildViewer();
const isShipped = (path) => !path.endsWith('.wasm.d.ts');
cpSync(generated, join(dist, 'wasm'), { recursive: true, filter: isShipped });
run(process.execPath, [TSC], { cwd: packageFolder });
await buildCommonJs();
await build({
  entryPoints: [join(dist, 'jobs/worker.js')],
  outfile: join(dist, 'wasm/worker.js'),
  bundle: true,
  minify: true,
  format: 'iife',
  target: 'es2022',
});
