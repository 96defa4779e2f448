// Building the page. A string among the children is always text, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties Or only its classes.
 * @param {Child[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, typeof properties === 'string' ? { className: properties } : properties);
  return fill(made, ...children);
}

/**
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return parent;
}

/** @param {string} className @param {() => void} press @param {Child[]} children */
export function button(className, press, ...children) {
  const made = element('button', { type: 'button', className }, ...children);
  made.addEventListener('click', press);
  return made;
}

const ICONS = {
  plus: 'M12 5v14M5 12h14',
  minus: 'M5 12h14',
  fit: 'M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5',
  close: 'M6 6l12 12M18 6L6 18',
  search: 'M15.5 15.5L20 20M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0',
  link: 'M9.5 14.5l5-5M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11',
  swipe: 'M9 7l-5 5l5 5M15 7l5 5l-5 5',
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const svg = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.ariaHidden = 'true';
  svg
    .appendChild(document.createElementNS(svg.namespaceURI, 'path'))
    .setAttribute('d', ICONS[name]);
  return svg;
}

/** @param {keyof typeof ICONS} name @param {string} label @param {() => void} press */
export function iconButton(name, label, press) {
  return Object.assign(button('icon', press, icon(name)), { ariaLabel: label, title: label });
}

/** A radio button or a checkbox that looks like a button.
 * @param {Partial<HTMLInputElement>} properties @param {string} label
 * @param {(isOn: boolean) => void} change */
export function chip(properties, label, change) {
  const input = element('input', properties);
  input.addEventListener('change', () => change(input.checked));
  return { input, label: element('label', 'chip', input, element('span', {}, label)) };
}

/** @param {string} title @param {Child[]} chips */
export function chipGroup(title, chips) {
  return element('fieldset', {}, element('legend', {}, title), element('div', 'chips', ...chips));
}

/** @param {string} background */
export function swatch(background) {
  const made = element('span', 'swatch');
  made.style.background = background;
  return made;
}

/** @param {HTMLCanvasElement} canvas */
export function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
}

let idsGiven = 0;

/** An id that no other viewer on the page has. */
export function newId() {
  return `sov-viewer-${idsGiven++}`;
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** `1 tile`, `2,000 tiles`. @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.min(most, Math.max(least, value));
}

/** Copies text, and says whether the browser allowed it. @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // A page that is served without HTTPS has only the older way.
    const focused = document.activeElement;
    const field = document.body.appendChild(element('textarea', { value: text, readOnly: true }));
    field.select();
    const isCopied = document.execCommand('copy');
    field.remove();
    if (focused instanceof HTMLElement) focused.focus();
    return isCopied;
  }
}
