// Sends the form after each change, and merges what the server draws for it into the page.
import { Idiomorph } from "../vendor/idiomorph/idiomorph.js";
import { csrfToken } from "./requests.js";
import { showRequestProblem } from "./toasts.js";

const TYPING_PAUSE_MS = 400;

customElements.define("evaluation-setup", class extends HTMLElement {
  #actions = [];
  #isBusy = false;
  #timer;

  connectedCallback() {
    this.form = this.querySelector("form");
    this.addEventListener("input", ({ target }) => {
      clearTimeout(this.#timer);
      this.ariaBusy = "true";
      this.#timer = setTimeout(() => this.#redraw(), target.matches("select, [type=checkbox]") ? 0 : TYPING_PAUSE_MS);
    });
    this.addEventListener("click", ({ target, detail }) => {
      const action = target.closest("[data-action]")?.dataset.action;
      // After a removal, the second half of a double click would land on another card.
      if (!action || detail > 1) return;
      this.#actions.push(action);
      this.#redraw();
    });
    // Starting spends money, so Enter in a field does not do it.
    this.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
    });
    this.form.addEventListener("submit", () => { this.form.elements.csrfmiddlewaretoken.value = csrfToken(); });
    this.querySelector("[aria-invalid=true], [data-lacking]")?.focus();
  }

  #values() {
    const values = new URLSearchParams(new FormData(this.form));
    values.set("csrfmiddlewaretoken", csrfToken());
    return values.toString();
  }

  async #redraw() {
    if (this.#isBusy) return;
    this.#isBusy = true;
    this.ariaBusy = "true";
    let sent, html;
    do {
      sent = this.#values();
      const [action] = this.#actions;
      html = await this.#fetch(sent, action);
      // An answer to values that have changed since would undo the change.
      if (html === null || sent !== this.#values()) continue;
      if (action) this.#actions.shift();
      this.#show(html, action);
      sent = this.#values();
    } while (html !== null && (this.#actions.length || sent !== this.#values()));
    this.#actions = [];
    this.#isBusy = false;
    this.ariaBusy = "false";
  }

  async #fetch(values, action = "") {
    const body = new URLSearchParams(values);
    body.set("action", action);
    const response = await fetch(this.dataset.url, { method: "POST", body }).catch(() => null);
    if (response?.ok && !response.redirected) return response.text();
    showRequestProblem(response?.status ?? 0);
    return null;
  }

  #show(html, action) {
    const [verb, part] = action?.split(" ") ?? [];
    Idiomorph.morph(this.querySelector("#setup-fields"), html, {
      morphStyle: "innerHTML",
      ignoreActiveValue: document.activeElement.matches("input, textarea"),
      callbacks: { beforeAttributeUpdated: (name, element, change) => name !== "open" || change !== "remove" },
    });
    if (verb === "add") [...this.querySelectorAll(`#${part}s .card`)].at(-1).querySelector("select").focus();
    if (verb === "remove") this.querySelector(`#add-${part}`).focus();
    if (verb === "promote") this.querySelector("#variants select").focus();
  }
});
