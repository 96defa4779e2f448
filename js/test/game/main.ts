// A game that uses every call of the manual's integration, which the test puts in `save/saves.ts`.

import { encode, decode, type Recipe } from 'sov-save';
import { Nation } from './nations/Nation';
import { draw, keepSaved, listSaves, loadGame, newGame, saveGame } from './save/saves';

interface Settings {
  map: { width: number; height: number; tileSize: number };
  elevation: ElevationSettings;
}

interface ElevationSettings {
  scale: number;
  continentScale: number;
}

const own: Settings = {
  map: { width: 160, height: 120, tileSize: 4 },
  elevation: { scale: 0.024, continentScale: 0.006 },
};
const settings: Recipe = own;

async function play(): Promise<string> {
  const stages: string[] = [];
  const session = await newGame(42, own, { onProgress: ({ stage }) => stages.push(stage) });
  const [first] = session.nations;
  const before = first.provinces.size;
  session.worldMap.ownership[0] = 0;
  first.claim(0);
  await saveGame(session, 'By hand');
  await keepSaved(() => session).saveNow();

  const gains: number[] = [];
  for (const { id } of await listSaves()) {
    gains.push((await loadGame(id, settings)).nations[0].provinces.size - before);
  }
  const { nations = [] } = await decode(await encode(session));
  const canvas = document.createElement('canvas');
  await draw(session, canvas);
  const hasTile = new Nation(nations[0]).provinces.has(0);
  return JSON.stringify([stages[0], before > 0, gains, hasTile, canvas.width]);
}

void play().then((result) => (document.body.textContent = result));
