// The search of the reference. It shows its results in the place of the page, and sets users' text only as text.
"use strict";

/** @typedef {{ name: string, context: string, description: string, href: string, rank: number }} Hit */

const MAX_SHOWN = 100;
const MAX_DESCRIPTION = 200;

const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const results = /** @type {HTMLElement} */ (document.getElementById("results"));
const content = /** @type {HTMLElement} */ (document.getElementById("content"));

/**
 * How well a name fits the words: 0 is best, and undefined is not at all. A word may also be in `around`.
 * @param {string[]} words
 * @param {string} name
 * @param {string} around
 * @returns {number | undefined}
 */
function fit(words, name, around) {
  const folded = name.toLowerCase();
  const all = `${folded} ${around.toLowerCase()}`;
  if (!words.every((word) => all.includes(word))) return undefined;
  const last = folded.split("@")[0].split(".").at(-1) ?? folded;
  if (words.some((word) => word === folded || word === last)) return 0;
  if (words.some((word) => last.startsWith(word))) return 1;
  return words.some((word) => folded.includes(word)) ? 2 : 3;
}

/**
 * @param {string[]} words
 * @returns {Hit[]}
 */
function hitsFor(words) {
  /** @type {Hit[]} */
  const hits = [];
  for (const { name, kind, file, description, members } of ENTRIES) {
    const rank = fit(words, name, `${kind} ${description}`);
    if (rank !== undefined) hits.push({ name, context: kind, description, href: file, rank });
    for (const member of members) {
      const own = fit(words, member.name, name);
      // The name of a type alone must not list all its members.
      if (own === undefined || own === 3) continue;
      const context = `in the ${member.section.toLowerCase()} of ${kind} ${name}`;
      hits.push({ name: member.name, context, description: "", href: `${file}#${member.anchor}`, rank: own + 0.5 });
    }
  }
  return hits.sort((a, b) => a.rank - b.rank);
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {string} text
 * @returns {HTMLElement}
 */
function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/**
 * @param {Hit} hit
 * @returns {HTMLElement}
 */
function linkTo({ name, context, description, href }) {
  const link = Object.assign(document.createElement("a"), { href });
  const short = description.length > MAX_DESCRIPTION ? `${description.slice(0, MAX_DESCRIPTION)}…` : description;
  link.append(element("span", "name", name), " ", element("span", "context", context), element("p", "", short));
  return link;
}

/** @returns {void} */
function show() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  results.hidden = words.length === 0;
  content.hidden = words.length > 0;
  const hits = words.length > 0 ? hitsFor(words) : [];
  const more = hits.length > MAX_SHOWN ? `, of which these are the first ${MAX_SHOWN}` : "";
  const count = element("p", "total", `${hits.length || "No"} ${hits.length === 1 ? "result" : "results"}${more}`);
  count.setAttribute("role", "status");
  results.replaceChildren(count, ...hits.slice(0, MAX_SHOWN).map(linkTo));
}

/** @returns {void} */
function clear() {
  search.value = "";
  show();
}

/**
 * @param {number} step
 * @returns {void}
 */
function moveFocus(step) {
  /** @type {HTMLElement[]} */
  const stops = [search, ...results.querySelectorAll("a")];
  stops[stops.findIndex((stop) => stop === document.activeElement) + step]?.focus();
}

search.hidden = false;
search.addEventListener("input", () => {
  show();
  scrollTo(0, 0);
});
// A result may be on this very page, which must then be in view before the browser scrolls to it.
results.addEventListener("click", (event) => {
  const isPlain = !event.ctrlKey && !event.metaKey && !event.shiftKey;
  if (isPlain && event.target instanceof Element && event.target.closest("a")) {
    results.hidden = true;
    content.hidden = false;
    search.value = "";
  }
});
document.addEventListener("keydown", (event) => {
  const isTyping = event.target === search;
  if (event.key === "/" && !isTyping) search.focus();
  else if (event.key === "Escape") clear();
  else if (event.key === "Enter" && isTyping && !results.hidden) results.querySelector("a")?.click();
  else if (event.key === "ArrowDown" && !results.hidden) moveFocus(1);
  else if (event.key === "ArrowUp" && !results.hidden) moveFocus(-1);
  else return;
  event.preventDefault();
});
