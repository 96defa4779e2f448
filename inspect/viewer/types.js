// The data that `src/viewer` writes, and where it comes from.

/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ width: number, height: number }} Size */
/** @typedef {Point & Size} Rect */

/**
 * Gives files by name: from a folder, or from a worker that makes them on demand.
 * @typedef {object} Source
 * @property {(name: string) => Promise<Uint8Array<ArrayBuffer>>} bytes
 * @property {(name: string) => Promise<HTMLImageElement | ImageBitmap>} picture
 */

/**
 * @typedef {object} Manifest
 * @property {number} pieceSide The pixels along a piece. At level 0 a pixel is a tile.
 * @property {Size} size
 * @property {[Save] | [Save, Save]} saves
 * @property {Changes | null} changes
 * @property {EditTemplate[]} edits
 */

/**
 * @typedef {object} Save
 * @property {string} prefix What the names of its files start with.
 * @property {string} file
 * @property {string | null} name
 * @property {string | null} seed
 * @property {Size} size
 * @property {number} topLevel The level at which the map is one piece.
 * @property {[View, ...View[]]} views
 * @property {{ key: string, scales: number[], entries: KeyEntry[] }[]} overlays
 * @property {Nation[]} nations
 * @property {{ name: string, kind: string, area: Rect }[]} places
 * @property {Finding[]} findings
 */

/**
 * @typedef {object} View
 * @property {string} key
 * @property {string | null} storedLayer The layer, if it shows one as it is stored.
 * @property {[string, ...string[]]} pictures From the bottom up.
 * @property {Coloring | null} coloring Stands in for the pictures of level 0.
 * @property {'atlas' | 'plain'} style Of its overlays.
 * @property {string[]} overlays Those that it opens with.
 * @property {KeyEntry[]} entries
 */

/**
 * Each step is the value from which a colour holds. A float counts by its bits.
 * @typedef {{ layer: string, isFloat: boolean, steps: [number, number[]][] }} Coloring
 */

/**
 * @typedef {{ color: string, label: string, amount: string }
 *   | { colors: string[], labels: string[] }
 *   | { shapes: Shape[], paths: PathData, label: string }} KeyEntry
 */

/**
 * @typedef {object} Nation
 * @property {number} number
 * @property {string} name
 * @property {string} color
 * @property {number} tiles
 * @property {Rect | null} area
 * @property {[string, string | number][]} figures
 */

/**
 * @typedef {object} Finding
 * @property {string} code
 * @property {string} severity
 * @property {string} message
 * @property {string} place
 * @property {Rect | null} area
 * @property {string | null} view The view that shows its layer.
 */

/**
 * @typedef {object} Changes
 * @property {Size} size
 * @property {number} topLevel
 * @property {number} tiles
 * @property {{ title: string, total: number, lines: { text: string, area: Rect | null }[] }[]} sections
 */

/**
 * @typedef {{ key: string, value: number, min: number, max: number, step: number }
 *   | { key: string, options: [string, string | number | null][] }
 *   | { key: string, text: string }} EditField
 * @typedef {{ shape: 'point' | 'path' | 'polygon', key: string, fields: EditField[] }} EditForm
 * @typedef {{ kind: string, forms: [EditForm, ...EditForm[]], fields: EditField[] }} EditTemplate
 */

/**
 * Shapes name their lines by number. A line is its first position and then its steps, in `parts`
 * of a pixel.
 * @typedef {{ parts: number, steps: number[][] }} PathData
 * @typedef {{ kind: 'text', text: string, face: string, size: number, spacing: number,
 *   color: string, halo: string | null, haloWidth: number, baseline: number }} TextShape
 * @typedef {TextShape
 *   | { kind: 'fill', paths: number[], color: string }
 *   | { kind: 'stroke', paths: number[], color: string, width: number, dash: number[] | null }
 *   | { kind: 'group', clip: number[] | null, shapes: Shape[] }} Shape
 */

/**
 * `ground` stretches with the map. A mark keeps its size, and stands `at` each x, y.
 * @typedef {{ at: number[], shapes: Shape[] }} Mark
 * @typedef {{ ground?: Shape[], marks?: Mark[] }} Drawing
 * @typedef {{ pixels: Size, paths: PathData, styles: { atlas: Drawing, plain?: Drawing } }} OverlayData
 */
