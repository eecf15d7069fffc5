// Reads the page's JSON into objects that point at each other, and holds what is selected and what was found.

/** @type {PageData} */
const data = JSON.parse(byId("data").textContent ?? "");

/** @type {Column[]} */
const columns = [];
/** A flat graph is spread out, since the window has the height to spare. */
const spread = Math.max(1, Math.min(1.6, 480 / data.geometry.spots.reduce((most, [, y]) => Math.max(most, y), 1)));
/** @type {Spot[]} */
const spots = data.geometry.spots.map(([at, y, isTurned]) => {
  while (columns.length <= at) columns.push({ x: 0, boxWidth: 0, laneWidth: 0 });
  return { column: columns[at], direction: isTurned ? -1 : 1, home: Math.round(y * spread), y };
});
/** @type {Route[]} */
const routes = data.geometry.routes.map(([trunk, start, end, isBackward]) => ({ trunk, start, end, isBackward }));

/** @type {(template: Template, instance?: Instance) => Cell} */
const newCell = (template, instance) => ({ template, instance, text: "", top: 0, height: 0, ports: new Map(), takesReturn: false });

const templates = data.service.templates.map(({ kind, name, type, description }, at) => {
  const template = /** @type {Template} */ ({ kind, name, type: data.types[type], description, spot: spots[at], rows: new Map() });
  template.instances = [];
  template.heading = newCell(template);
  spots[at].template = template;
  return template;
});
const instances = data.instances.map(([id, at, missing, sections, open]) => {
  /** @type {Instance} */
  const instance = { id, template: templates[at], missing, sections: sections.map((it) => data.sections[it]), open, edges: [] };
  templates[at].instances.push(instance);
  return instance;
});
const edges = data.geometry.edges.map(([from, to, kind, label, route, type]) => {
  /** @type {Edge} */
  const edge = { from: instances[from], to: instances[to], kind, label, route: routes[route], type };
  new Set([edge.from, edge.to]).forEach((end) => end.edges.push(edge));
  return edge;
});

const nodes = instances.filter((it) => it.template.kind === "node");
const hues = new Map([...new Set(nodes.map((it) => it.template.type))].map((type, at) => [type, (215 + at * 137.5) % 360]));

/** @type {(template: Template) => string} */
const colourOf = ({ type }) => (hues.has(type) ? `hsl(${hues.get(type)} 62% 54%)` : "hsl(220 10% 58%)");

/** A group or policy goes by its name, unless others have it too.
 * @type {(instance: Instance) => string} */
const nameOf = ({ id, template }) => (template.kind !== "node" && template.instances.length === 1 ? template.name : id);

/** @type {(count: number, noun: string) => string} */
function counted(count, noun) {
  const plural = { policy: "policies", match: "matches" }[noun] ?? `${noun}s`;
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}

/** Such as `19 nodes, 1 group, 11 policies`.
 * @type {(some: Instance[]) => string} */
function countedByKind(some) {
  const byKind = grouped(some, (it) => it.template.kind);
  const kinds = /** @type {Kind[]} */ (["node", "group", "policy"]).filter((kind) => byKind.has(kind));
  return kinds.map((kind) => counted(byKind.get(kind)?.length ?? 0, kind)).join(", ");
}

/** `found` is in the order in which Enter goes through it, and is left out while there is no search.
 * @type {{ selected?: Instance, found?: Instance[], terms: Term[] }} */
const chosen = { terms: [] };
