// Helps to find one's way in a large graph: from afar it names some boxes, and from near it shows a map of the whole.

/** The space that a landmark keeps free around itself. */
const LANDMARK_SPACE = { across: 56, down: 60 };
const MINIMAP_MARGIN = 4;

const edgeCounts = new Map(templates.map((it) => [it, it.instances.reduce((sum, { edges: own }) => sum + own.length, 0)]));
/** The best-connected boxes first. */
const byImportance = [...templates].sort((a, b) => (edgeCounts.get(b) ?? 0) - (edgeCounts.get(a) ?? 0));

/** @type {WeakMap<Element, Template>} */
const landmarks = new WeakMap();

/** Names the selected box, then the matches or else the best-connected boxes, as far as there is space. */
function drawLandmarks() {
  const layer = byId("landmarks");
  layer.replaceChildren();
  if (view.scale >= READABLE) return;
  const candidates = chosen.found?.map((it) => it.template) ?? byImportance;
  /** @type {{ left: number, top: number, half: number }[]} */
  const placed = [];
  for (const template of new Set(chosen.selected ? [chosen.selected.template, ...candidates] : candidates)) {
    const box = onScreen(boxMiddle(template), template.spot.y);
    if (!isInView(box)) continue;
    const half = widthOf(template.heading.text, FONTS.landmark) / 2 + 5;
    const left = Math.max(half, Math.min(view.width - half, box.left));
    const isCrowded = placed.some((it) => Math.abs(it.left - left) < it.half + half + LANDMARK_SPACE.across && Math.abs(it.top - box.top) < LANDMARK_SPACE.down);
    if (isCrowded) continue;
    const mark = shape(layer, "g", { class: "landmark", color: colourOf(template) });
    shape(mark, "rect", { x: left - half, y: box.top - 9, width: 2 * half, height: 18, rx: 4 });
    shape(mark, "text", { x: left, y: box.top + 4 }, template.heading.text);
    landmarks.set(mark, template);
    placed.push({ left, top: box.top, half });
  }
}

/** The size of the map on the screen, and how it maps the scene. */
function minimapFrame() {
  const [width, height] = view.width < 600 ? [96, 64] : [200, 136];
  const scale = Math.min((width - 2 * MINIMAP_MARGIN) / bounds.width, (height - 2 * MINIMAP_MARGIN) / bounds.height);
  return { width, height, scale, left: (width - bounds.width * scale) / 2, top: (height - bounds.height * scale) / 2 - bounds.top * scale };
}

function drawMinimap() {
  const map = /** @type {HTMLCanvasElement} */ (byId("minimap"));
  map.hidden = !templates.length || [onScreen(0, bounds.top), onScreen(bounds.width, bounds.top + bounds.height)].every(isInView);
  const pen = map.getContext("2d");
  if (map.hidden || !pen) return;
  const { width, height, scale, left, top } = minimapFrame();
  Object.assign(map, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  map.style.width = `${width}px`;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const found = new Set(chosen.found?.map((it) => it.template));
  for (const template of templates) {
    const least = found.has(template) ? 3 : 1;
    pen.globalAlpha = chosen.found && !found.has(template) ? 0.15 : 1;
    pen.fillStyle = colourOf(template);
    const size = [template.spot.column.boxWidth, template.height].map((length) => Math.max(least, length * scale));
    pen.fillRect(left + boxLeft(template.spot) * scale, top + template.heading.top * scale, size[0], size[1]);
  }
  const shrink = scale / view.scale;
  Object.assign(pen, { globalAlpha: 1, lineWidth: 1.5, strokeStyle: "#3b6fe8" });
  pen.strokeRect(left - view.left * shrink, top - view.top * shrink, view.width * shrink, view.height * shrink);
}

/** Goes to where the map is pressed.
 * @type {(event: PointerEvent) => void} */
function followMinimap(event) {
  if (!event.buttons) return;
  const { scale, left, top } = minimapFrame();
  look((event.offsetX - left) / scale, (event.offsetY - top) / scale, view.scale);
}

function drawOverview() {
  drawLandmarks();
  drawMinimap();
}
