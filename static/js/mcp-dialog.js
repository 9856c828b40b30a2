// The dialog for one MCP server. It stands outside the workbench's forms, so no draft ever sees its headers.
import { csrfToken } from "./requests.js";
import { showRequestProblem } from "./toasts.js";

/** Resolves to the response, or to nothing once the user has been told of a failure. */
async function request(url, options) {
  const response = await fetch(url, { redirect: "manual", ...options }).catch(() => null);
  if (response?.ok) return response;
  showRequestProblem(response ? response.status || 401 : 0);
}

const post = (url, body) => request(url, { method: "POST", headers: { "X-CSRFToken": csrfToken() }, body });

/** Resolves to whether the server has forgotten them. */
export async function removeHeaders(url, { secret }) {
  const headers = { "X-CSRFToken": csrfToken(), "HX-Request": "true" };
  return Boolean(await request(`${url}${encodeURIComponent(secret)}/remove/`, { method: "POST", headers }));
}

/** Calls `onSaved` with the server as settings may hold it, even if the dialog was closed while saving. */
export async function openDialog(url, server, takenNames, onSaved) {
  const response = await request(url);
  if (!response) return;
  const template = Object.assign(document.createElement("template"), { innerHTML: await response.text() });
  if (document.querySelector(".mcp-dialog")) return;
  const dialog = document.body.appendChild(template.content.querySelector("dialog"));
  const form = dialog.querySelector("form");
  for (const name of ["name", "url", "tools", "mode", "secret"]) form.elements[name].value = server[name] ?? "";
  form.querySelector("[data-saved]").hidden = !server.secret;
  form.querySelector("[data-saved] strong").textContent = server.header_names?.join(", ") ?? "";
  const isOffered = document.querySelector("[name=protocol][value=interactions]:checked") || server.tools || server.mode;
  form.querySelector("[data-only-interactions]").hidden = !isOffered;

  async function save() {
    if (takenNames.includes(form.elements.name.value.trim())) return showErrors(form, { name: form.dataset.nameTaken });
    const answer = await (await post(url, new URLSearchParams(new FormData(form))))?.json();
    if (answer?.errors) return showErrors(form, answer.errors);
    if (!answer) return;
    dialog.close();
    onSaved(answer.server);
  }

  let saving = null;
  form.onsubmit = (event) => {
    event.preventDefault();
    saving ??= save().finally(() => { saving = null; });
  };
  dialog.onkeydown = (event) => {
    if (event.key === "Enter" && (event.isComposing || event.keyCode === 229)) event.preventDefault();
    // The page's shortcuts are not meant for here.
    event.stopPropagation();
  };
  dialog.onclose = () => dialog.remove();
  dialog.showModal();
}

function showErrors(form, errors) {
  for (const message of form.querySelectorAll("[data-error]")) {
    message.textContent = errors[message.dataset.error] ?? "";
    form.elements[message.dataset.error].ariaInvalid = message.textContent ? "true" : null;
  }
  form.querySelector("[aria-invalid]")?.focus();
}
