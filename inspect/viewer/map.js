// The map's canvases, and when each is drawn.

/** @import { Save } from './types.js' */
/** @import { World } from './state.js' */

import { contextOf, element } from './dom.js';
import { followKeys, followPointers } from './gestures.js';
import { drawGuides } from './guides.js';
import { drawOverlays } from './overlays.js';
import { canShow, drawPicture, picturesOf } from './pictures.js';
import { CHANGES, viewOf } from './state.js';

/** After two frames this slow, overlays are only moved and stretched until the map rests. */
const SLOW_FRAME_MS = 28;
const REST_MS = 110;
/** More pixels than this cost more than they show. */
const HIGHEST_DENSITY = 2;

/** @param {World} world */
export function createMap(world) {
  const { manifest, camera, cache, state, signal } = world;
  const sides = manifest.saves.map((save) => createSide(world, save));
  const guides = element('canvas');
  const map = element('div', 'map', ...sides.map((side) => side.root), guides);
  const ariaLabel = 'Map. Arrows move it, plus and minus zoom, and Enter chooses the middle tile.';
  Object.assign(map, { tabIndex: 0, role: 'application', ariaLabel, ariaBusy: 'true' });
  followPointers(map, world);
  followKeys(map, world);

  const stale = { ground: true, overlays: true };
  let [frame, restTimer, slowFrames, lastFrameAt] = [0, 0, 0, 0];
  const draw = () => {
    const now = performance.now();
    frame = 0;
    if (signal.aborted) return;
    if (restTimer && slowFrames < 2)
      slowFrames = now - lastFrameAt > SLOW_FRAME_MS ? slowFrames + 1 : 0;
    lastFrameAt = now;
    const putsOff = slowFrames >= 2;
    for (const side of sides) {
      if (stale.ground) side.drawGround();
      if (stale.overlays) (putsOff ? side.moveOverlays : side.drawOverlays)();
    }
    Object.assign(stale, { ground: false, overlays: stale.overlays && putsOff });
    const context = cleared(guides, world);
    if (manifest.changes && state.overlays.includes(CHANGES)) {
      drawPicture(context, world, { ...manifest.changes, name: CHANGES });
    }
    drawGuides(context, world);
    map.ariaBusy = String(cache.isBusy || camera.isMoving || stale.overlays);
  };
  const drawSoon = () => void (frame ||= requestAnimationFrame(draw));
  const drawAllSoon = () => {
    Object.assign(stale, { ground: true, overlays: true });
    map.ariaBusy = 'true';
    drawSoon();
  };
  camera.listeners.add(() => {
    if (!restTimer) lastFrameAt = performance.now();
    clearTimeout(restTimer);
    restTimer = setTimeout(function rest() {
      restTimer = camera.isMoving ? setTimeout(rest, REST_MS) : 0;
      if (restTimer) return;
      slowFrames = 0;
      drawSoon();
    }, REST_MS);
    drawAllSoon();
  });
  cache.listeners.add(drawAllSoon);
  state.watch(['view', 'overlays'], drawAllSoon);
  state.watch(['hovered', 'pinned', 'outlined', 'isAiming', 'sketch'], drawSoon);
  state.watch(['sketch'], () => map.classList.toggle('sketching', state.sketch !== null));

  const observer = new ResizeObserver(() => camera.resize(map.clientWidth, map.clientHeight));
  observer.observe(map);
  signal.addEventListener('abort', () => observer.disconnect());
  return map;
}

/** One save's canvases. @param {World} world @param {Save} save */
function createSide(world, save) {
  const { camera, state } = world;
  const [ground, overlays] = [element('canvas'), element('canvas')];
  let shown = viewOf(save, state.view);
  let drawnSight = camera.sight;
  return {
    root: element('div', 'side', ground, overlays),
    drawGround() {
      // The last view stays until the next has something to show.
      const wanted = viewOf(save, state.view);
      if (
        picturesOf(world, save, wanted)
          .map((it) => canShow(world, it))
          .every(Boolean)
      )
        shown = wanted;
      const context = cleared(ground, world);
      for (const picture of picturesOf(world, save, shown)) drawPicture(context, world, picture);
    },
    drawOverlays() {
      drawOverlays(cleared(overlays, world), world, save, shown);
      drawnSight = camera.sight;
      overlays.style.transform = '';
    },
    moveOverlays() {
      const { x, y } = camera.pixelOf(drawnSight);
      const factor = drawnSight.width / camera.sight.width;
      overlays.style.transform = `translate(${x}px, ${y}px) scale(${factor})`;
    },
  };
}

/** The context of an empty canvas of the camera's size. @param {HTMLCanvasElement} canvas @param {World} world */
function cleared(canvas, { camera }) {
  const density = Math.min(devicePixelRatio, HIGHEST_DENSITY);
  const [width, height] = [camera.width, camera.height].map((side) => Math.ceil(side * density));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = contextOf(canvas);
  context.resetTransform();
  context.clearRect(0, 0, width, height);
  return context;
}
