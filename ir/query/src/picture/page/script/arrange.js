// Turns the layout's columns and heights into coordinates, given the widths of the text and which boxes are unfolded.
//
// Each label has a line of its own beside the cell that its edges leave, in a lane that no other edge crosses.

/** data.rs lays the boxes out with these three. */
const BOX_HEIGHT = 48;
const PORT_HEIGHT = 18;
const PORT_MARGIN = 6;
const ROW_HEIGHT = 24;
const TEXT_INSET = 20;
const LABEL_INSET = 9;
const COLUMN_GAP = 60;
/** Text is cut to these widths. */
const ROOM = { name: 280, type: 200, row: 260, label: 180 };
/** An unfolded box shows this many instances at a time, around the selected one. */
const MAX_ROWS = 1000;

const bounds = { top: 0, width: 0, height: 0 };
const spotsFromTop = [...spots].sort((a, b) => a.home - b.home);
const shownLabel = fitted(edges.map((edge) => edge.label), FONTS.label, ROOM.label);
const shownName = fitted(templates.map((it) => it.name), FONTS.name, ROOM.name);
const shownType = fitted(data.types.map((it) => it.id), FONTS.type, ROOM.type, cutStart);

/** @type {(instance: Instance) => Cell} */
const cellOf = (instance) => instance.template.rows.get(instance) ?? instance.template.heading;
/** @type {(template: Template) => Cell[]} */
const cellsOf = (template) => [template.heading, ...template.rows.values()];
/** @type {(cell: Cell) => number} */
const middleOf = (cell) => cell.top + cell.height / 2;
/** @type {(spot: Spot) => number} */
const boxLeft = ({ column, direction }) => column.x + (direction < 0 ? column.laneWidth : 0);
/** @type {(template: Template) => number} */
const boxMiddle = ({ spot }) => boxLeft(spot) + spot.column.boxWidth / 2;
/** The x that lies so far into a spot's column, in the direction of its edges.
 * @type {(spot: Spot, distance: number) => number} */
const along = ({ column, direction }, distance) => column.x + (direction > 0 ? distance : column.boxWidth + column.laneWidth - distance);
/** @type {(template: Template) => number} */
const countWidth = (template) => (template.instances.length > 1 ? 28 + 8 * String(template.instances.length).length : 0);
/** @type {(edge: Edge) => boolean} */
const comesBack = (edge) => edge.route.isBackward || edge.from.template === edge.to.template;

/** The height of one of the lines beside a cell: its labels, then the edges that come back to it.
 * @type {(cell: Cell, line: number) => number} */
const lineOf = (cell, line) => middleOf(cell) + (line - (cell.ports.size + Number(cell.takesReturn) - 1) / 2) * PORT_HEIGHT;

/** @type {(template: Template, isUnfolded: boolean) => void} */
function setUnfolded(template, isUnfolded) {
  const all = template.instances;
  const centre = chosen.selected ? all.indexOf(chosen.selected) : 0;
  const start = Math.max(0, Math.min(centre - MAX_ROWS / 2, all.length - MAX_ROWS));
  const shown = isUnfolded && all.length > 1 ? all.slice(start, start + MAX_ROWS) : [];
  template.rows = new Map(shown.map((instance) => [instance, newCell(template, instance)]));
}

function gatherPorts() {
  templates.flatMap(cellsOf).forEach((cell) => Object.assign(cell, { ports: new Map(), takesReturn: false }));
  for (const edge of edges) {
    const { ports } = cellOf(edge.from);
    if (!ports.get(edge.label)?.edges.push(edge)) ports.set(edge.label, { text: shownLabel(edge.label), y: 0, edges: [edge] });
    cellOf(edge.to).takesReturn ||= comesBack(edge);
  }
}

function sizeColumns() {
  const shownId = fitted(templates.flatMap((it) => [...it.rows.keys()].map(nameOf)), FONTS.row, ROOM.row);
  columns.forEach((column) => Object.assign(column, { boxWidth: 0, laneWidth: 0 }));
  for (const template of templates) {
    const { heading, kind, spot } = template;
    heading.text = shownName(template.name);
    template.caption = (kind === "node" ? "" : `${kind} · `) + shownType(template.type.id);
    template.rows.forEach((cell, instance) => (cell.text = shownId(nameOf(instance))));
    const rows = [...template.rows.values()].map((cell) => widthOf(cell.text, FONTS.row));
    const widest = Math.max(88, widthOf(heading.text, FONTS.name) + countWidth(template), widthOf(template.caption, FONTS.type), ...rows);
    spot.column.boxWidth = Math.max(spot.column.boxWidth, TEXT_INSET + widest + 14);
    for (const port of cellsOf(template).flatMap((cell) => [...cell.ports.values()])) {
      spot.column.laneWidth = Math.max(spot.column.laneWidth, LABEL_INSET + widthOf(port.text, FONTS.label) + 8);
    }
  }
  let x = 0;
  for (const column of columns) {
    column.x = x;
    x += column.boxWidth + column.laneWidth + COLUMN_GAP;
  }
  bounds.width = Math.max(0, x - COLUMN_GAP);
}

/** An unfolded box pushes down what stands below it in its column. */
function stack() {
  /** @type {Map<Column, number>} */
  const freeFrom = new Map();
  let [top, bottom] = [Infinity, 0];
  for (const spot of spotsFromTop) {
    const cells = spot.template ? cellsOf(spot.template) : [];
    for (const cell of cells) {
      const lines = cell.ports.size + Number(cell.takesReturn);
      cell.height = Math.max(cell.instance ? ROW_HEIGHT : BOX_HEIGHT, lines * PORT_HEIGHT + PORT_MARGIN);
    }
    const half = (cells[0]?.height ?? 0) / 2;
    const margin = spot.template ? 8 : 6;
    spot.y = Math.max(spot.home, (freeFrom.get(spot.column) ?? -Infinity) + margin + half);
    let y = spot.y - half;
    for (const cell of cells) {
      cell.top = y;
      y += cell.height;
    }
    if (spot.template?.rows.size) y += 4;
    if (spot.template) spot.template.height = y - cells[0].top;
    freeFrom.set(spot.column, y + margin);
    [top, bottom] = [Math.min(top, spot.y - half), Math.max(bottom, y)];
  }
  bounds.top = Math.min(top, bottom);
  bounds.height = bottom - bounds.top;
}

/** Sorts each cell's labels by where their edges go next, so that these do not cross. */
function orderPorts() {
  /** @type {(edge: Edge) => number} */
  const nextY = (edge) => {
    if (comesBack(edge)) return Number.MAX_SAFE_INTEGER;
    return edge.route.start < edge.route.end ? spots[edge.route.start].y : middleOf(cellOf(edge.to));
  };
  for (const cell of templates.flatMap(cellsOf)) {
    const aims = [...cell.ports.values()].map((port) => ({ port, y: port.edges.reduce((sum, it) => sum + nextY(it), 0) / port.edges.length }));
    aims.sort((a, b) => a.y - b.y).forEach(({ port }, line) => (port.y = lineOf(cell, line)));
  }
}

function arrange() {
  gatherPorts();
  sizeColumns();
  stack();
  orderPorts();
}
