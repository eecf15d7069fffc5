// Draws the boxes with their labels. Only folding draws the scene again: a search or a selection just marks what is there.

/** In the order of the boxes, and in each box from the top.
 * @type {Map<Element, Control>} */
const controls = new Map();

/** @type {(target: EventTarget | null) => Control | undefined} */
function controlAt(target) {
  const found = target instanceof Element ? target.closest(".control") : null;
  return found ? controls.get(found) : undefined;
}

/** @type {(parent: Element, cell: Cell, className: string, label: string) => SVGElement} */
function drawControl(parent, cell, className, label) {
  const made = shape(parent, "g", { class: `control ${className}`, tabindex: -1, role: "button" });
  shape(made, "title", {}, label);
  controls.set(made, { cell, folds: className === "count", element: made });
  return made;
}

/** @type {(parent: Element, cell: Cell) => void} */
function drawPorts(parent, cell) {
  const { spot } = cell.template;
  for (const [label, port] of cell.ports) {
    port.element = shape(parent, "g", { class: "port" });
    if (port.text !== label) shape(port.element, "title", {}, label);
    shape(port.element, "circle", { cx: along(spot, spot.column.boxWidth), cy: port.y, r: 2.5 });
    const x = along(spot, spot.column.boxWidth + LABEL_INSET);
    shape(port.element, "text", { class: "label", x, y: port.y + 4, "text-anchor": spot.direction > 0 ? "start" : "end" }, port.text);
  }
}

/** @type {(parent: Element, template: Template) => void} */
function drawBox(parent, template) {
  const { heading, rows, spot, instances: all } = template;
  const [x, width, middle] = [boxLeft(spot), spot.column.boxWidth, middleOf(heading)];
  const box = shape(parent, "g", { class: `box ${template.kind}`, color: colourOf(template) });
  template.element = box;

  const headingClass = classes({ heading: true, missing: all.every((it) => it.missing) });
  heading.element = drawControl(box, heading, headingClass, `${template.name}\n${template.type.id}`);
  for (const offset of all.length > 1 && !rows.size ? [6, 3, 0] : [0]) {
    const frame = { x: x + offset, y: heading.top + offset, width: width - 2 * offset, height: template.height };
    shape(heading.element, "rect", { class: offset ? "behind" : "card", ...frame, rx: template.kind === "policy" ? 2 : 8 });
  }
  shape(heading.element, "rect", { class: "stripe", x: x + 9, y: middle - 14, width: 4, height: 28, rx: 2 });
  shape(heading.element, "text", { class: "name", x: x + TEXT_INSET, y: middle - 3 }, heading.text);
  shape(heading.element, "text", { class: "type", x: x + TEXT_INSET, y: middle + 14 }, template.caption);

  if (all.length > 1) {
    const count = drawControl(box, heading, "count", rows.size ? "Fold" : "Show the instances");
    const pill = countWidth(template);
    count.setAttribute("aria-expanded", String(rows.size > 0));
    shape(count, "rect", { x: x + width - pill - 7, y: middle - 18, width: pill, height: 20, rx: 10 });
    shape(count, "text", { x: x + width - pill / 2 - 7, y: middle - 4 }, `${all.length} ${rows.size ? "▴" : "▾"}`);
  }
  for (const [instance, cell] of rows) {
    cell.element = drawControl(box, cell, classes({ row: true, missing: instance.missing }), instance.id);
    shape(cell.element, "rect", { x: x + 4, y: cell.top, width: width - 8, height: cell.height, rx: 5 });
    shape(cell.element, "text", { x: x + TEXT_INSET, y: middleOf(cell) + 4.5 }, cell.text);
  }
  cellsOf(template).forEach((cell) => drawPorts(box, cell));
}

/** The whole graph is one stop of the Tab key, so the panel is the next.
 * @type {(stop: Element | undefined) => void} */
function setTabStop(stop) {
  byId("boxes").querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  stop?.setAttribute("tabindex", "0");
}

function markSelected() {
  const { selected } = chosen;
  const own = selected?.edges ?? [];
  markOnly("selected", selected ? [selected.template.element, selected.template.rows.get(selected)?.element] : []);
  markOnly("lit", own.map((edge) => cellOf(edge.from).ports.get(edge.label)?.element));
  drawEdges(byId("lit"), own);
  if (selected) setTabStop(cellOf(selected).element);
}

function markFound() {
  markOnly("found", (chosen.found ?? []).flatMap((it) => [it.template.element, it.template.rows.get(it)?.element]));
  byId("scene").classList.toggle("searched", Boolean(chosen.found));
}

function drawScene() {
  const focused = controlAt(document.activeElement);
  arrange();
  controls.clear();
  byId("boxes").replaceChildren();
  templates.forEach((template) => drawBox(byId("boxes"), template));
  drawEdges(byId("edges"), edges);
  setTabStop(templates[0]?.heading.element);
  markSelected();
  markFound();
  if (focused) {
    const again = [...controls.values()].find((it) => it.cell.template === focused.cell.template && it.folds === focused.folds);
    again?.element.focus({ preventScroll: true });
  }
  byId("fold").textContent = templates.some((it) => it.rows.size) ? "Fold all" : "Unfold all";
}

function drawLegend() {
  const meanings = { relationship: "relationship", candidate: "may fulfil an open requirement", reads: "reads a value", contains: "substituted by", member: "member of a group", applies: "target of a policy" };
  for (const [kind, meaning] of Object.entries(meanings).filter(([kind]) => edges.some((edge) => edge.kind === kind))) {
    const entry = byId("legend").appendChild(element("span", ""));
    shape(shape(entry, "svg", { width: 32, height: 9 }), "path", { class: `edge arrives ${kind}`, d: "M0 4.5H32" });
    entry.append(meaning);
  }
}
