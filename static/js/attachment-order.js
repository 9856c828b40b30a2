const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** Let a list's items be dragged, or moved by the arrow keys on their handle. Calls `onMove(item)` after each move. */
export function makeSortable(list, onMove, signal) {
  list.addEventListener("keydown", (event) => {
    if (!(event.key in STEPS) || !event.target.matches("[data-move]")) return;
    event.preventDefault();
    const item = event.target.closest("li");
    const neighbour = list.children[indexOf(item) + STEPS[event.key]];
    if (!neighbour) return;
    moveTo(item, neighbour);
    item.scrollIntoView({ block: "nearest" });
    onMove(item);
  }, { signal });

  // Pointer events, unlike HTML's drag and drop, also come from a finger.
  list.addEventListener("pointerdown", (event) => {
    const item = event.target.closest("li");
    if (!item || event.button !== 0 || event.target.closest("button:not([data-move]), .attachment-error")) return;
    if (list.children.length > 1) drag(list, item, event.pointerId, onMove);
  }, { signal });
}

function drag(list, item, pointerId, onMove) {
  const dragging = new AbortController();
  const { signal } = dragging;
  const itemAt = ({ clientX, clientY }) => document.elementFromPoint(clientX, clientY)?.closest("li");
  let passed = null;

  list.setPointerCapture(pointerId);
  list.addEventListener("pointermove", (event) => {
    item.toggleAttribute("data-dragged", true);
    const other = itemAt(event);
    if (other === passed || other?.parentElement !== list || !item.isConnected) return;
    if (other !== item) {
      moveTo(item, other);
      onMove(item);
    }
    // A wider neighbour is still under the pointer after the swap, and must not be swapped straight back.
    passed = itemAt(event);
  }, { signal });
  for (const name of ["pointerup", "pointercancel"]) {
    addEventListener(name, () => {
      item.removeAttribute("data-dragged");
      dragging.abort();
    }, { signal });
  }
}

export function indexOf(item) {
  return [...item.parentElement.children].indexOf(item);
}

/** Moves the items in between instead, since an element that is moved loses the focus. */
function moveTo(item, place) {
  const items = [...item.parentElement.children];
  const [from, to] = [indexOf(item), indexOf(place)];
  if (from < to) item.before(...items.slice(from + 1, to + 1));
  else item.after(...items.slice(to, from));
}
