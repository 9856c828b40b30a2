/** What happens in the editor of a turn is for its tray, and all else for the page's. */
export const isFor = (tray, target) => (target.closest?.(".turn-editor") ?? null) === tray.closest(".turn-editor");

/** Hand the tray the files that are picked in its form, or pasted or dropped anywhere on the page. */
export function takeFiles(tray, signal) {
  const form = tray.closest("form");

  form.addEventListener("change", (event) => {
    if (!event.target.matches("[data-attach-files]")) return;
    tray.addFiles(event.target.files);
    event.target.value = ""; // So that the same file can be picked again.
  }, { signal });

  addEventListener("paste", (event) => {
    if (document.querySelector("dialog[open]") || !isFor(tray, event.target) || !holdsOnlyFiles(event.clipboardData)) return;
    event.preventDefault();
    tray.addFiles(event.clipboardData.files);
  }, { signal });

  takeDrops(tray, signal);
}

/** Spreadsheets copy a picture of the cells beside their text. File managers copy the names beside the files. */
function holdsOnlyFiles(clipboard) {
  const text = clipboard.getData("text/plain").trim();
  const isNamed = ({ name }) => text.includes(name) || text.includes(encodeURI(name));
  return clipboard.files.length > 0 && (!text || [...clipboard.files].every(isNamed));
}

function takeDrops(tray, signal) {
  let entered = null;
  const show = (target) => {
    entered = target;
    tray.toggleAttribute("data-dropping", target !== null && isFor(tray, target));
  };
  const onFiles = (name, handle) => addEventListener(name, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    handle(event);
  }, { signal });

  onFiles("dragenter", ({ target }) => show(target));
  onFiles("dragover", ({ target }) => show(target));
  // The next element is entered before the last one is left, so leaving the latest means leaving the page.
  onFiles("dragleave", ({ target }) => target === entered && show(null));
  onFiles("drop", ({ dataTransfer, target }) => {
    show(null);
    if (isFor(tray, target)) tray.addFiles(dataTransfer.files);
  });
  // No pointer moves during a drag. This ends one whose element a streaming reply replaced.
  addEventListener("pointermove", () => entered && show(null), { signal });
}
