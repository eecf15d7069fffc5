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
  /** @type {(row: Row) => string[]} */
  const namesOf = ({ name }) => [name, ...(section.name ? [`${section.name}.${name}`] : [])].map((it) => it.toLowerCase());
  const facts = knownFacts.get(section) ?? (section.rows ?? []).flatMap((row) => factsOfRow(row, namesOf(row)));
  knownFacts.set(section, facts);
  return facts;
}

/** A float is a number with no unit, so `1.0` finds `1`. In a string or a version, `1.10` is not `1.1`.
 * @type {Map<string | undefined, Unit[]>} */
const unitsByType = new Map([["float", [["", 1]]], ...data.service.units]);
/** What floats lose in a conversion of units. */
const TOLERANCE = 4 * Number.EPSILON;

/** @type {(text: string) => { number: number, unit: string }} */
function quantityOf(text) {
  const [, number, unit] = /^(-?\d*\.?\d+(?:e[+-]?\d+)?) ?(.*)$/i.exec(text) ?? [];
  return { number: Number(number), unit };
}

/** Whether what was typed is the row's quantity, in any unit of its type.
 * @type {(row: Row, typed: string) => boolean} */
function isSameQuantity(row, typed) {
  const units = unitsByType.get(row.type);
  if (!units || row.state !== "set") return false;
  const [shown, wanted] = [row.text, typed].map(quantityOf);
  const amount = shown.number * (units.find(([name]) => name === shown.unit)?.[1] ?? NaN);
  return units.some(([name, size]) => name.toLowerCase() === wanted.unit && Math.abs(wanted.number * size - amount) <= TOLERANCE * Math.abs(amount));
}

/** @type {(fact: Fact, term: Term) => boolean} */
function isHit({ row, names, values }, { text, name, value }) {
  if (name === undefined) return names[0].includes(text) || values.some((it) => it.includes(text));
  if (!names.includes(name)) return false;
  return value === undefined ? row.state !== "unset" : values.includes(value) || isSameQuantity(row, value);
}

/** @type {(section: Section) => Set<Row>} */
const rowsFound = (section) => new Set(factsOf(section).filter((fact) => chosen.terms.some((term) => isHit(fact, term))).map((it) => it.row));

/** @type {(section: Section, term: Term) => boolean} */
function sectionHas(section, term) {
  const hasHandler = term.name === undefined && section.handlers?.some(([name]) => name.toLowerCase().includes(term.text));
  return hasHandler || factsOf(section).some((fact) => isHit(fact, term));
}

/** Quotes keep spaces in a term. A quantity needs none, as in `mem_size=4 GB`, and nor does `port = 80`.
 * @type {(typed: string) => Term[]} */
function termsOf(typed) {
  /** @type {Term[]} */
  const terms = [];
  const tight = typed.replace(/("[^"]*"?)|\s+=\s*/g, (_, quoted) => quoted ?? "=");
  for (const word of tight.toLowerCase().match(/(?:"[^"]*"?|[^\s"])+/g) ?? []) {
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
