// Starts the viewer of an exported folder. A page on a disk may not fetch, so data comes as scripts.

/** @import { Source } from './types.js' */

import { bytesOfText } from './bundles.js';
import { element, fill } from './dom.js';
import { mountViewer } from './viewer.js';

/** The hash that this script was asked for with. It tells one export's files from another's. */
const { search: exportHash } = new URL(
  /** @type {HTMLScriptElement} */ (document.currentScript).src,
);

/** @param {string} path */
function missing(path) {
  return new Error(`${path} did not load. The page needs its whole folder, out of any zip file.`);
}

/** @type {Source} */
const folder = {
  async bytes(name) {
    const path = `data/${name}.js`;
    /** @type {HTMLScriptElement & { bundle?: string }} */
    const script = element('script', { src: path + exportHash });
    await new Promise((resolve) => {
      script.addEventListener('load', resolve);
      script.addEventListener('error', resolve);
      document.head.append(script);
    });
    script.remove();
    if (script.bundle === undefined) throw missing(path);
    return bytesOfText(script.bundle);
  },
  async picture(name) {
    const image = element('img', { src: `data/${name}${exportHash}` });
    await image.decode().catch(() => Promise.reject(missing(`data/${name}`)));
    // A browser may drop an image's pixels, and decode them again in the middle of a frame.
    return createImageBitmap(image);
  },
};

mountViewer(document.body, folder, {
  signal: new AbortController().signal,
  usesAddress: true,
}).then(
  ({ map, title }) => {
    document.title = `${title} – sov`;
    map.focus(/** @type {FocusOptions} */ ({ focusVisible: false }));
  },
  (error) => fill(document.body, element('p', { role: 'alert' }, error.message)),
);
