// Makes elements. Users' text reaches the page only through `textContent` and `append`, so it is never read as markup.

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(tag: string, className: string, ...children: (Node | string | false | null | undefined)[]) => HTMLElement} */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  children.forEach((child) => child && made.append(child));
  return made;
}

/** @type {(parent: Element, tag: string, attributes: Record<string, string | number>, text?: string) => SVGElement} */
function shape(parent, tag, attributes, text) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  if (text !== undefined) made.textContent = text;
  return parent.appendChild(made);
}

/** @type {(flags: Record<string, unknown>) => string} */
const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");

/** @type {Map<string, Set<Element | undefined>>} */
const marked = new Map();

/** Gives a class to these elements alone, and touches no other than those that gain or lose it.
 * @type {(className: string, elements: Iterable<Element | undefined>) => void} */
function markOnly(className, elements) {
  const before = marked.get(className) ?? new Set();
  const now = new Set(elements);
  before.forEach((it) => now.has(it) || it?.classList.remove(className));
  now.forEach((it) => before.has(it) || it?.classList.add(className));
  marked.set(className, now);
}

/** @type {<K, V>(all: Iterable<V>, keyOf: (value: V) => K) => Map<K, V[]>} */
function grouped(all, keyOf) {
  const groups = new Map();
  for (const value of all) {
    const key = keyOf(value);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return groups;
}
