// For a served page: asks the server what it has. After an edit the page loads itself again and keeps its place, and
// after a broken one it stays as it is and says so.

const POLL_MILLISECONDS = 500;
/** A server that has stopped may still take a request. */
const PATIENCE_MILLISECONDS = 5000;
const MAX_MARKS = 20;

/** @type {(template: Template) => string} */
const keyOf = (template) => `${template.kind} ${template.name}`;

/** @type {(control: Control) => string} */
const controlKey = ({ cell, folds }) => JSON.stringify([keyOf(cell.template), cell.instance?.id, folds]);

/** @returns {Place} */
function currentPlace() {
  const focused = controlAt(document.activeElement);
  const marks = templates.map((template) => {
    const { left, top } = onScreen(boxLeft(template.spot), template.heading.top);
    const isWatched = template === chosen.selected?.template && isInView(onScreen(boxMiddle(template), middleOf(cellOf(chosen.selected))));
    return { key: keyOf(template), left, top, distance: isWatched ? -1 : Math.hypot(left - view.width / 2, top - view.height / 2) };
  });
  return {
    marks: marks.sort((a, b) => a.distance - b.distance).slice(0, MAX_MARKS),
    scale: view.scale,
    unfolded: templates.filter((it) => it.rows.size).map(keyOf),
    search: searchBox.value,
    showsMatches,
    branches: [...branches],
    scroll: byId("panel").scrollTop,
    focus: document.activeElement?.closest("[id]")?.id ?? "",
    control: focused && controlKey(focused),
    list: lists.shown,
  };
}

/** @type {(place: Place) => void} */
function returnTo(place) {
  const byKey = new Map(templates.map((it) => [keyOf(it), it]));
  chosen.selected = addressedInstance();
  place.unfolded.flatMap((key) => byKey.get(key) ?? []).forEach((template) => setUnfolded(template, true));
  place.branches.forEach(([path, isOpen]) => branches.set(path, isOpen));
  drawScene();
  searchBox.value = place.search;
  search();
  showsMatches = place.showsMatches;
  refreshPanel();
  if (place.list !== undefined) openList(place.list);
  byId("panel").scrollTop = place.scroll;
  const control = [...controls.values()].find((it) => controlKey(it) === place.control);
  if (control) setTabStop(control.element);
  const focused = place.focus === "boxes" ? byId("boxes").querySelector("[tabindex='0']") : document.getElementById(place.focus);
  /** @type {HTMLElement | null} */ (focused)?.focus({ preventScroll: true });

  const mark = place.marks.find((it) => byKey.has(it.key));
  const template = mark && byKey.get(mark.key);
  if (template) look(boxLeft(template.spot), template.heading.top, place.scale, mark.left, mark.top);
  else showReadable();
}

/** With no heading, there is no trouble.
 * @type {(heading: string, lines?: string[]) => void} */
function showTrouble(heading, lines = []) {
  const banner = byId("trouble");
  // A screen reader would say it again at every change.
  if (banner.textContent === heading + lines.join("")) return;
  banner.replaceChildren(element("strong", "", heading), ...lines.map((line) => element("p", "", line)));
  banner.hidden = !heading;
}

/** @returns {Promise<ServerStatus>} */
async function askServer() {
  // The page's own address may hold a user and a password, which `fetch` refuses.
  const answer = await fetch(new URL("v1/status", location.origin + location.pathname), { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) });
  if (!answer.ok) throw new Error(`${answer.status} ${answer.statusText}`);
  return answer.json();
}

async function followEdits() {
  try {
    const { revision, stale, errors = [] } = await askServer();
    if (revision !== data.service.revision) {
      history.replaceState(currentPlace(), "");
      return location.reload();
    }
    const lines = errors.map((it) => `${it.file}:${it.line}:${it.column}: ${it.summary} (${it.code})`);
    const cause = errors.length ? "The service has errors" : "The service cannot be opened";
    if (stale) showTrouble(`${cause}, so this is the last good graph.`, [...lines, "The server's terminal has the full messages."]);
    else showTrouble("");
  } catch (error) {
    showTrouble("The server does not answer, so this graph may be out of date.", [String(error)]);
  }
  setTimeout(followEdits, POLL_MILLISECONDS);
}
