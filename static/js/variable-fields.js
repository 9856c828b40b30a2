// <variable-fields>: a field for each variable, all kept as JSON in the textarea inside it.
import { isName, placeOf } from "./variable-names.js";

customElements.define("variable-fields", class extends HTMLElement {
  #control = this.querySelector("[name=variables]");
  #list = this.querySelector("[data-fields]");
  #newName = this.querySelector("input");
  #rows = new Map();
  #made = 0;

  connectedCallback() {
    this.#control.oninput = () => this.#show();
    this.querySelector("[data-add]").onclick = () => this.#addTyped();
    this.#newName.oninput = () => this.#newName.setCustomValidity("");
    this.#newName.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.#addTyped();
    };
    this.#show();
  }

  get values() {
    try {
      return new Map(Object.entries(JSON.parse(this.#control.value)));
    } catch {
      return new Map();
    }
  }

  declare(names) {
    this.#change((values) => names.forEach((name) => values.set(name, values.get(name) ?? "")));
  }

  focusOn(name) {
    this.#rows.get(name).querySelector("textarea").focus();
  }

  #addTyped() {
    const name = this.#newName.value.replace(/^[\s{]+|[\s}]+$/g, "");
    this.#newName.setCustomValidity(isName(name) ? "" : this.dataset.badName);
    if (!this.#newName.reportValidity()) return;
    this.#newName.value = "";
    this.declare([name]);
    this.focusOn(name);
  }

  #change(edit) {
    const { values } = this;
    edit(values);
    this.#control.value = values.size ? JSON.stringify(Object.fromEntries(values), null, 2) : "";
    this.#control.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** Rows are kept, so that a teammate's change leaves the caret where it is. */
  #show() {
    const { values } = this;
    for (const [name, row] of this.#rows) if (!values.has(name) && this.#rows.delete(name)) row.remove();
    for (const [position, [name, value]] of [...values].entries()) {
      const row = this.#rows.get(name) ?? this.#newRow(name);
      if (this.#list.children[position] !== row) this.#list.insertBefore(row, this.#list.children[position] ?? null);
      const field = row.querySelector("textarea");
      if (field.value !== value) field.value = value;
    }
  }

  #newRow(name) {
    const row = this.querySelector("template").content.firstElementChild.cloneNode(true);
    const [label, remove, field] = row.querySelectorAll("label, button, textarea");
    field.id = `variable-${this.#made++}`;
    Object.assign(label, { id: `${field.id}-name`, htmlFor: field.id, textContent: placeOf(name) });
    field.setAttribute("aria-describedby", "feedback-variables");
    remove.setAttribute("aria-describedby", label.id);
    field.oninput = () => this.#change((values) => values.set(name, field.value));
    remove.onclick = () => {
      this.#change((values) => values.delete(name));
      this.#newName.focus();
    };
    this.#rows.set(name, row);
    return row;
  }
});
