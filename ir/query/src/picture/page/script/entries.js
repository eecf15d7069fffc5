// Makes the sections of the panel: values as trees, and handlers.

/** A value with more parts than this starts closed. */
const MAX_OPEN_PARTS = 40;

/** By their paths, the branches that the user has opened or closed.
 * @type {Map<string, boolean>} */
const branches = new Map();

/** @type {(row: Row) => Row[]} */
const withParts = (row) => [row, ...(row.parts ?? []).flatMap(withParts)];

/** `path` is the section's title and the names down to the row. `hits` are the rows that the search found.
 * @type {(row: Row, path: string[], hits: Set<Row>) => HTMLElement} */
function rowEntry(row, path, hits) {
  const { parts } = row;
  const name = element("span", "key", row.name);
  name.title = row.type ?? "";
  name.style.setProperty("--depth", String(path.length - 2));
  const entry = element(
    parts ? "summary" : "div",
    classes({ entry: true, hit: hits.has(row) }),
    name,
    element("span", `value ${row.state}`, row.text || '""'),
    row.mutability && element("span", `tag ${row.mutability}`, row.mutability),
    row.note && element("span", "note", row.note),
  );
  if (!parts) return entry;

  const branch = /** @type {HTMLDetailsElement} */ (element("details", "", entry));
  const key = JSON.stringify(path);
  const inside = withParts(row).slice(1);
  const fill = () => {
    if (branch.childElementCount === 1) parts.forEach((part) => branch.append(rowEntry(part, [...path, part.name], hits)));
  };
  // The inputs of an operation matter less than the parts of a value.
  const startsOpen = ["list", "map", "unknown"].includes(row.state) && inside.length <= MAX_OPEN_PARTS;
  branch.open = inside.some((it) => hits.has(it)) || (branches.get(key) ?? startsOpen);
  if (branch.open) fill();
  entry.addEventListener("click", () => {
    branches.set(key, !branch.open);
    fill();
  });
  return branch;
}

/** @type {(entry: [string, HandlerText]) => HTMLElement} */
function handlerEntry([name, handler]) {
  /** @type {(keyword: string, text: string) => HTMLElement} */
  const step = (keyword, text) => element("span", "step", element("b", "", keyword), text);
  return element(
    "div",
    "entry handler",
    element("span", "", name),
    handler.concurrency === "serial" && element("span", "tag soft", "serial"),
    handler.immediate && element("span", "tag soft", "no rollout"),
    step("on ", handler.event),
    handler.due && step("next ", handler.due),
    handler.timing && step("watch ", handler.timing),
    handler.condition && step("if ", handler.condition),
    ...handler.action.map((line) => step(line.slice(0, line.indexOf(" ")), line.slice(line.indexOf(" ")))),
    ...(handler.on_failure ?? []).map((line) => step("on failure ", line)),
  );
}

/** @type {(title: string, entries: HTMLElement[]) => HTMLElement | false} */
function titled(title, entries) {
  if (!entries.length) return false;
  const section = element("section", "", element("h3", "", title));
  entries.forEach((entry) => section.append(entry));
  return section;
}

/** @type {(section: Section) => HTMLElement | false} */
function sectionOf(section) {
  const { title, rows = [], handlers = [] } = section;
  const hits = rowsFound(section);
  return titled(title, [...rows.map((row) => rowEntry(row, [title, row.name], hits)), ...handlers.map(handlerEntry)]);
}
