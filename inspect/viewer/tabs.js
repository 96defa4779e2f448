// The panels, and the tabs that choose among them. On a narrow screen all of them can be closed.

/** @import { World } from './state.js' */

import { button, element, newId } from './dom.js';
import { changesPanel } from './panels/changes.js';
import { editPanel } from './panels/edit.js';
import { findingsPanel } from './panels/findings.js';
import { helpPanel } from './panels/help.js';
import { layersPanel } from './panels/layers.js';
import { nationsPanel } from './panels/nations.js';

/** @param {World} world @param {() => boolean} isNarrow */
export function createTabs(world, isNarrow) {
  const { manifest, state } = world;
  const findings = manifest.saves.flatMap((save) => save.findings);
  const hasErrors = findings.some(({ severity }) => severity === 'error');
  const panels = [
    { name: 'Map', parts: layersPanel(world) },
    { name: 'Nations', parts: nationsPanel(world) },
    { name: 'Edit', parts: editPanel(world) },
    ...(manifest.changes
      ? [{ name: 'Changes', parts: changesPanel(world, manifest.changes) }]
      : []),
    ...(findings.length > 0 ? [{ name: 'Findings', parts: findingsPanel(world) }] : []),
    { name: 'Help', parts: helpPanel() },
  ];
  const tabs = panels.map(({ name, parts }, index) => {
    const choose = () => state.set({ tab: state.tab === name && isNarrow() ? null : name });
    const count = element(
      'span',
      `badge ${hasErrors ? 'error' : 'warning'}`,
      String(findings.length),
    );
    const tab = button('', choose, name, name === 'Findings' && count);
    const panel = element(
      'div',
      { id: newId(), className: 'panel', role: 'tabpanel', ariaLabel: name },
      ...parts,
    );
    Object.assign(tab, { role: 'tab' }).setAttribute('aria-controls', panel.id);
    tab.addEventListener('keydown', (event) => {
      const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      const next = to === undefined ? undefined : tabs.at(to % tabs.length);
      if (!next) return;
      event.preventDefault();
      state.set({ tab: next.name });
      next.tab.focus();
    });
    state.watch(['tab'], () => {
      panel.hidden = state.tab !== name;
      tab.ariaSelected = String(state.tab === name);
      tab.tabIndex = (state.tab ?? 'Map') === name ? 0 : -1;
    });
    return { name, tab, panel };
  });
  // It opens on what the user came for.
  const urgent = hasErrors || !manifest.changes ? findings.length > 0 && 'Findings' : 'Changes';
  const list = element(
    'div',
    { className: 'tabs', role: 'tablist' },
    ...tabs.map(({ tab }) => tab),
  );
  return {
    parts: [list, ...tabs.map(({ panel }) => panel)],
    /** Opens a panel, unless one is open or there is no need of one. */
    openFirst: () => state.set({ tab: state.tab ?? (urgent || (isNarrow() ? null : 'Map')) }),
  };
}
