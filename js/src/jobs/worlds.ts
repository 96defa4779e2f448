// Making worlds and drawing them. Their module is large, and loads only for these.

import type { Parts } from '../model/fields.js';
import type { Layers, Picture } from '../types.js';
import type { Context } from './context.js';

export function generate(
  { engines, report }: Context,
  request: string,
  recipe: string,
): Promise<Parts> {
  const begin = (stage: string, index: number, count: number) => report({ stage, index, count });
  return engines.worlds.use((module) => ({
    ...(module.generate(request, recipe, begin) as Parts),
    formatVersion: 1,
  }));
}

export function render(
  { engines }: Context,
  fields: string,
  layers: Layers,
  view: string,
  scale: number,
): Promise<Picture> {
  return engines.worlds.use((module) => module.render(fields, layers, view, scale) as Picture);
}
