import { showRequestProblem } from "./toasts.js";

// Adds the user's inbox to the webhook URIs. It is fetched on demand, so that the page needs no query for it.
customElements.define("inbox-address", class extends HTMLElement {
  connectedCallback() {
    this.querySelector("button").onclick = () => this.add();
  }

  async add() {
    const response = await fetch(this.dataset.url).catch(() => null);
    if (!response?.ok || response.redirected) {
      showRequestProblem(response?.status ?? 0);
      return;
    }
    const { address } = await response.json();
    const uris = this.closest("form").elements.webhook_uris;
    if (uris.value.split(/\s+/).includes(address)) return;
    uris.value = `${uris.value.trimEnd()}\n${address}`.trimStart();
    uris.dispatchEvent(new Event("input", { bubbles: true }));
  }
});
