// Draws edges. Each starts at the end of its label, and what several edges have in common is drawn once.

/** @type {(spot: Spot, y?: number) => Point} */
const entrance = (spot, y = spot.y) => ({ x: along(spot, 0), y, direction: spot.direction });
/** @type {(spot: Spot, y?: number) => Point} */
const exit = (spot, y = spot.y) => ({ x: along(spot, spot.column.boxWidth + spot.column.laneWidth), y, direction: spot.direction });
/** @type {(point: Point) => Point} */
const reversed = (point) => ({ ...point, direction: -point.direction });

/** A path through the points, which turns round between two that face opposite ways.
 * @type {(points: Point[]) => string} */
function through(points) {
  const steps = points.slice(1).map((to, at) => {
    const from = points[at];
    const isTurn = from.direction !== to.direction;
    if (!isTurn && from.y === to.y) return `L${to.x} ${to.y}`;
    const reach = isTurn ? Math.min(1.25 * COLUMN_GAP, 14 + Math.round(Math.abs(to.y - from.y) / 8)) : Math.abs(to.x - from.x) / 2;
    return `C${from.x + from.direction * reach} ${from.y} ${to.x - to.direction * reach} ${to.y} ${to.x} ${to.y}`;
  });
  return `M${points[0].x} ${points[0].y}${steps.join("")}`;
}

/** @type {(start: number, end: number) => Point[]} */
const passing = (start, end) => spots.slice(start, end).flatMap((spot) => [entrance(spot), exit(spot)]);

/** From the end of the edge's label to the end of the lane.
 * @type {(edge: Edge) => Point[]} */
function departure(edge) {
  const { spot } = edge.from.template;
  const { text, y } = /** @type {Port} */ (cellOf(edge.from).ports.get(edge.label));
  const x = along(spot, spot.column.boxWidth + LABEL_INSET + widthOf(text, FONTS.label) + 4);
  return [{ x, y, direction: spot.direction }, exit(spot, y)];
}

/** An edge that comes back passes under its own box, and meets its target from the side of the labels.
 * @type {(edge: Edge) => Point[]} */
function wayBack(edge) {
  const [source, target] = [edge.from.template, cellOf(edge.to)];
  const { spot } = target.template;
  const below = source.heading.top + source.height + 8;
  const passed = [...passing(edge.route.start, edge.route.end), entrance(source.spot, below), exit(source.spot, below)];
  const end = exit(spot, lineOf(target, target.ports.size));
  const backwards = [{ ...end, x: along(spot, spot.column.boxWidth) }, end, ...(source === target.template ? [] : passed)];
  return [...departure(edge), ...backwards.reverse().map(reversed)];
}

/** @type {(parent: Element, some: Edge[]) => void} */
function drawEdges(parent, some) {
  /** @type {Map<string, { class: string, d: string }>} */
  const paths = new Map();
  /** @type {(kind: EdgeKind, points: Point[], arrives: boolean) => void} */
  const add = (kind, points, arrives) => {
    const d = through(points);
    paths.set(`${kind}${d}`, { class: classes({ edge: true, [kind]: true, arrives }), d });
  };
  /** @type {Map<string, { kind: EdgeKind, start: number, end: number }>} */
  const trunks = new Map();
  for (const edge of some) {
    const { kind, route } = edge;
    const arrival = entrance(edge.to.template.spot, middleOf(cellOf(edge.to)));
    if (comesBack(edge)) {
      add(kind, wayBack(edge), true);
    } else if (route.start === route.end) {
      add(kind, [...departure(edge), arrival], true);
    } else {
      const known = trunks.get(`${kind}${route.trunk}`) ?? route;
      trunks.set(`${kind}${route.trunk}`, { kind, start: Math.min(known.start, route.start), end: Math.max(known.end, route.end) });
      add(kind, [...departure(edge), entrance(spots[route.start])], false);
      add(kind, [exit(spots[route.end - 1]), arrival], true);
    }
  }
  trunks.forEach(({ kind, start, end }) => add(kind, passing(start, end), false));
  parent.replaceChildren();
  paths.forEach((attributes) => shape(parent, "path", attributes));
}
