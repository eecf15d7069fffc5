// The mouse and the fingers: a click selects, a drag pans, and the wheel or a pinch zooms.

/** @type {(event: MouseEvent) => void} */
function click({ target }) {
  const control = controlAt(target);
  const mark = target instanceof Element ? target.closest(".landmark") : null;
  const named = mark && landmarks.get(mark);
  if (control) activate(control);
  else if (named) activate({ cell: named.heading, folds: false });
  else goTo(undefined, "stay");
}

function listenToPointer() {
  const canvas = byId("canvas");
  /** @type {Map<number, { x: number, y: number }>} */
  const pointers = new Map();
  let travelled = 0;
  canvas.addEventListener("pointerdown", (event) => {
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    travelled = 0;
  });
  addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const [x, y] = [event.clientX, event.clientY];
    const other = [...pointers.values()].find((it) => it !== last);
    travelled += Math.hypot(x - last.x, y - last.y);
    if (other) zoom(Math.hypot(x - other.x, y - other.y) / (Math.hypot(last.x - other.x, last.y - other.y) || 1));
    else if (travelled > 4) pan(x - last.x, y - last.y);
    pointers.set(event.pointerId, { x, y });
  });
  addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
  addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  // The end of a drag is no click.
  canvas.addEventListener("click", (event) => travelled > 4 || click(event));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const { left, top } = canvas.getBoundingClientRect();
      const step = Math.max(-60, Math.min(60, event.deltaY * (event.deltaMode ? 20 : 1)));
      zoom(Math.exp(-step / 300), event.clientX - left, event.clientY - top);
    },
    { passive: false },
  );
  byId("minimap").addEventListener("pointerdown", followMinimap);
  byId("minimap").addEventListener("pointermove", (event) => pointers.size || followMinimap(event));
}
