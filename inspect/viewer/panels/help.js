// How to work the viewer.

import { element } from '../dom.js';

/** @type {[string[], string][]} */
const KEYS = [
  [['←', '↑', '↓', '→'], 'Move the map'],
  [['Shift', '→'], 'Move by one tile'],
  [['+', '−'], 'Zoom'],
  [['0'], 'Show the whole map'],
  [['Enter'], 'Pin the middle tile, or add it to an edit'],
  [['Esc'], 'Unpin'],
  [['Backspace'], "Take back an edit's last tile"],
  [['[', ']'], 'Change the view'],
  [['/'], 'Search'],
];

export function helpPanel() {
  const rows = KEYS.map(([keys, action]) => {
    const caps = element('th', { scope: 'row' }, ...keys.map((key) => element('kbd', {}, key)));
    return element('tr', {}, caps, element('td', {}, action));
  });
  return [
    element(
      'p',
      {},
      'Drag to move the map, and scroll or pinch to zoom. Point at a tile to read it, and click or tap to pin it.',
    ),
    element('h3', {}, 'Keys'),
    element('table', 'shortcuts', element('tbody', {}, ...rows)),
  ];
}
