// Editing a turn where it stands.
import { fetchOrTell, moveBy, showTurn } from "./branch-requests.js";
import { sendResults } from "./composer.js";
import { writeCopies } from "./draft-copies.js";
import { EditorForm } from "./editor-form.js";

const turns = document.getElementById("turns");
/** By the id of the turn's element. Null while it loads. */
const editors = new Map();
let lastFocused = null;

export async function open(button) {
  const turn = button.closest(".turn");
  if (editors.has(turn.id)) return;
  editors.set(turn.id, null);
  try {
    const response = await fetchOrTell(button.dataset.editor);
    if (response && turn.dataset.results) await reopenResults(turn, await response.json());
    else if (response) startEditor(turn, await response.text());
  } finally {
    if (!editors.get(turn.id)) editors.delete(turn.id);
  }
}

/** The form for results restores the browser's copy, so that is where the earlier ones go. */
function reopenResults(turn, { action, typed, images }) {
  const copy = { action: new URL(action, location).href, typed, images };
  writeCopies(`${location.pathname}results`, { ofTab: copy, unsaved: copy });
  return moveBy(turn.dataset.results);
}

function startEditor({ id }, html) {
  const form = document.createRange().createContextualFragment(html).firstElementChild;
  const tray = form.querySelector("attachment-tray");
  const typed = () => ({ passages: editor.texts("passages"), files: tray?.ids ?? [] });
  let turnsAfter = 0;
  const close = (turn) => {
    editors.delete(id);
    form.remove();
    showTurn(turn);
  };
  const editor = new EditorForm(form, form.action, {
    async send({ dataset: { runs } }) {
      if (tray && !(await tray.settled())) return editor.showError(form.dataset.uploadFailed);
      turnsAfter = runs ? 1 : document.querySelectorAll(`#${id} ~ .turn`).length;
      return runs ? sendResults(form, typed(), runs) : moveBy(form.action, typed());
    },
    close: () => close([...turns.querySelectorAll(".turn")].at(-1 - turnsAfter)),
  });
  editors.set(id, form);
  attachEditors();

  const { passages = [], files = form.dataset.files.split(" ").filter(Boolean) } = editor.kept ?? {};
  for (const [at, box] of editor.boxes("passages").entries()) box.value = passages[at] ?? box.value;
  tray?.restore(files);
  for (const type of ["input", "change"]) form.addEventListener(type, () => editor.keep(typed()));
  form.querySelector("[data-discard]").addEventListener("click", () => {
    editor.keep(null);
    close(document.getElementById(id));
  });
  // Unlike Cancel, a stray Escape loses nothing: Edit brings the text back.
  form.addEventListener("keydown", ({ key }) => { if (key === "Escape") close(document.getElementById(id)); });
  editor.boxes("passages")[0].focus();
}

/** A turn is drawn again when a teammate's arrives, or when its branch comes back. Its editor goes back into it. */
function attachEditors() {
  for (const [id, form] of editors) {
    if (!form || form.isConnected) continue;
    document.getElementById(id)?.append(form);
    if (form.contains(lastFocused) && document.activeElement === document.body) lastFocused.focus();
  }
}

addEventListener("focusin", ({ target }) => { lastFocused = target; });
new MutationObserver(attachEditors).observe(turns, { childList: true, subtree: true });
