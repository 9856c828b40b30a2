import { copy } from "./clipboard.js";

customElements.define("webhook-secret", class extends HTMLElement {
  connectedCallback() {
    const code = this.querySelector("code");
    const button = this.querySelector("button");
    button.onclick = async () => {
      if (!await copy(code.textContent, button)) getSelection().selectAllChildren(code);
    };
    // A browser may keep the whole page in memory for Back.
    addEventListener("pagehide", () => this.remove(), { once: true });
  }
});
