// Reading the bundles that `src/viewer/bundle.rs` writes.

/** @import { Source } from './types.js' */

/** @param {Source} source @param {string} name */
export async function readBundle(source, name) {
  const bytes = await source.bytes(name);
  const lengths = new DataView(bytes.buffer, bytes.byteOffset);
  let end = 12;
  const part = (/** @type {number} */ index) =>
    bytes.subarray(end, (end += lengths.getUint32(4 * index, true)));
  const [json, runs, noise] = await Promise.all([inflate(part(0)), inflate(part(1)), part(2)]);
  return { json: JSON.parse(new TextDecoder().decode(json)), runs, noise };
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
async function inflate(bytes) {
  if (bytes.length === 0) return bytes;
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** The bytes of a bundle that came as a script's string, 15 bits a character. @param {string} text */
export function bytesOfText(text) {
  const bytes = new Uint8Array((text.length / 8) * 15);
  for (let index = 0, end = 0, bits = 0, held = 0; index < text.length; index++) {
    bits |= (text.charCodeAt(index) - 0x4000) << held;
    for (held += 15; held >= 8; held -= 8, bits >>= 8) bytes[end++] = bits;
  }
  return bytes;
}
