// Pans and zooms. A point (x, y) is in the scene, and a point (left, top) on the screen, from the corner of the stage.

/** Below this scale, names cannot be read, and the overview takes their place. */
const READABLE = 0.45;
const MARGIN = 28;

/** The size is that of the stage. It is kept here, since asking for it makes the browser lay out the page. */
const view = { left: 0, top: 0, scale: 1, width: 0, height: 0 };

/** @type {(x: number, y: number) => { left: number, top: number }} */
const onScreen = (x, y) => ({ left: view.left + x * view.scale, top: view.top + y * view.scale });
/** @type {(point: { left: number, top: number }) => boolean} */
const isInView = ({ left, top }) => left >= 0 && top >= 0 && left <= view.width && top <= view.height;

/** Puts the scene's point at the screen's, which is the middle unless it is given.
 * @type {(x: number, y: number, scale: number, left?: number, top?: number) => void} */
function look(x, y, scale, left = view.width / 2, top = view.height / 2) {
  Object.assign(view, { left: left - x * scale, top: top - y * scale, scale });
  byId("scene").setAttribute("transform", `translate(${view.left} ${view.top}) scale(${scale})`);
  byId("scene").classList.toggle("far", scale < READABLE);
  drawOverview();
}

const wholeScale = () => Math.min(1.15, (view.width - MARGIN) / (bounds.width + MARGIN), (view.height - 2 * MARGIN) / (bounds.height + MARGIN));

function showWhole() {
  look(bounds.width / 2, bounds.top + bounds.height / 2, Math.max(wholeScale(), 1e-4), view.width / 2, (view.height - MARGIN / 2) / 2);
}

/** Shows the whole graph if it can be read so, and else its busiest box. A small screen needs larger letters. */
function showReadable() {
  if (!templates.length || wholeScale() >= (view.width < 600 ? 0.8 : READABLE)) return showWhole();
  lookAt(byImportance[0].heading, 0.9);
}

/** Centres a cell, together with its labels if there is space for them.
 * @type {(cell: Cell, scale: number) => void} */
function lookAt(cell, scale) {
  const { x, boxWidth, laneWidth } = cell.template.spot.column;
  const fits = (boxWidth + laneWidth) * scale < view.width;
  look(fits ? x + (boxWidth + laneWidth) / 2 : boxMiddle(cell.template), middleOf(cell), scale);
}

/** Moves the view only if the cell cannot be read where it is.
 * @type {(cell: Cell) => void} */
function bringIntoView(cell) {
  const { spot } = cell.template;
  const corners = [onScreen(boxLeft(spot), cell.top), onScreen(boxLeft(spot) + spot.column.boxWidth, cell.top + cell.height + MARGIN)];
  if (view.scale >= READABLE && corners.every(isInView)) return;
  lookAt(cell, Math.max(view.scale, 0.9));
}

/** @type {(factor: number, left?: number, top?: number) => void} */
function zoom(factor, left = view.width / 2, top = view.height / 2) {
  const scale = Math.min(3, Math.max(Math.min(wholeScale() / 2, view.scale), view.scale * factor));
  look((left - view.left) / view.scale, (top - view.top) / view.scale, scale, left, top);
}

/** @type {(right: number, down: number) => void} */
const pan = (right, down) => look(0, 0, view.scale, view.left + right, view.top + down);

/** Keeps the middle of the view where it is. */
function followResize() {
  const { clientWidth: width, clientHeight: height } = byId("stage");
  const [right, down] = [(width - view.width) / 2, (height - view.height) / 2];
  Object.assign(view, { width, height });
  pan(right, down);
}

/** Folds or unfolds a box, which stays where it is on the screen.
 * @type {(template: Template, isUnfolded: boolean) => void} */
function refold(template, isUnfolded) {
  const { left, top } = onScreen(boxLeft(template.spot), template.heading.top);
  setUnfolded(template, isUnfolded);
  drawScene();
  look(boxLeft(template.spot), template.heading.top, view.scale, left, top);
}
