import { copy } from "./clipboard.js";
import { showProblem } from "./toasts.js";

customElements.define("copyable-address", class extends HTMLElement {
  connectedCallback() {
    const button = this.querySelector("[data-part=copy]");
    button.onclick = async () => {
      if (!(await copy(this.querySelector("input").value, button))) showProblem(this.dataset.copyFailed);
    };
  }
});
