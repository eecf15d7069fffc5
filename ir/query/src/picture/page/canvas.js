// Draws the boxes and edges, and moves the view. Text reaches the page only through `textContent` and `append`.

const BOX_WIDTH = 200;
const BOX_HEIGHT = 56;
const COLUMN_WIDTH = 304;
const ROW_HEIGHT = 24;
/** An unfolded box shows this many instances at a time, around the selected one. */
const MAX_ROWS = 1000;
/** With more edges than this, only those of the selected node have labels. */
const MAX_LABELLED = 150;
/** Below this scale, names cannot be read. */
const READABLE = 0.45;

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {PageData} */
const data = JSON.parse(byId("data").textContent ?? "");
/** A flat graph is spread out, since the window has the height to spare. */
const spread = Math.max(1, Math.min(2, 560 / data.service.spots.reduce((most, [, y]) => Math.max(most, y), 1)));
/** @type {Spot[]} */
const spots = data.service.spots.map(([column, y]) => ({ x: column * COLUMN_WIDTH, home: y * spread, y }));
/** @type {Template[]} */
const templates = data.service.templates.map(
  (template, at) => (spots[at].template = { ...template, spot: spots[at], instances: [], rows: new Map() }),
);
const instances = data.nodes.map(([id, at, missing, sections, open]) => {
  /** @type {Instance} */
  const instance = { id, template: templates[at], missing, sections: sections.map((it) => data.sections[it]), open, edges: [] };
  templates[at].instances.push(instance);
  return instance;
});
const edges = data.service.edges.map(([from, to, kind, label, route]) => {
  /** @type {Edge} */
  const edge = { from: instances[from], to: instances[to], kind, label, route };
  new Set([edge.from, edge.to]).forEach((end) => end.edges.push(edge));
  return edge;
});
const hues = new Map([...new Set(templates.map((it) => it.type))].map((type, at) => [type, (215 + at * 137.5) % 360]));

/** @type {{ selected?: Instance, found?: Set<Instance>, x: number, y: number, scale: number }} */
const view = { x: 0, y: 0, scale: 1 };

/** @type {(parent: Element, tag: string, attributes: Record<string, string | number>, text?: string) => SVGElement} */
function shape(parent, tag, attributes, text) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  if (text !== undefined) made.textContent = text;
  return parent.appendChild(made);
}

/** @type {(flags: Record<string, unknown>) => string} */
const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");

/** Keeps both ends, since names often differ only in the last part.
 * @type {(text: string, length: number) => string} */
function shorten(text, length) {
  const all = [...text];
  const head = Math.floor(length / 3);
  return all.length <= length ? text : `${all.slice(0, head).join("")}…${all.slice(head + 1 - length).join("")}`;
}

/** @type {(template: Template) => number} */
const heightOf = (template) => BOX_HEIGHT + (template.rows.size && template.rows.size * ROW_HEIGHT + 2);

/** @type {(instance: Instance) => number} */
function middleOf(instance) {
  const row = instance.template.rows.get(instance);
  return instance.template.spot.y + (row === undefined ? 0 : BOX_HEIGHT / 2 - 4 + (row + 0.5) * ROW_HEIGHT);
}

/** @type {(template: Template, isUnfolded: boolean) => void} */
function setUnfolded(template, isUnfolded) {
  const all = template.instances;
  const centre = view.selected ? all.indexOf(view.selected) : 0;
  const start = Math.max(0, Math.min(centre - MAX_ROWS / 2, all.length - MAX_ROWS));
  const shown = isUnfolded && all.length > 1 ? all.slice(start, start + MAX_ROWS) : [];
  template.rows = new Map(shown.map((instance, row) => [instance, row]));
}

const spotsFromTop = [...spots].sort((a, b) => a.home - b.home);

/** An unfolded box pushes down what stands below it in its column. */
function makeRoom() {
  /** @type {Map<number, number>} */
  const freeFrom = new Map();
  for (const spot of spotsFromTop) {
    const half = spot.template ? BOX_HEIGHT / 2 : 2;
    spot.y = Math.max(spot.home, (freeFrom.get(spot.x) ?? -Infinity) + half);
    freeFrom.set(spot.x, spot.y - half + (spot.template ? heightOf(spot.template) : 4) + 28);
  }
}

/** @type {(element: Element, action: () => void) => void} */
function onActivate(element, action) {
  element.addEventListener("click", (event) => {
    event.stopPropagation();
    action();
  });
  element.addEventListener("keydown", (event) => {
    if (event.target === element && ["Enter", " "].includes(/** @type {KeyboardEvent} */ (event).key)) action();
  });
}

/** @type {(parent: Element, template: Template) => void} */
function drawBox(parent, template) {
  const { spot, rows, instances: all } = template;
  const isFound = view.found && all.some((it) => view.found?.has(it));
  const flags = { box: true, selected: view.selected?.template === template, found: isFound && !rows.size, faded: view.found && !isFound };
  const box = shape(parent, "g", {
    class: classes({ ...flags, missing: all.every((it) => it.missing) }),
    transform: `translate(${spot.x} ${spot.y - BOX_HEIGHT / 2})`,
    tabindex: 0,
    role: "button",
  });
  shape(box, "title", {}, `${template.name}\n${template.type}`);
  for (const offset of all.length > 1 && !rows.size ? [8, 4, 0] : [0]) {
    shape(box, "rect", { class: "card", x: offset, y: offset, width: BOX_WIDTH - 2 * offset, height: heightOf(template), rx: 8 });
  }
  shape(box, "rect", { x: 10, y: 12, width: 4, height: 32, rx: 2, fill: `hsl(${hues.get(template.type)} 62% 54%)` });
  shape(box, "text", { class: "name", x: 22, y: 25 }, shorten(template.name, all.length > 1 ? 16 : 22));
  shape(box, "text", { class: "type", x: 22, y: 43 }, shorten(template.type, 27));
  onActivate(box, () => select(all.find((it) => view.found?.has(it)) ?? all[0], false));
  if (all.length === 1) return;

  const width = 26 + 7 * String(all.length).length;
  const count = shape(box, "g", { class: "count", tabindex: 0, role: "button", "aria-expanded": String(rows.size > 0) });
  shape(count, "title", {}, rows.size ? "Fold" : "Show the instances");
  shape(count, "rect", { x: BOX_WIDTH - width - 8, y: 9, width, height: 21, rx: 10.5 });
  shape(count, "text", { x: BOX_WIDTH - width / 2 - 8, y: 24 }, `${all.length} ${rows.size ? "▴" : "▾"}`);
  onActivate(count, () => {
    setUnfolded(template, !rows.size);
    draw();
  });
  for (const [instance, at] of rows) {
    const state = { selected: view.selected === instance, found: view.found?.has(instance), missing: instance.missing };
    const row = shape(box, "g", { class: classes({ row: true, ...state }), tabindex: 0, role: "button" });
    const top = BOX_HEIGHT - 4 + at * ROW_HEIGHT;
    shape(row, "rect", { x: 5, y: top, width: BOX_WIDTH - 10, height: ROW_HEIGHT, rx: 5 });
    shape(row, "text", { x: 22, y: top + 16.5 }, shorten(instance.id, 26));
    onActivate(row, () => select(instance, false));
  }
}

/** The edge's path, and where its label goes.
 * @type {(edge: Edge) => { path: string, x: number, y: number }} */
function trace(edge) {
  const [from, to] = [edge.from.template.spot, edge.to.template.spot];
  let y = middleOf(edge.from);
  const end = middleOf(edge.to);
  if (from.x === to.x) {
    const [x, gap] = [from.x + BOX_WIDTH, y === end ? 12 : 0];
    const path = `M${x} ${y - gap}C${x + 44} ${y - 2 * gap} ${x + 44} ${end + 2 * gap} ${x} ${end + gap}`;
    return { path, x: x + 40, y: Math.min(y, end) - 24 };
  }
  // An edge that runs against the columns stays a little lower, so that it does not hide its opposite.
  const [exit, entry, drop] = from.x < to.x ? [BOX_WIDTH, 0, 0] : [0, BOX_WIDTH, 8];
  let x = from.x + exit;
  y += drop;
  const stops = [...data.service.routes[edge.route].map((at) => spots[at]), { x: to.x, y: end + drop }];
  const label = { x: (x + stops[0].x + entry) / 2, y: (y + stops[0].y) / 2 + (drop ? 16 : -6) };
  let path = `M${x} ${y}`;
  for (const [at, stop] of stops.entries()) {
    const middle = (x + stop.x + entry) / 2;
    path += `C${middle} ${y} ${middle} ${stop.y} ${stop.x + entry} ${stop.y}`;
    if (at < stops.length - 1) path += `H${stop.x + exit}`;
    [x, y] = [stop.x + exit, stop.y];
  }
  return { path, ...label };
}

/** Edges between the same two places are drawn once, and those between the same two boxes share a label.
 * @type {(parent: Element) => void} */
function drawEdges(parent) {
  /** @type {Map<string, Edge>} */
  const distinct = new Map();
  /** @type {(edge: Edge) => boolean} */
  const isLit = (edge) => edge.from === view.selected || edge.to === view.selected;
  for (const edge of edges) {
    const key = `${edge.route} ${edge.from.template.rows.get(edge.from)} ${edge.to.template.rows.get(edge.to)} ${edge.label}`;
    if (!distinct.has(key) || isLit(edge)) distinct.set(key, edge);
  }
  /** @type {Map<number, { x: number, y: number, lit: boolean, names: Set<string> }>} */
  const labels = new Map();
  for (const edge of [...distinct.values()].sort((a, b) => Number(isLit(a)) - Number(isLit(b)))) {
    const { path, x, y } = trace(edge);
    shape(parent, "path", { class: classes({ edge: true, [edge.kind]: true, lit: isLit(edge) }), d: path });
    const label = labels.get(edge.route) ?? { x, y, lit: false, names: new Set() };
    labels.set(edge.route, { ...label, ...(y < label.y && { x, y }), lit: isLit(edge), names: label.names.add(edge.label) });
  }
  const isCrowded = labels.size > MAX_LABELLED;
  parent.classList.toggle("crowded", isCrowded);
  /** @type {Set<string>} */
  const taken = new Set();
  for (const { x, y, lit, names } of [...labels.values()].sort((a, b) => Number(b.lit) - Number(a.lit))) {
    const cells = [Math.floor(y / 7), Math.floor(y / 7) + 1].map((row) => `${x} ${row}`);
    if (cells.some((cell) => taken.has(cell)) || (isCrowded && !lit)) continue;
    cells.forEach((cell) => taken.add(cell));
    shape(parent, "text", { class: classes({ label: true, lit }), x, y }, shorten([...names].join(", "), 17));
  }
}

function draw() {
  const scene = byId("scene");
  const focused = document.activeElement?.closest(".box");
  const focusedAt = focused ? [...scene.querySelectorAll(".box")].indexOf(focused) : -1;
  makeRoom();
  scene.replaceChildren();
  drawEdges(scene);
  templates.forEach((template) => drawBox(scene, template));
  if (focused && document.body.dataset.input === "keyboard") {
    /** @type {SVGElement} */ (scene.querySelectorAll(".box")[focusedAt]).focus({ preventScroll: true });
  }
  byId("fold").textContent = templates.some((it) => it.rows.size) ? "Fold all" : "Unfold all";
}

/** Puts the scene's point (x, y) at the canvas's point (left, top).
 * @type {(x: number, y: number, scale: number, left?: number, top?: number) => void} */
function look(x, y, scale, left = byId("canvas").clientWidth / 2, top = byId("canvas").clientHeight / 2) {
  Object.assign(view, { x: left - x * scale, y: top - y * scale, scale });
  byId("scene").setAttribute("transform", `translate(${view.x} ${view.y}) scale(${scale})`);
  byId("scene").classList.toggle("far", scale < READABLE * 0.8);
}

/** Shows the whole graph, or else its busiest box if the whole needs a scale below `smallest`.
 * @type {(smallest: number) => void} */
function fit(smallest) {
  if (!templates.length) return;
  const right = spots.reduce((most, it) => Math.max(most, it.x + BOX_WIDTH), 0);
  const bottom = spots.reduce((most, it) => Math.max(most, it.y + (it.template ? heightOf(it.template) - BOX_HEIGHT / 2 : 0)), 0);
  const top = spotsFromTop[0].y - BOX_HEIGHT / 2;
  const scale = Math.min(1.15, byId("canvas").clientWidth / (right + 64), byId("canvas").clientHeight / (bottom - top + 96));
  if (scale >= smallest) return look(right / 2, (top + bottom) / 2, scale);
  const { spot } = instances.reduce((a, b) => (b.edges.length > a.edges.length ? b : a)).template;
  look(spot.x + BOX_WIDTH / 2, spot.y, 0.8);
}

/** Moves the view only if the instance cannot be read where it is.
 * @type {(instance: Instance) => void} */
function bringIntoView(instance) {
  const [x, y] = [instance.template.spot.x + BOX_WIDTH / 2, middleOf(instance)];
  const [left, top] = [view.x + x * view.scale, view.y + y * view.scale];
  const isInside = left > 60 && top > 30 && left < byId("canvas").clientWidth - 60 && top < byId("canvas").clientHeight - 30;
  if (!isInside || view.scale < READABLE) look(x, y, Math.max(view.scale, 0.9));
}

/** @type {(factor: number, left?: number, top?: number) => void} */
function zoom(factor, left = byId("canvas").clientWidth / 2, top = byId("canvas").clientHeight / 2) {
  const scale = Math.min(3, Math.max(Math.min(0.02, view.scale), view.scale * factor));
  look((left - view.x) / view.scale, (top - view.y) / view.scale, scale, left, top);
}

/** @type {(right: number, down: number) => void} */
const pan = (right, down) => look(0, 0, view.scale, view.x + right, view.y + down);
