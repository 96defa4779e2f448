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

/** The bytes of a bundle that came as a script's string, in which three characters are the digits of
 * a number of 47 bits. @param {string} text */
export function bytesOfText(text) {
  const [zero, base] = [0x100, 0xcc00];
  const digit = (/** @type {number} */ index) => text.charCodeAt(index) - zero;
  const bytes = new Uint8Array((text.length / 24) * 47);
  for (let index = 0, end = 0, bits = 0, held = 0; index < text.length; index += 3) {
    const number = digit(index) + base * (digit(index + 1) + base * digit(index + 2));
    // Shifts work on 32 bits, so it goes in as 24 and then 23.
    bits |= (number & 0xffffff) << held;
    for (held += 24; held >= 8; held -= 8, bits >>= 8) bytes[end++] = bits;
    bits |= (number / 2 ** 24) << held;
    for (held += 23; held >= 8; held -= 8, bits >>= 8) bytes[end++] = bits;
  }
  return bytes;
}
