// The dialog in which example turns are written.
import { postHere } from "./branch-requests.js";
import { handOver } from "./drafts.js";
import { EditorForm } from "./editor-form.js";
import { loadDialog } from "./fetched-dialog.js";
import { followEnd } from "./scrolling.js";
import { inTurn, position, postedValues, prompt } from "./workbench-form.js";

export async function open(button) {
  const dialog = await loadDialog(`${button.dataset.url}?tip=${position().tip}`);
  if (!dialog) return;
  const [form, list] = ["form", ".examples"].map((selector) => dialog.querySelector(selector));
  const blank = list.firstElementChild.cloneNode(true);
  const addPair = () => list.appendChild(blank.cloneNode(true));
  const typed = () => ({ asked: editor.texts("asked"), answered: editor.texts("answered") });
  const post = () => postHere(form.action, { ...postedValues(), ...typed(), at_start: form.elements.at_start?.checked ? "on" : "" });
  const editor = new EditorForm(form, `${location.pathname}examples`, {
    // A new conversation takes the whole form as its draft.
    send: () => inTurn(() => (position().tip ? post() : handOver(post))),
    close() {
      dialog.close();
      followEnd();
      prompt.focus();
    },
  });

  for (const [name, texts] of Object.entries(editor.kept ?? {})) {
    while (list.childElementCount < texts.length) addPair();
    for (const [at, text] of texts.entries()) editor.boxes(name)[at].value = text;
  }
  form.addEventListener("input", () => editor.keep(typed()));
  form.querySelector("[data-another]").addEventListener("click", () => addPair().querySelector("textarea").focus());
}
