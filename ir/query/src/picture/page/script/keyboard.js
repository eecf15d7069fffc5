// The keyboard. The graph is one stop of the Tab key; the arrow keys move the focus in it, and the view follows.

/** @type {Record<string, { right: number, down: number }>} */
const ARROWS = {
  ArrowLeft: { right: -1, down: 0 },
  ArrowRight: { right: 1, down: 0 },
  ArrowUp: { right: 0, down: -1 },
  ArrowDown: { right: 0, down: 1 },
};
const PAN_STEP = 80;

/** @type {Record<string, () => void>} */
const SHORTCUTS = {
  "/": () => searchBox.select(),
  0: showWhole,
  "+": () => zoom(1.25),
  "=": () => zoom(1.25),
  "-": () => zoom(0.8),
};

/** The next control in the same column, or the nearest cell in the next column that has one.
 * @type {(from: Control, arrow: { right: number, down: number }) => Control | undefined} */
function controlBeside(from, { right, down }) {
  /** @type {(control: Control) => number} */
  const across = (control) => control.cell.template.spot.column.x - from.cell.template.spot.column.x;
  /** @type {(control: Control) => number} */
  const below = (control) => middleOf(control.cell) - middleOf(from.cell);
  const all = [...controls.values()];
  if (down) {
    const column = all.filter((it) => !across(it)).sort((a, b) => below(a) - below(b));
    return column[column.indexOf(from) + down];
  }
  const ahead = all.filter((it) => !it.folds && across(it) * right > 0);
  return ahead.sort((a, b) => (across(a) - across(b)) * right || Math.abs(below(a)) - Math.abs(below(b)))[0];
}

/** What a key does where the focus is, if anything.
 * @type {(event: KeyboardEvent) => (() => void) | undefined} */
function actionFor({ key, shiftKey, target }) {
  if (key === "Escape") return dismiss;
  if (target === searchBox) return key === "Enter" ? () => stepThroughMatches(shiftKey ? -1 : 1) : undefined;
  if (Object.hasOwn(SHORTCUTS, key)) return SHORTCUTS[key];
  const control = controlAt(target);
  if (control && ["Enter", " "].includes(key)) return () => activate(control);
  // In the panel, the arrow keys scroll.
  if (!Object.hasOwn(ARROWS, key) || (target instanceof Node && byId("panel").contains(target))) return undefined;
  const arrow = ARROWS[key];
  if (control && !shiftKey) return () => controlBeside(control, arrow)?.element.focus({ preventScroll: true });
  return () => pan(-arrow.right * PAN_STEP, -arrow.down * PAN_STEP);
}

function listenToKeys() {
  addEventListener("keydown", (event) => {
    const action = event.ctrlKey || event.metaKey || event.altKey || event.isComposing ? undefined : actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  addEventListener("focusin", ({ target }) => {
    const control = controlAt(target);
    if (!control) return;
    setTabStop(control.element);
    // A press of the mouse also gives the focus, and the box must not slip away under it.
    if (control.element.matches(":focus-visible")) bringIntoView(control.cell);
  });
}
