// Edits as a game writes them, and as the text of an edit file. `docs/edits.md` explains each kind.

import { misuse } from '../errors.js';
import type { Government, Layers } from '../types.js';
import type { BIOMES, PLACE_KINDS, RESOURCES } from '../wasm/names.js';
import { exactJson } from './json.js';

/** In tiles from the top left. */
export type Position = readonly [x: number, y: number];

/** `mask` names a picture, whose white part is the area. */
export type Area =
  | { at: Position; radius: number }
  | { path: readonly Position[]; width: number }
  | { polygon: readonly Position[] }
  | { mask: string };

type LandBiome = Exclude<(typeof BIOMES)[number], 'deep_ocean' | 'ocean'>;

/** One change to a world. `margin` is how far from its area it may reach, in tiles. */
export type Edit = { margin?: number } & (
  | ({ do: 'land'; height?: number } & Area)
  | ({ do: 'mountains'; height?: number } & Area)
  | ({ do: 'sea'; depth?: number } & Area)
  | { do: 'heights'; picture: string; at?: Position }
  | { do: 'river'; path: readonly Position[]; width?: number }
  | ({ do: 'biome'; biome: LandBiome } & Area)
  | ({ do: 'deposit'; resource: (typeof RESOURCES)[number]; density?: number } & Area)
  | ({ do: 'claim'; nation?: number | string; snap?: boolean } & Area)
  | {
      do: 'nation';
      /** Its number or its name, or `'new'`. */
      nation: number | string;
      name?: string;
      color?: string | readonly [red: number, green: number, blue: number];
      government?: Government;
      capital?: Position;
    }
  | { do: 'flood'; by: number }
  | ({ do: 'climate'; warmth?: number; wetness?: number } & (Area | { at?: never }))
  | { do: 'name'; at: Position; name: string; kind?: (typeof PLACE_KINDS)[number] }
);

/** What an edit file holds. */
export interface EditFile {
  /** The size of the map that it was written for, such as `'2000x1500'`. On another, it scales. */
  size?: string;
  margin?: number;
  edit: readonly Edit[];
}

/** A list of edits, or an edit file as an object or as its TOML or JSON. */
export type Edits = readonly Edit[] | EditFile | string;

/** What one edit changed. */
export interface EditOutcome {
  do: Edit['do'];
  /** The line on which it starts in a text, or else its number in the list, counted from 1. */
  line: number;
  /** Whether it changed a tile or the header. */
  changed: boolean;
  /** How many tiles changed, and the rectangle that holds them. */
  tiles: number;
  area: { x: number; y: number; width: number; height: number } | null;
  /** How many changed in each layer. */
  layers: Partial<Record<keyof Layers, number>>;
  /** How many tiles of sea became land, and the reverse. */
  landGained: number;
  landLost: number;
  /** Sentences on what else happened, or on why nothing did. */
  notes: string[];
}

/** A list is written with one edit on each line, so that a line's number is that edit's. */
export function editFileText(edits: Edits): string {
  if (typeof edits === 'string') return edits;
  const file = (Array.isArray(edits) ? { edit: edits } : edits) as EditFile;
  if (!Array.isArray(file?.edit))
    throw misuse("a list of edits, {edit: […]} or a file's text", edits);
  const { edit, ...settings } = file;
  const lines = Array.from(edit, (it, index) => exactJson(it, `edit ${index + 1}`));
  const rest = exactJson(settings, 'edits').replace(/^{(?!})/, '{,');
  return `{"edit":[${lines.join(',\n')}\n]${rest.slice(1)}`;
}
