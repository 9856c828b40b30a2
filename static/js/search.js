// Results as you type, in the dialog and on the search page.
import { loadDialog } from "./fetched-dialog.js";

const PAUSE_MILLISECONDS = 120;

export async function open(button) {
  const field = document.querySelector("search-box input");
  if (field) field.select();
  else await loadDialog(button.dataset.url);
}

customElements.define("search-box", class extends HTMLElement {
  #timer;
  #request;

  connectedCallback() {
    this.field = this.querySelector("input");
    this.found = this.querySelector(".found");
    this.field.addEventListener("input", (event) => event.isComposing || this.#searchSoon());
    this.field.addEventListener("compositionend", () => this.#searchSoon());
    this.addEventListener("keydown", (event) => this.#onKey(event));
    this.addEventListener("click", (event) => this.#showMore(event));
  }

  #searchSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      const query = `?${new URLSearchParams({ q: this.field.value })}`;
      const results = await this.#fetch(query);
      if (!results) return;
      this.found.replaceChildren(results);
      this.found.scrollTop = 0;
      if (!this.closest("dialog")) history.replaceState(null, "", query);
    }, PAUSE_MILLISECONDS);
  }

  async #showMore(event) {
    const link = event.target.closest("[data-more]");
    if (!link) return;
    event.preventDefault();
    const results = await this.#fetch(link.search);
    if (!results) return;
    const first = results.querySelector("a");
    link.replaceWith(results);
    first?.focus();
  }

  /** Resolves to null if a newer search has begun. */
  async #fetch(query) {
    this.#request?.abort();
    const { signal } = (this.#request = new AbortController());
    const response = await fetch(this.dataset.url + query, { signal, headers: { "HX-Request": "true" } }).catch(() => null);
    const html = response?.ok && await response.text().catch(() => null);
    if (signal.aborted) return null;
    if (html) return Object.assign(document.createElement("template"), { innerHTML: html }).content;
    return Object.assign(document.createElement("p"), { textContent: this.dataset.failed, role: "alert" });
  }

  #onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      const stops = [this.field, ...this.found.querySelectorAll("a")];
      stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
      event.preventDefault();
    } else if (event.key === "Escape" && this.closest("dialog")) {
      // A search field would only clear itself.
      this.closest("dialog").close();
    } else if (event.key === "k" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      this.field.select();
    }
  }
});
