// Clicking out an edit, and copying it as the text of an edit file.

/** @import { EditField, EditForm, Point } from '../types.js' */
/** @import { World } from '../state.js' */
/** @typedef {Map<string, string | number | null>} FieldValues */

import { button, capitalized, chip, chipGroup, clamp, copy, element, fill, newId } from '../dom.js';

const SHAPES = {
  point: { fewest: 1, hint: 'Click a tile on the map.' },
  path: { fewest: 2, hint: 'Click along the path, from its start.' },
  polygon: { fewest: 3, hint: 'Click at least three corners.' },
};

/** @param {World} world */
export function editPanel({ manifest: { edits }, state, announce }) {
  const kinds = element('select', {}, ...edits.map(({ kind }) => element('option', {}, kind)));
  const [shapes, fields, name] = [element('div'), element('div', 'fields'), newId()];
  const text = element('textarea', { readOnly: true, rows: 6, ariaLabel: 'The text of the edit' });
  /** @type {FieldValues} */
  const values = new Map();
  /** @type {Point[]} They outlast the sketch, which is only there while this panel is open. */
  let tiles = [];
  let [template] = edits;
  let [form] = template.forms;
  const fieldsNow = () => [...form.fields, ...template.fields];

  const sketch = (/** @type {Point[]} */ chosen) => {
    tiles = form.shape === 'point' ? chosen.slice(-1) : chosen;
    const length = form.fields.length > 0 ? Number(values.get(form.fields[0].key)) : 0;
    const reach = form.shape === 'path' ? length / 2 : length;
    state.set({ sketch: state.tab === 'Edit' ? { shape: form.shape, tiles, reach } : null });
    write();
  };
  const copyText = async () =>
    announce(
      (await copy(text.value)) ? 'Copied the edit.' : 'Select the text, and copy it yourself.',
    );
  const copyButton = button('primary', () => void copyText(), 'Copy');
  const undo = button('', () => sketch(tiles.slice(0, -1)), 'Undo');
  const clear = button('', () => sketch([]), 'Clear');
  const write = () => {
    tiles = state.sketch?.tiles ?? tiles;
    const { fewest, hint } = SHAPES[form.shape];
    const settings = fieldsNow().map(({ key }) => ({ key, value: values.get(key) }));
    text.value = tiles.length >= fewest ? editText(template.kind, form, tiles, settings) : '';
    text.placeholder = hint;
    copyButton.disabled = text.value === '';
    undo.disabled = clear.disabled = tiles.length === 0;
  };
  const chooseForm = (/** @type {EditForm} */ chosen) => {
    form = chosen;
    fill(fields, ...fieldsNow().map((field) => fieldInput(field, values, () => sketch(tiles))));
    sketch(tiles);
  };
  const chooseKind = () => {
    template = edits[kinds.selectedIndex];
    const kept = template.forms.find(({ shape }) => shape === form.shape) ?? template.forms[0];
    const chips = template.forms.map((it) => {
      const properties = { type: 'radio', name, value: it.shape, checked: it === kept };
      return chip(properties, capitalized(it.shape), () => chooseForm(it)).label;
    });
    fill(shapes, chipGroup('Shape', chips));
    chooseForm(kept);
  };
  kinds.addEventListener('change', chooseKind);
  chooseKind();
  state.watch(['sketch'], write);
  state.watch(['tab'], () => {
    // No click pins or unpins now, and on a phone the card would cover half of the map.
    if (state.tab === 'Edit') state.set({ pinned: null });
    sketch(tiles);
  });

  const command = element('code', {}, 'sov edit');
  return [
    element(
      'p',
      'hint',
      'Click out a place on the map, and paste its text into a file for ',
      command,
      '.',
    ),
    element('label', 'field', 'Edit', kinds),
    shapes,
    fields,
    text,
    element('div', 'buttons', copyButton, undo, clear),
  ];
}

/**
 * @param {string} kind @param {EditForm} form @param {Point[]} tiles
 * @param {{ key: string, value: unknown }[]} settings
 */
function editText(kind, { key, shape }, tiles, settings) {
  const spots = tiles.map(({ x, y }) => `[${x}, ${y}]`).join(', ');
  const place = `${key} = ${shape === 'point' ? spots : `[${spots}]`}`;
  // TOML reads numbers and strings as JSON writes them.
  const lines = settings
    .filter((it) => it.value !== null)
    .map((it) => `${it.key} = ${JSON.stringify(it.value)}`);
  return ['[[edit]]', `do = "${kind}"`, place, ...lines, ''].join('\n');
}

/** An input that keeps its value in `values`.
 * @param {EditField} field @param {FieldValues} values @param {() => void} changed */
function fieldInput(field, values, changed) {
  const [input, read] = inputOf(field, values.get(field.key));
  values.set(field.key, read());
  input.addEventListener('input', () => {
    values.set(field.key, read());
    changed();
  });
  return element('label', 'field', capitalized(field.key), input);
}

/**
 * @param {EditField} field @param {unknown} last
 * @returns {[HTMLElement, () => string | number | null]}
 */
function inputOf(field, last) {
  if ('options' in field) {
    const options = field.options.map(([label, value]) =>
      element('option', { selected: value === last }, label),
    );
    const select = element('select', {}, ...options);
    return [select, () => field.options[select.selectedIndex][1]];
  }
  if ('text' in field) {
    const input = element('input', { value: String(last ?? field.text) });
    return [input, () => input.value.trim() || field.text];
  }
  const [min, max, step, value] = [field.min, field.max, field.step, last ?? field.value].map(
    String,
  );
  const input = element('input', { type: 'number', min, max, step, value });
  return [
    input,
    () => (input.value ? clamp(input.valueAsNumber, field.min, field.max) : field.value),
  ];
}
