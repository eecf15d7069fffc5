// Fills the side panel: with the service, with one node, group or policy, or with a list of them.

/** A list shows this many entries, and a link to as many more. */
const LISTED_AT_ONCE = 200;
const MAX_LINKS = 12;

/** @type {(text: string, action: () => void) => HTMLElement} */
function link(text, action) {
  const button = element("button", "link", text);
  button.addEventListener("click", action);
  return button;
}

/** @type {(instance: Instance) => HTMLElement} */
const linkTo = (instance) => link(nameOf(instance), () => goTo(instance, "reveal"));

/** The lists that links in the panel lead to, by their titles, and the title of the one that it shows instead.
 * @type {{ offered: Map<string, Instance[]>, shown?: string }} */
const lists = { offered: new Map() };

/** @type {(title: string) => void} */
function openList(title) {
  const all = lists.offered.get(title);
  if (!all) return;
  showList(title, all);
  lists.shown = title;
}

/** @type {(text: string, title: string, all: Instance[]) => HTMLElement} */
function linkToList(text, title, all) {
  lists.offered.set(title, all);
  return link(text, () => openList(title));
}

/** `title` is for the list of all, if they are too many.
 * @type {(label: string, all: Instance[], title?: string) => HTMLElement} */
function linksEntry(label, all, title = label) {
  const more = all.length > MAX_LINKS && linkToList(`and ${(all.length - MAX_LINKS).toLocaleString("en")} more`, title, all);
  return element("div", "entry", element("span", "", label), element("span", "wide", ...all.slice(0, MAX_LINKS).map(linkTo), more));
}

/** What is at one end of some edges, by the edges' label, with the types of their relationships.
 * @type {(some: Edge[], end: "from" | "to") => HTMLElement[]} */
function neighbourEntries(some, end) {
  const byLabel = grouped(some, (edge) => (edge.kind === "candidate" ? `${edge.label} (open)` : edge.label));
  return [...byLabel].map(([label, all]) => {
    const entry = linksEntry(label, all.map((edge) => edge[end]), `${end === "to" ? "Needs" : "Needed by"}: ${label}`);
    const types = new Set(all.flatMap((edge) => edge.type ?? []));
    if (types.size) entry.append(element("span", "note", [...types].join(", ")));
    return entry;
  });
}

/** @type {(instance: Instance, kind: EdgeKind) => Instance[]} */
const targetsOf = (instance, kind) => instance.edges.filter((it) => it.kind === kind && it.from === instance).map((it) => it.to);
/** @type {(instance: Instance, kind: EdgeKind) => Instance[]} */
const sourcesOf = (instance, kind) => instance.edges.filter((it) => it.kind === kind && it.to === instance).map((it) => it.from);

/** @type {(labelled: [string, Instance[]][]) => HTMLElement[]} */
const linksEntries = (labelled) => labelled.filter(([, all]) => all.length).map(([label, all]) => linksEntry(label, all));

/** What a group or a policy is for.
 * @type {(instance: Instance) => HTMLElement | false} */
function targetsSection(instance) {
  const { kind } = instance.template;
  if (kind === "node") return false;
  const all = targetsOf(instance, kind === "group" ? "member" : "applies");
  const groups = all.filter((it) => it.template.kind === "group");
  const entries = linksEntries([
    ["nodes", all.filter((it) => it.template.kind === "node")],
    ["groups", groups],
    ["their members", [...new Set(groups.flatMap((group) => targetsOf(group, "member")))]],
  ]);
  return titled(kind === "group" ? "Members" : "Targets", entries.length ? entries : [element("p", "unset", "none")]);
}

/** @type {(instance: Instance) => HTMLElement | false} */
function policiesSection(instance) {
  const groups = sourcesOf(instance, "member");
  const policies = [...new Set([instance, ...groups].flatMap((it) => sourcesOf(it, "applies")))];
  return titled("Groups and policies", linksEntries([["groups", groups], ["policies", policies]]));
}

/** @type {(...children: (HTMLElement | false | null | "")[]) => void} */
function fillPanel(...children) {
  const panel = byId("panel");
  // The link that was followed goes, and would take the focus with it.
  if (panel.contains(document.activeElement)) panel.focus();
  panel.replaceChildren(element("div", "", ...children));
  panel.scrollTop = 0;
}

/** @type {(instance: Instance) => void} */
function showInstance(instance) {
  const { template } = instance;
  const own = instance.edges.filter((edge) => edge.from.template.kind === "node");
  const outgoing = own.filter((edge) => edge.from === instance);
  const outside = instance.open
    .filter((name) => !outgoing.some((edge) => edge.kind === "candidate" && edge.label === name))
    .map((name) => element("div", "entry", element("span", "", `${name} (open)`), element("span", "wide unset", "chosen at run time")));
  const siblings = template.instances.length > 1 && linkToList(counted(template.instances.length, "instance"), template.name, template.instances);
  const description = template.description ?? template.type.description;
  fillPanel(
    element("h2", "", nameOf(instance)),
    element("p", "soft", template.kind !== "node" && `${template.kind} · `, template.type.id, siblings && " · ", siblings),
    template.type.ancestors.length > 0 && element("p", "soft small", `derived from ${template.type.ancestors.join(", ")}`),
    instance.missing && element("p", "bad", `The snapshot says that this ${template.kind} does not exist.`),
    description && element("p", "", description),
    targetsSection(instance),
    policiesSection(instance),
    ...instance.sections.map(sectionOf),
    titled("Needs", [...neighbourEntries(outgoing, "to"), ...outside]),
    titled("Needed by", neighbourEntries(own.filter((edge) => edge.to === instance), "from")),
  );
}

/** @type {(instance: Instance) => HTMLElement} */
const resultEntry = (instance) => element("div", "entry result", linkTo(instance), element("span", "soft small", shownType(instance.template.type.id)));

/** @type {(all: Instance[]) => HTMLElement | false} */
function listed(all) {
  const section = titled(countedByKind(all), all.slice(0, LISTED_AT_ONCE).map(resultEntry));
  /** @type {(start: number) => void} */
  const offerMore = (start) => {
    if (!section || start >= all.length) return;
    const more = link(`and ${(all.length - start).toLocaleString("en")} more`, () => {
      const entries = all.slice(start, start + LISTED_AT_ONCE).map(resultEntry);
      more.replaceWith(...entries);
      entries[0].querySelector("button")?.focus();
      offerMore(start + LISTED_AT_ONCE);
    });
    section.append(more);
  };
  offerMore(LISTED_AT_ONCE);
  return section;
}

/** @type {(title: string, all: Instance[]) => void} */
function showList(title, all) {
  fillPanel(element("h2", "", title), !all.length && element("p", "soft", "Nothing matches."), listed(all));
}

/** For an address that names nothing in this graph.
 * @type {(id: string) => void} */
function showGone(id) {
  /** @type {(text: string) => string} */
  const withoutIndex = (text) => text.replace(/\[\d+\]$/, "");
  fillPanel(
    element("h2", "", id),
    element("p", "bad", "This graph has nothing of that name. It may have been removed or renamed."),
    listed(instances.filter((it) => withoutIndex(it.id) === withoutIndex(id))),
  );
}

/** It is also the key to the colours.
 * @type {(entry: [string, Instance[]]) => HTMLElement} */
function typeEntry([type, all]) {
  const swatch = element("span", "swatch");
  swatch.style.background = colourOf(all[0].template);
  const name = element("span", "", swatch, linkToList(type, type, all));
  return element("div", "entry result", name, element("span", "soft", all.length.toLocaleString("en")));
}

function showService() {
  const byType = [...grouped(nodes, (it) => it.template.type.id)].sort(([a], [b]) => (a < b ? -1 : 1));
  fillPanel(
    element("h2", "", data.service.title),
    data.service.description && element("p", "", data.service.description),
    element("p", "soft", nodes.length ? "Select a node to see its values and handlers." : "This service has no nodes."),
    titled("Node types", byType.map(typeEntry)),
    listed(instances.filter((it) => it.template.kind === "group")),
    listed(instances.filter((it) => it.template.kind === "policy")),
    ...data.service.sections.map(sectionOf),
  );
}
