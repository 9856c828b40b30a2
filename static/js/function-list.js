// The declared functions as a list. The editor loads when its settings group is first opened.
import { showRequestProblem } from "./toasts.js";

customElements.define("function-list", class extends HTMLElement {
  #editor;

  connectedCallback() {
    const group = this.closest("details");
    group.addEventListener("toggle", () => group.open && this.#show());
    if (group.open) this.#show();
  }

  async #show() {
    try {
      const { FunctionEditor } = await import("./function-editor.js");
      this.#editor ??= new FunctionEditor(this);
      await this.#editor.refresh();
    } catch (error) {
      showRequestProblem(error.cause ?? 0);
    }
  }
});
