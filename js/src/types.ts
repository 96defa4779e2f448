import type { Finding } from './errors.js';

/** 1 is the game's own format. 2 is compressed and checksummed. */
export type FormatVersion = 1 | 2;

export type Seed = number | string;

/** A file's content. A `File` from an input or a drop is a `Blob`. */
export type Bytes = ArrayBuffer | ArrayBufferView | Blob;

/** A world's eight layers, each row by row. */
export interface Layers {
  elevation: Float32Array;
  temperature: Float32Array;
  humidity: Float32Array;
  biomeIds: Uint8Array;
  riverMask: Uint8Array;
  resourceType: Uint8Array;
  resourceDensity: Uint8Array;
  /** A position in the list of nations, or 255 for unclaimed. */
  ownership: Uint8Array;
}

export interface WorldMap extends Layers {
  width: number;
  height: number;
  seaLevel: number;
}

export interface StrategicPoint {
  x: number;
  y: number;
  type: 'river_crossing' | 'mountain_pass' | 'strait' | 'peninsula';
  /** From 0 to 10. */
  value: number;
}

/** What names a save in a list. */
export interface Meta {
  id: string;
  name: string;
  seed: Seed;
  /** Milliseconds since 1970. */
  createdAt: number;
  formatVersion: number;
  /** Set in a list on a save that cannot be loaded. If `formatVersion` is 0, only `id` is real. */
  unreadable?: true;
}

type Triple = [number, number, number];

export type FlagPattern =
  'solid' | 'horizontal_stripes' | 'vertical_stripes' | 'cross' | 'diagonal' | 'quartered';

export type Government =
  | 'monarchy'
  | 'republic'
  | 'democracy'
  | 'theocracy'
  | 'empire'
  | 'tribal'
  | 'oligarchy'
  | 'dictatorship';

/** A game with patterns or governments of its own names them in the two parameters. */
export interface Nation<Pattern extends string = FlagPattern, Rule extends string = Government> {
  id: string;
  name: string;
  /** Red, green and blue. */
  color: Triple;
  /** Each tone is a hue, a saturation and a lightness. */
  flag: { type: Pattern; background: Triple; accent: Triple; detail?: Triple };
  founded: number;
  government: Rule;
  personality: Record<
    'aggression' | 'expansionism' | 'diplomacy' | 'mercantilism' | 'militarism',
    number
  >;
  /** The index of the capital's tile. */
  capital: number;
  stats: Record<'population' | 'military' | 'economy' | 'diplomacy', number>;
  /** The indexes of its tiles. A loaded nation has them if it was saved with them. */
  provinces?: Set<number>;
}

/** An object with any keys. A value of an interface's type fits no stricter `Record`. */
// oxlint-disable-next-line typescript/no-explicit-any
export type AnyObject = Record<string, any>;

/** Settings by group, as `sov recipe` prints them. What is left out has its default. */
export type Recipe = AnyObject;

/** How a world was made. */
export interface Provenance {
  /** `classic` or `earthlike`. */
  kind: string;
  revision: number;
  /** The settings that differ from the generator's defaults. */
  recipe: Recipe;
  /** Set if the land came from a picture. */
  heightmap?: boolean;
}

/** Flags and tags, by partition and then by name. */
export interface StateData {
  flags?: Record<string, Record<string, number>>;
  tags?: Record<string, Record<string, string | null>>;
}

/** The parts of a save that the game's own module does not know. */
export interface Extras {
  nations?: Nation<string, string>[];
  generator?: Provenance;
  state?: StateData;
  /** The text of a moved-item list. */
  items?: string;
  /** Every other key of the header. */
  unknown?: AnyObject;
}

/** All that a save needs but its name. */
export interface Game extends Extras {
  worldMap: WorldMap;
  seed: Seed;
  strategicPoints: StrategicPoint[];
}

/** A save. It is plain data, so it can be spread, cloned and posted to a worker. */
export interface Save extends Game {
  meta: Meta;
  nations?: Nation[];
  /** What `generate` takes to make this world again. It is derived from `generator` and the size. */
  readonly recipe?: Recipe;
  /** How the file spelt it, so that what has not changed is written back byte for byte. */
  source?: Source;
}

/** For this package's own use. */
export interface Source {
  readonly header: string;
  /** For a generated world: the shorter header that it has in version 1. */
  readonly gameHeader?: string;
  /** For a delta on its seed: the JSON that names its base. */
  readonly seedBase?: string;
  /** For a world with zeroed holes: the JSON of the header keys that record them. */
  readonly damage?: string;
  readonly trailing?: Uint8Array;
}

export interface Validation {
  /** Whether no finding is an error. */
  valid: boolean;
  findings: Finding[];
}

/** A stage of a generator that is about to run. */
export interface Progress {
  /** What it makes, such as `rivers`. */
  stage: string;
  /** How many stages came before it. */
  index: number;
  /** How many there are. */
  count: number;
}

/** The arguments of `new ImageData(data, width, height)`. */
export interface Picture {
  data: Uint8ClampedArray<ArrayBuffer>;
  width: number;
  height: number;
}
