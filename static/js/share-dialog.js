// The Share dialog, for the branch that the page shows.
import { copy } from "./clipboard.js";
import { loadDialog } from "./fetched-dialog.js";
import { showProblem } from "./toasts.js";

export async function open(button) {
  const tip = document.querySelector("#position [name=tip]").value;
  const dialog = await loadDialog(button.dataset.share.replace(/0\/$/, `${tip}/`));
  if (!dialog) return;
  dialog.querySelector("#share-form").onchange = () => preview(dialog);
  dialog.onclick = async ({ target }) => {
    const button = target.closest("[data-copy-address]");
    if (button && !(await copy(button.dataset.copyAddress, button))) showProblem(dialog.dataset.copyFailed);
  };
  dialog.addEventListener("focusin", ({ target }) => { if (target.readOnly) target.select(); });
  preview(dialog);
}

function preview(dialog) {
  const form = dialog.querySelector("#share-form");
  const values = new FormData(form);
  const base = `${form.getAttribute("hx-post")}${values.has("shows_thinking") ? "thinking" : "plain"}/`;
  for (const name of ["audience", "hours", "shows_thinking"]) values.delete(name);
  const query = new URLSearchParams(values);
  const frame = dialog.querySelector("iframe");
  const url = `${base}?${query}`;
  // Setting `src` again would add a step to the page's history.
  if (frame.dataset.url !== url) frame.contentWindow.location.replace(url);
  frame.dataset.url = url;
  dialog.querySelector("[data-download]").href = `${base}download?${query}`;
}
