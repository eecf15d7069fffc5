// Fills the side panel: with the service, with one node, or with what a search found.

/** A list shows this many entries, and counts the rest. */
const MAX_LISTED = 200;
const MAX_LINKS = 12;

/** @type {(tag: string, className: string, ...children: (Node | string | false | null | undefined)[]) => HTMLElement} */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  children.forEach((child) => child && made.append(child));
  return made;
}

/** @type {(text: string, action: () => void) => HTMLElement} */
function link(text, action) {
  const button = element("button", "link", text);
  button.addEventListener("click", action);
  return button;
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(row: SlotRow) => HTMLElement} */
function slotEntry(row) {
  const name = element("span", "", row.name);
  name.title = row.type ?? "";
  return element(
    "div",
    "entry",
    name,
    element("span", `value ${row.state}`, row.text || '""'),
    row.mutability && element("span", `tag ${row.mutability}`, row.mutability),
    row.note && element("span", "note", row.note),
  );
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
const sectionOf = ({ title, rows = [], handlers = {} }) =>
  titled(title, [...rows.map(slotEntry), ...Object.entries(handlers).map(handlerEntry)]);

/** The nodes at one end of some edges, by the edges' label.
 * @type {(some: Edge[], end: "from" | "to") => HTMLElement[]} */
function neighbourEntries(some, end) {
  /** @type {Map<string, Instance[]>} */
  const byLabel = new Map();
  for (const edge of some) {
    const label = edge.kind === "candidate" ? `${edge.label} (open)` : edge.label;
    if (!byLabel.get(label)?.push(edge[end])) byLabel.set(label, [edge[end]]);
  }
  return [...byLabel].map(([label, all]) => {
    const links = all.slice(0, MAX_LINKS).map((it) => link(it.id, () => select(it, true)));
    const more = all.length > MAX_LINKS && link(`and ${all.length - MAX_LINKS} more`, () => showList(label, all));
    return element("div", "entry", element("span", "", label), element("span", "wide", ...links, more));
  });
}

/** @type {(...children: (HTMLElement | false | null | "")[]) => void} */
function fillPanel(...children) {
  byId("panel").replaceChildren(element("div", "", ...children));
  byId("panel").scrollTop = 0;
}

/** @type {(instance: Instance) => void} */
function showInstance(instance) {
  const { template, edges: own } = instance;
  const outgoing = own.filter((edge) => edge.from === instance);
  const outside = instance.open
    .filter((name) => !outgoing.some((edge) => edge.kind === "candidate" && edge.label === name))
    .map((name) => element("div", "entry", element("span", "", `${name} (open)`), element("span", "wide unset", "chosen at run time")));
  const siblings = template.instances.length > 1 && link(counted(template.instances.length, "instance"), () => showList(template.name, template.instances));
  fillPanel(
    element("h2", "", instance.id),
    element("p", "soft", template.type, siblings && " · ", siblings),
    instance.missing && element("p", "bad", "The snapshot says that this node does not exist."),
    template.description && element("p", "", template.description),
    ...instance.sections.map(sectionOf),
    titled("Needs", [...neighbourEntries(outgoing, "to"), ...outside]),
    titled("Needed by", neighbourEntries(own.filter((edge) => edge.to === instance), "from")),
  );
}

/** @type {(title: string, all: Instance[]) => void} */
function showList(title, all) {
  const entries = all
    .slice(0, MAX_LISTED)
    .map((it) => element("div", "entry result", link(it.id, () => select(it, true)), element("span", "soft", it.template.type)));
  fillPanel(
    element("h2", "", title),
    titled(counted(all.length, "node"), entries) || element("p", "soft", "No node matches."),
    all.length > MAX_LISTED && element("p", "soft", `These are the first ${MAX_LISTED}. Search to narrow them down.`),
  );
}

function showService() {
  /** @type {Map<string, Instance[]>} */
  const byType = new Map([...hues.keys()].sort().map((type) => [type, []]));
  instances.forEach((it) => byType.get(it.template.type)?.push(it));
  const types = [...byType].map(([type, all]) =>
    element("div", "entry result", link(type, () => showList(type, all)), element("span", "soft", String(all.length))),
  );
  fillPanel(
    element("h2", "", data.service.title),
    data.service.description && element("p", "", data.service.description),
    element("p", "soft", instances.length ? "Select a node to see its values and handlers." : "This service has no nodes."),
    titled("Node types", types),
    data.service.invariants && sectionOf(data.service.invariants),
    data.service.outputs && sectionOf(data.service.outputs),
  );
}
