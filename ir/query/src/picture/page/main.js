// Ties the canvas, the panel and the search box to the mouse, the keyboard and the address bar.

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));

/** `reveals` unfolds the instance's box and brings it into view.
 * @type {(instance: Instance | undefined, reveals: boolean) => void} */
function select(instance, reveals) {
  view.selected = instance;
  if (instance && reveals && !instance.template.rows.has(instance)) setUnfolded(instance.template, true);
  draw();
  history.replaceState(null, "", `#${instance ? encodeURIComponent(instance.id) : ""}`);
  if (instance) showInstance(instance);
  else if (view.found) showList("Search", [...view.found]);
  else showService();
  if (instance && reveals) bringIntoView(instance);
}

/** @type {Map<Section, string>} */
const sectionTexts = new Map(
  data.sections.map((section) => {
    const rows = (section.rows ?? []).map((row) => `${row.name}=${row.state === "set" ? row.text : ""}`);
    return [section, [...rows, ...Object.keys(section.handlers ?? {})].join("\n").toLowerCase()];
  }),
);

/** A node matches if it has every word. Those that have them in their id come first. */
function search() {
  const words = searchBox.value.toLowerCase().split(/\s+/).filter(Boolean);
  /** @type {(instance: Instance) => number} */
  const rank = ({ id, template, sections }) => {
    const [name, type] = [id.toLowerCase(), template.type.toLowerCase()];
    if (words.every((word) => name.includes(word))) return name.startsWith(`${words[0]}[`) || name === words[0] ? 3 : 2;
    return Number(words.every((word) => name.includes(word) || type.includes(word) || sections.some((it) => sectionTexts.get(it)?.includes(word))));
  };
  const ranked = instances.map((instance) => ({ instance, rank: rank(instance) })).filter((it) => it.rank);
  view.found = words.length ? new Set(ranked.sort((a, b) => b.rank - a.rank).map((it) => it.instance)) : undefined;
  select(undefined, false);
}

function followAddress() {
  const wanted = new URLSearchParams(`id=${location.hash.slice(1)}`).get("id");
  select(instances.find((instance) => instance.id === wanted), true);
}

function listenToPointer() {
  const canvas = byId("canvas");
  /** @type {Map<number, { x: number, y: number }>} */
  const pointers = new Map();
  let travelled = 0;
  canvas.addEventListener("pointerdown", (event) => {
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    travelled = 0;
    document.body.dataset.input = "pointer";
  });
  addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const [x, y] = [event.clientX, event.clientY];
    const other = [...pointers.values()].find((it) => it !== last);
    if (other) zoom(Math.hypot(x - other.x, y - other.y) / (Math.hypot(last.x - other.x, last.y - other.y) || 1));
    else pan(x - last.x, y - last.y);
    travelled += Math.hypot(x - last.x, y - last.y);
    pointers.set(event.pointerId, { x, y });
  });
  addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
  addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  // The end of a drag is no click.
  canvas.addEventListener("click", (event) => travelled > 4 && event.stopPropagation(), true);
  canvas.addEventListener("click", () => select(undefined, false));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const { left, top } = canvas.getBoundingClientRect();
      const step = Math.max(-60, Math.min(60, event.deltaY * (event.deltaMode ? 20 : 1)));
      zoom(Math.exp(-step / 300), event.clientX - left, event.clientY - top);
    },
    { passive: false },
  );
}

function listenToKeys() {
  /** @type {Record<string, () => void>} */
  const actions = {
    "/": () => searchBox.select(),
    0: () => fit(0),
    "+": () => zoom(1.25),
    "=": () => zoom(1.25),
    "-": () => zoom(0.8),
    ArrowLeft: () => pan(80, 0),
    ArrowRight: () => pan(-80, 0),
    ArrowUp: () => pan(0, 80),
    ArrowDown: () => pan(0, -80),
  };
  addEventListener("keydown", () => (document.body.dataset.input = "keyboard"), true);
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      searchBox.value = "";
      search();
    } else if (event.target === searchBox) {
      if (event.key === "Enter" && view.found?.size) select([...view.found][0], true);
    } else if (Object.hasOwn(actions, event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      actions[event.key]();
    }
  });
}

function drawLegend() {
  const meanings = { relationship: "relationship", candidate: "may fulfil an open requirement", reads: "reads a value", contains: "substituted by" };
  for (const [kind, meaning] of Object.entries(meanings).filter(([kind]) => edges.some((edge) => edge.kind === kind))) {
    const entry = byId("legend").appendChild(element("span", ""));
    shape(shape(entry, "svg", { width: 32, height: 9 }), "path", { class: `edge ${kind}`, d: "M0 4.5H32" });
    entry.append(meaning);
  }
}

byId("title").textContent = data.service.title;
byId("counts").textContent = `${counted(instances.length, "node")} from ${counted(templates.length, "template")}`;
byId("fold").hidden = templates.length === instances.length;
byId("fold").addEventListener("click", () => {
  const isAnyUnfolded = templates.some((template) => template.rows.size);
  templates.forEach((template) => setUnfolded(template, !isAnyUnfolded));
  draw();
  fit(READABLE / 2);
});
byId("fit").addEventListener("click", () => fit(0));
searchBox.addEventListener("input", search);
addEventListener("hashchange", followAddress);
listenToPointer();
listenToKeys();
drawLegend();
followAddress();
fit(READABLE * 0.8);
if (view.selected) bringIntoView(view.selected);
