// Type-checks the crates, the command and their tests for Windows and macOS. Nothing is linked.

import { toolchainFor } from './toolchain.js';
import { run } from './tools.js';

for (const target of ['x86_64-pc-windows-msvc', 'aarch64-apple-darwin']) {
  const { cargo, rustc } = toolchainFor(target);
  const args = ['check', '--locked', '--all-targets', '--target-dir', 'target/platforms'];
  const env = { ...process.env, RUSTC: rustc, RUSTFLAGS: '-D warnings' };
  run(cargo, [...args, '--target', target], { env });
}
