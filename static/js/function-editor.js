// Adds, edits and removes functions. The settings' own text is the only state, and the server rewrites it.
import { csrfToken } from "./requests.js";
import { showRequestProblem } from "./toasts.js";
import { fill, typedValues } from "./workbench-form.js";

const TYPING_PAUSE_MS = 300;

function texts() {
  const { functions, mock_results } = typedValues();
  return { functions, mock_results };
}

async function ask(url, values) {
  const body = new URLSearchParams({ ...texts(), ...values });
  const response = await fetch(url, { method: "POST", redirect: "manual", headers: { "X-CSRFToken": csrfToken() }, body });
  if (!response.ok && response.status !== 422) throw new Error(`${url} was refused`, { cause: response.status || 401 });
  return response;
}

export class FunctionEditor {
  #list;
  #listed;
  #timer;
  #isBusy = false;
  #beforeRemoval = null;

  constructor(list) {
    this.#list = list;
    list.addEventListener("click", (event) => this.#attempt(() => this.#click(event)));
    list.closest("details").addEventListener("input", ({ target, isTrusted }) => {
      if (!(target.name in texts())) return;
      if (isTrusted) this.#beforeRemoval = null;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.refresh().catch(() => {}), TYPING_PAUSE_MS);
    });
  }

  get #isCurrent() {
    return this.#listed === JSON.stringify(texts());
  }

  async refresh() {
    if (this.#isCurrent) return;
    const asked = JSON.stringify(texts());
    const html = await (await ask(this.#list.dataset.listUrl)).text();
    if (asked !== JSON.stringify(texts()) || this.#isCurrent) return;
    this.#listed = asked;
    this.#list.innerHTML = html;
    this.#list.querySelector("[data-undo]")?.toggleAttribute("hidden", !this.#beforeRemoval);
  }

  async #attempt(work) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      await work();
    } catch (error) {
      showRequestProblem(error.cause ?? 0);
    } finally {
      this.#isBusy = false;
    }
  }

  async #click({ target, detail: clicks }) {
    const position = target.closest("[data-position]")?.dataset.position ?? "";
    // A stale row, or the one that has moved under a double click, is another function.
    if (clicks > 1 || (position && !this.#isCurrent)) return this.refresh();
    if (target.closest("[data-edit]")) await this.#edit(position);
    if (target.closest("[data-undo]")) await this.#take(this.#beforeRemoval);
    if (target.closest("[data-remove]")) await this.#take(await (await ask(this.#list.dataset.removeUrl, { position })).json(), texts());
  }

  async #take(newTexts, beforeRemoval = null) {
    this.#beforeRemoval = beforeRemoval;
    fill(newTexts);
    await this.refresh();
    this.#list.querySelector(beforeRemoval ? "[data-undo]" : "[data-add]")?.focus();
  }

  async #edit(position) {
    const innerHTML = await (await ask(this.#list.dataset.editUrl, { position })).text();
    const dialog = Object.assign(document.createElement("dialog"), { className: "function-dialog", innerHTML });
    dialog.setAttribute("aria-labelledby", "function-heading");
    dialog.onclose = () => dialog.remove();
    dialog.onclick = ({ target }) => { if (target.closest("[data-cancel]")) dialog.close(); };
    dialog.onsubmit = (event) => {
      event.preventDefault();
      this.#attempt(() => this.#save(dialog, { position, ...Object.fromEntries(new FormData(event.target)) }));
    };
    document.body.append(dialog);
    dialog.showModal();
  }

  async #save(dialog, values) {
    const response = await ask(this.#list.dataset.saveUrl, values);
    if (response.ok) {
      dialog.close();
      return this.#take(await response.json());
    }
    dialog.innerHTML = await response.text();
    dialog.querySelector("[aria-invalid=true]")?.focus();
  }
}
