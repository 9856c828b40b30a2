// The Share dialog, for the branch that the page shows.
import { copy } from "./clipboard.js";
import { showProblem, showRequestProblem } from "./toasts.js";

let isOpening = false;

export async function openShareDialog(button) {
  if (isOpening) return;
  isOpening = true;
  const tip = document.querySelector("#position [name=tip]").value;
  const url = button.dataset.share.replace(/0\/$/, `${tip}/`);
  const response = await fetch(url, { headers: { "HX-Request": "true" } }).catch(() => ({ status: 0 }));
  try {
    if (response.ok) await show(await response.text());
    else if (response.status === 401) location.assign(response.headers.get("HX-Redirect"));
    else showRequestProblem(response.status);
  } finally {
    isOpening = false;
  }
}

async function show(html) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  const dialog = document.adoptNode(template.content.querySelector("dialog"));
  const styled = new Promise((done) => Object.assign(dialog.querySelector("link"), { onload: done, onerror: done }));
  document.body.append(dialog);
  await styled;
  htmx.process(dialog);

  dialog.querySelector("#share-form").onchange = () => preview(dialog);
  dialog.onclose = () => dialog.remove();
  // The page's shortcuts are not meant for here.
  dialog.onkeydown = (event) => event.stopPropagation();
  dialog.onclick = async ({ target }) => {
    const button = target.closest("[data-copy-address]");
    if (button && !(await copy(button.dataset.copyAddress, button))) showProblem(dialog.dataset.copyFailed);
  };
  dialog.addEventListener("focusin", ({ target }) => { if (target.readOnly) target.select(); });
  preview(dialog);
  dialog.showModal();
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
