// A dialog that the server draws when it is wanted, with a stylesheet of its own.
import { csrfToken } from "./requests.js";
import { showRequestProblem } from "./toasts.js";

let isOpening = false;

/** Posts `values` if there are any. Resolves to the open dialog, or to null if there is none to show. */
export async function loadDialog(url, values) {
  if (isOpening) return null;
  isOpening = true;
  try {
    const response = await ask(url, values);
    if (response.ok || response.status === 422) return await show(await response.text());
    if (response.status === 401) location.assign(response.headers.get("HX-Redirect"));
    else showRequestProblem(response.status);
    return null;
  } finally {
    isOpening = false;
  }
}

export function ask(url, values) {
  const fields = Object.entries(values ?? {}).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  const headers = { "HX-Request": "true", "HX-Current-URL": location.href, "X-CSRFToken": csrfToken() };
  const sent = values ? { method: "POST", body: new URLSearchParams(fields) } : {};
  return fetch(url, { headers, ...sent }).catch(() => ({ status: 0 }));
}

async function show(html) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  const dialog = document.adoptNode(template.content.querySelector("dialog"));
  const styled = [...dialog.querySelectorAll("link")].map((link) => new Promise((done) => Object.assign(link, { onload: done, onerror: done })));
  document.body.append(dialog);
  await Promise.all(styled);
  htmx.process(dialog);
  dialog.addEventListener("close", () => dialog.remove());
  // The page's shortcuts are not meant for here.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
  dialog.showModal();
  return dialog;
}
