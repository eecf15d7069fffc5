// Keeps the scene, the panel, the search box and the address in step. The address names what is selected.

const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
/** Whether the panel lists the matches, as it does from a keystroke until one is chosen. */
let showsMatches = false;

const addressedId = () => new URLSearchParams(`id=${location.hash.slice(1)}`).get("id") ?? "";

/** Where the selection is among the matches, or -1. */
const matchNumber = () => (chosen.selected && !showsMatches ? (chosen.found?.indexOf(chosen.selected) ?? -1) : -1);

function refreshPanel() {
  const { selected, found } = chosen;
  const at = matchNumber();
  Object.assign(lists, { offered: new Map(), shown: undefined });
  if (found && (showsMatches || !addressedId())) showList("Search", found);
  else if (selected) showInstance(selected);
  else if (addressedId()) showGone(addressedId());
  else showService();
  if (!found) byId("matches").textContent = "";
  else byId("matches").textContent = at < 0 ? counted(found.length, "match") : `${at + 1} of ${found.length}`;
}

/** To reveal an instance is to unfold its box and bring it into view.
 * @type {(instance: Instance | undefined, manner: "reveal" | "stay") => void} */
function select(instance, manner) {
  chosen.selected = instance;
  showsMatches = false;
  const isHidden = instance && instance.template.instances.length > 1 && !instance.template.rows.has(instance);
  if (isHidden && manner === "reveal") refold(instance.template, true);
  else markSelected();
  refreshPanel();
  if (instance && (manner === "reveal" || view.scale < READABLE)) bringIntoView(cellOf(instance));
  drawOverview();
}

/** Selects, and leaves an entry for the Back button.
 * @type {(instance: Instance | undefined, manner: "reveal" | "stay") => void} */
function goTo(instance, manner) {
  if (addressedId() !== (instance?.id ?? "")) history.pushState(null, "", `#${encodeURIComponent(instance?.id ?? "")}`);
  select(instance, manner);
}

function addressedInstance() {
  const id = addressedId();
  return instances.find((instance) => instance.id === id);
}

/** @type {(control: Pick<Control, "cell" | "folds">) => void} */
function activate({ cell: { template, instance }, folds }) {
  if (folds) refold(template, !template.rows.size);
  else goTo(instance ?? chosen.found?.find((it) => it.template === template) ?? template.instances[0], "stay");
}

function search() {
  chosen.terms = termsOf(searchBox.value);
  chosen.found = chosen.terms.length ? find(chosen.terms) : undefined;
  showsMatches = true;
  markFound();
  refreshPanel();
  drawOverview();
}

/** Goes to the next match or the one before, and round at the ends.
 * @type {(step: 1 | -1) => void} */
function stepThroughMatches(step) {
  const { found } = chosen;
  if (!found?.length) return;
  const at = matchNumber();
  goTo(found.at(at < 0 ? Math.min(step, 0) : (at + step) % found.length), "reveal");
  byId("panel").querySelector(".hit")?.scrollIntoView({ block: "nearest" });
}

/** Ends the search, or else the selection. */
function dismiss() {
  if (!searchBox.value) return goTo(undefined, "stay");
  searchBox.value = "";
  search();
}
