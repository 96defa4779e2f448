// The differences between two saves. One that has tiles leads to them.

/** @import { Changes } from '../types.js' */
/** @import { World } from '../state.js' */

import { button, counted, element } from '../dom.js';
import { CHANGES, goTo } from '../state.js';
import { overlayChip } from './layers.js';

/** @param {World} world @param {Changes} changes */
export function changesPanel(world, { tiles, sections }) {
  if (sections.length === 0) return [element('p', 'hint', 'The two saves hold the same.')];
  const lists = sections.map(({ title, total, lines }, index) => {
    const items = lines.map(({ text, area }) =>
      element(
        'li',
        {},
        area ? button('row', () => goTo(world, area), text) : element('div', 'row', text),
      ),
    );
    const more =
      total > lines.length && `And ${total - lines.length} more, which sov diff --all lists.`;
    return element(
      'details',
      { className: 'section', open: index === 0 || total <= 12 },
      element(
        'summary',
        {},
        element('span', 'grow', title),
        element('span', 'badge', String(total)),
      ),
      element('ul', 'rows', ...items),
      more && element('p', 'hint', more),
    );
  });
  const summary = element(
    'span',
    'grow',
    tiles ? `${counted(tiles, 'tile')} changed.` : 'No tile changed.',
  );
  const toggle = tiles > 0 && overlayChip(world, CHANGES, 'Light them');
  return [element('div', 'headline', summary, toggle), ...lists];
}
