// A textarea that holds a schema, and a button that opens the builder on it. The builder loads when first wanted.
import { showRequestProblem } from "./toasts.js";

customElements.define("schema-editor", class extends HTMLElement {
  #opening = false;
  #dialog;

  constructor() {
    super();
    this.addEventListener("click", (event) => event.target.closest("button") && this.#open());
  }

  disconnectedCallback() {
    this.#dialog?.close();
  }

  get text() {
    return this.querySelector("textarea").value;
  }

  set text(text) {
    const textarea = this.querySelector("textarea");
    textarea.value = text;
    textarea.dispatchEvent(new Event("input", { bubbles: true }));
  }

  get dialect() {
    return this.closest("form").elements[this.dataset.dialect].value || "json";
  }

  async #open() {
    if (this.#opening) return;
    this.#opening = true;
    try {
      const { openDialog } = await import("./schema-dialog.js");
      this.#dialog = await openDialog(this);
    } catch (error) {
      showRequestProblem(error.cause ?? 0);
    } finally {
      this.#opening = false;
    }
  }
});
