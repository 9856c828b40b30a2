// The dialog of "Save as prompt".
import { ask, loadDialog } from "./fetched-dialog.js";
import { postedValues } from "./workbench-form.js";

export async function open(button) {
  button.closest("[popover]").hidePopover();
  const dialog = await loadDialog(button.dataset.url, postedValues());
  if (!dialog) return;
  let isSaving = false;

  function showFields() {
    const naming = dialog.querySelector("[data-naming]");
    if (naming) naming.hidden = Boolean(dialog.querySelector("[name=library-target]").value);
  }

  function settle() {
    showFields();
    const wanted = ["[aria-invalid=true]", "[data-naming]:not([hidden]) input", "[name=library-note]", ".primary"];
    wanted.map((selector) => dialog.querySelector(selector)).find((control) => control?.checkVisibility())?.focus();
  }

  dialog.addEventListener("change", showFields);
  dialog.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isSaving) return;
    isSaving = true;
    const form = event.target;
    const response = await ask(form.action, { ...postedValues(), ...Object.fromEntries(new FormData(form)) });
    const answer = response.ok || response.status === 422 ? await response.text().catch(() => "") : "";
    const body = Object.assign(document.createElement("template"), { innerHTML: answer }).content.querySelector("[data-body]");
    isSaving = false;
    if (body) dialog.querySelector("[data-body]").replaceWith(body);
    else form.querySelector("[data-failed]").hidden = false;
    settle();
  });
  settle();
}
