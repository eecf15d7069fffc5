// Takes what was typed, and gives the nodes, groups and policies that have every term of it. Case does not count.
//
// A word may be a part of any text. `name=value` needs a whole name and a whole value, at any depth.

/** A list's entries go by the name of the list.
 * @type {(row: Row, names: string[]) => Fact[]} */
function factsOfRow(row, names) {
  const text = row.text.toLowerCase();
  const isQuantity = /^-?[\d.]+ \S+$/.test(text);
  const values = row.state !== "set" ? [] : [text, ...(isQuantity ? [text.replace(" ", "")] : [])];
  const inside = (row.parts ?? []).flatMap((part) => {
    const name = part.name.toLowerCase();
    return factsOfRow(part, row.state === "list" ? names : [name, ...names.map((path) => `${path}.${name}`)]);
  });
  return [{ row, names, values }, ...inside];
}

/** @type {Map<Section, Fact[]>} */
const knownFacts = new Map();

/** @type {(section: Section) => Fact[]} */
function factsOf(section) {
  const facts = knownFacts.get(section) ?? (section.rows ?? []).flatMap((row) => factsOfRow(row, [row.name.toLowerCase()]));
  knownFacts.set(section, facts);
  return facts;
}

/** @type {(fact: Fact, term: Term) => boolean} */
function isHit({ row, names, values }, { text, name, value }) {
  if (name === undefined) return names[0].includes(text) || values.some((it) => it.includes(text));
  return names.includes(name) && (value === undefined ? row.state !== "unset" : values.includes(value));
}

/** @type {(section: Section) => Set<Row>} */
const rowsFound = (section) => new Set(factsOf(section).filter((fact) => chosen.terms.some((term) => isHit(fact, term))).map((it) => it.row));

/** @type {(section: Section, term: Term) => boolean} */
function sectionHas(section, term) {
  const hasHandler = term.name === undefined && section.handlers?.some(([name]) => name.toLowerCase().includes(term.text));
  return hasHandler || factsOf(section).some((fact) => isHit(fact, term));
}

/** Quotes keep spaces in a term. A quantity needs none, as in `mem_size=4 GB`.
 * @type {(typed: string) => Term[]} */
function termsOf(typed) {
  /** @type {Term[]} */
  const terms = [];
  for (const word of typed.toLowerCase().match(/(?:"[^"]*"?|[^\s"])+/g) ?? []) {
    const text = word.replaceAll('"', "");
    const last = terms.at(-1);
    const quantity = last?.value && /^-?[\d.]+$/.test(last.value) && { ...last, value: `${last.value} ${text}` };
    const [, name, value] = /^([^="]+)=(.*)$/.exec(word) ?? [];
    if (quantity && data.sections.some((section) => sectionHas(section, quantity))) terms[terms.length - 1] = quantity;
    else if (name) terms.push({ text, name, value: value ? value.replace(/^"|"$/g, "") : undefined });
    else if (text) terms.push({ text });
  }
  return terms;
}

const templateTexts = new Map(
  templates.map((it) => [it, [it.type.id, ...it.type.ancestors, it.description, it.type.description].join("\n").toLowerCase()]),
);

/** Those that have the terms in their id come first.
 * @type {(terms: Term[]) => Instance[]} */
function find(terms) {
  const tests = terms.map((term) => {
    const sections = new Set(data.sections.filter((section) => sectionHas(section, term)));
    /** @type {(instance: Instance) => boolean} */
    const test = (instance) => {
      const isDescribed = term.name === undefined && templateTexts.get(instance.template)?.includes(term.text);
      return isDescribed || instance.id.toLowerCase().includes(term.text) || instance.sections.some((it) => sections.has(it));
    };
    return test;
  });
  /** @type {(instance: Instance) => number} */
  const rank = (instance) => {
    const id = instance.id.toLowerCase();
    if (!terms.every((term) => id.includes(term.text))) return 0;
    return [id, instance.template.name.toLowerCase()].includes(terms[0].text) ? 2 : 1;
  };
  const ranked = instances.filter((it) => tests.every((test) => test(it))).map((instance) => ({ instance, rank: rank(instance) }));
  return ranked.sort((a, b) => b.rank - a.rank).map((it) => it.instance);
}
