// A highlighted JSON editor with line numbers.
import { createEditor, defaultKeymap, editorCommands } from "../vendor/prism-code-editor/editor.js";

// Only Enter is taken over, so that Tab keeps moving the focus.
const commands = editorCommands({ Enter: defaultKeymap.Enter }, ['""', "[]", "{}"]);

export class JsonEditor {
  #editor;

  /** The container supplies the editor's accessible name in data-label. */
  constructor(container, onInput) {
    this.#editor = createEditor(container, { language: "json", wordWrap: true }, commands);
    const { textarea } = this.#editor;
    textarea.ariaLabel = container.dataset.label;
    textarea.placeholder = container.dataset.placeholder;
    textarea.addEventListener("input", onInput);
    container.addEventListener("click", () => this.focus());
  }

  get text() {
    return this.#editor.value;
  }

  set text(value) {
    this.#editor.setOptions({ value });
  }

  focus() {
    this.#editor.textarea.focus({ preventScroll: true });
  }

  /** Tint the line of a mistake, or none. */
  mark(line) {
    this.#editor.container.querySelector(".mistaken")?.classList.remove("mistaken");
    this.#editor.lines[line]?.classList.add("mistaken");
  }

  /** The server counts columns in code points, and a textarea in UTF-16 units. */
  jumpTo({ line, column }) {
    const lines = this.text.split("\n");
    const before = [...lines[line - 1]].slice(0, column - 1).join("");
    const offset = [...lines.slice(0, line - 1), before].join("\n").length;
    this.focus();
    this.#editor.textarea.setSelectionRange(offset, offset);
    this.#editor.lines[line].scrollIntoView({ block: "center" });
  }
}
