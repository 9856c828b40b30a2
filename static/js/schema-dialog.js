// The builder's dialog: keeps the text, the fields and the <schema-editor> that opened it in step.
import { JsonEditor } from "./json-editor.js";
import { parseObject, stringify } from "./json-tree.js";
import { csrfToken } from "./requests.js";
import { SchemaBuilder } from "./schema-builder.js";

const TYPING_PAUSE_MS = 150;
const RETRY_MS = 3000;

/** The dialog lives outside the owner's form, so that nothing in it submits or changes that form. */
export async function openDialog(owner) {
  const response = await request(owner.dataset.url);
  const template = Object.assign(document.createElement("template"), { innerHTML: await response.text() });
  const dialog = document.adoptNode(template.content.querySelector("dialog"));
  const styled = [...dialog.querySelectorAll("link")].map((link) => new Promise((loaded, failed) => {
    Object.assign(link, { onload: loaded, onerror: failed });
  }));
  document.body.append(dialog);
  try {
    await Promise.all(styled);
  } catch (error) {
    dialog.remove();
    throw error;
  }
  new SchemaDialog(dialog, owner);
  return dialog;
}

async function request(url, options) {
  const response = await fetch(url, { redirect: "manual", ...options });
  if (!response.ok) throw new Error(`${url} was refused`, { cause: response.status || 401 });
  return response;
}

class SchemaDialog {
  #dialog;
  #owner;
  #parts;
  #code;
  #example;
  #builder;
  #timer;
  #undoable = [];
  #lastTypedIn;

  constructor(dialog, owner) {
    this.#dialog = dialog;
    this.#owner = owner;
    const parts = Object.fromEntries([...dialog.querySelectorAll("[data-part]")].map((el) => [el.dataset.part, el]));
    this.#parts = parts;
    this.#code = new JsonEditor(parts.code, () => this.#changeText(this.#code.text, this.#code));
    this.#example = new JsonEditor(parts.example, () => this.#showMistake(parts.exampleMistake, this.#example));
    this.#builder = new SchemaBuilder(parts.fields, parts.row, (text, typedIn) => this.#change(text, typedIn));

    parts.dialect.textContent = parts.dialect.dataset[owner.dialect];
    parts.views.onchange = () => this.#showView();
    parts.infer.onclick = () => this.#infer();
    parts.undo.onclick = () => this.#undo();
    parts.done.onclick = () => dialog.close();
    dialog.onclose = () => dialog.remove();
    // The page's shortcuts are not meant for here.
    dialog.onkeydown = (event) => event.stopPropagation();

    this.#code.text = owner.text;
    dialog.showModal();
    this.#check();
  }

  /** Take new text. Typing on in the same control is one step to undo. */
  #change(text, typedIn) {
    if (!typedIn || typedIn !== this.#lastTypedIn) this.#undoable.push(this.#owner.text);
    this.#lastTypedIn = typedIn;
    this.#publish(text);
  }

  /** Take text that did not come from the fields. They wait until the server has read it, so they never overwrite it. */
  #changeText(text, typedIn) {
    this.#parts.fields.inert = true;
    this.#change(text, typedIn);
  }

  #undo() {
    this.#parts.fields.inert = true;
    this.#lastTypedIn = null;
    if (this.#undoable.length === 1) this.#parts.done.focus();
    this.#publish(this.#undoable.pop());
  }

  #publish(text) {
    this.#owner.text = this.#code.text = text;
    this.#parts.undo.disabled = !this.#undoable.length;
    this.#parts.replaced.hidden = true;
    this.#checkAfter(TYPING_PAUSE_MS);
  }

  #checkAfter(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#dialog.open && this.#check(), delay);
  }

  async #check() {
    const { text } = this.#code;
    const { mistake, fault, notes = [], unanswered } = await this.#ask(this.#dialog.dataset.checkUrl, text);
    if (text !== this.#code.text) return;
    if (unanswered) this.#checkAfter(RETRY_MS);
    const parts = this.#parts;
    this.#showMistake(parts.mistake, this.#code, mistake ?? (fault && { message: fault }));
    parts.valid.hidden = Boolean(mistake || fault) || !text.trim();
    parts.notes.replaceChildren(...notes.map((note) => {
      const item = parts.note.content.firstElementChild.cloneNode(true);
      item.append(note);
      return item;
    }));
    parts.paused.hidden = !mistake;
    if (mistake) {
      parts.fields.inert = true;
    } else if (parts.fields.inert) {
      this.#builder.show(text, this.#owner.dialect);
      parts.fields.inert = false;
    }
  }

  async #infer() {
    const { mistake, schema } = await this.#ask(this.#dialog.dataset.inferUrl, this.#example.text);
    this.#showMistake(this.#parts.exampleMistake, this.#example, mistake);
    if (mistake) return;
    const hadSchema = this.#code.text.trim() !== "";
    this.#changeText(stringify(parseObject(schema)));
    this.#parts.replaced.hidden = !hadSchema;
    const fieldsView = this.#parts.views.querySelector("[value=fields]");
    fieldsView.click();
    fieldsView.focus();
  }

  async #ask(url, text) {
    const body = new URLSearchParams({ text, dialect: this.#owner.dialect });
    try {
      return await (await request(url, { method: "POST", headers: { "X-CSRFToken": csrfToken() }, body })).json();
    } catch {
      return { unanswered: true, mistake: { message: this.#dialog.dataset.unanswered } };
    }
  }

  #showMistake(button, editor, mistake) {
    button.hidden = !mistake;
    button.disabled = !mistake?.line;
    button.querySelector("span").textContent = mistake?.message ?? "";
    button.onclick = () => editor.jumpTo(mistake);
    editor.mark(mistake?.line);
  }

  #showView() {
    const { value } = this.#parts.views.querySelector(":checked");
    for (const view of this.#dialog.querySelectorAll("[data-view]")) view.hidden = view.dataset.view !== value;
  }
}
