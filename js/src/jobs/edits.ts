// Editing a world. Its module loads only for this.

import type { Finding } from '../errors.js';
import type { EditOutcome } from '../model/edits.js';
import { type Difference, differences } from '../model/provinces.js';
import type { Snapshot } from '../model/snapshot.js';
import type { Layers } from '../types.js';
import type { Context } from './context.js';
import { bytesOf, type Input } from './files.js';

export interface EditedParts {
  header: string;
  layers: Layers;
  outcomes: EditOutcome[];
  warnings: Finding[];
  /** How each nation's provinces differ from `ownership`, where the edits left the owner alone. */
  provinces: (Difference | undefined)[];
}

export async function edit(
  { engines }: Context,
  { fields, original, fieldsAsRead, layers: before, provinces }: Snapshot,
  edits: string,
  inputs: [name: string, picture: Input][],
  recipe: string | undefined,
): Promise<EditedParts> {
  const pictures = new Map<string, Uint8Array>();
  for (const [name, input] of inputs) pictures.set(name, await bytesOf(input));
  const { header, layers, outcomes, warnings } = (await engines.edits.use((module) =>
    module.edit(fields, original, fieldsAsRead, before, edits, pictures, recipe),
  )) as { header: string; layers: Layers; outcomes: string; warnings: string };
  const keptOwner = (tile: number) => before.ownership[tile] === layers.ownership[tile];
  return {
    header,
    layers,
    // No file has a name here.
    outcomes: JSON.parse(outcomes, (key, value) => (key === 'file' ? undefined : value)),
    warnings: JSON.parse(warnings),
    provinces: differences(provinces, before.ownership).map((difference) => {
      const { also = [], except = [] } = difference ?? {};
      return difference && { also: also.filter(keptOwner), except: except.filter(keptOwner) };
    }),
  };
}
