// What the editor of a turn and the one for examples have in common. The browser keeps what is typed until it is saved.
import { readCopies, writeCopies } from "./draft-copies.js";

export class EditorForm {
  #place;

  /** `send(button)` posts the form. `close()` is called once the server has made the branch. */
  constructor(form, place, { send, close }) {
    [this.form, this.#place] = [form, place];
    form.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit(form.querySelector(".primary"));
    });
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (await this.#submit(() => send(event.submitter))) close();
    });
  }

  get kept() {
    const { ofTab, unsaved } = readCopies(this.#place);
    return ofTab ?? unsaved;
  }

  keep(copy) {
    writeCopies(this.#place, { ofTab: copy, unsaved: copy });
  }

  boxes(name) {
    return [...this.form.querySelectorAll(`textarea[name=${name}]`)];
  }

  texts(name) {
    return this.boxes(name).map(({ value }) => value);
  }

  showError(textContent) {
    this.form.querySelector("[data-errors]").replaceChildren(Object.assign(document.createElement("p"), { className: "errorlist", textContent }));
  }

  async #submit(send) {
    if (document.querySelector(".turn-editor[data-sending]")) return false;
    let isMade = false;
    const note = () => { isMade = true; };
    addEventListener("branch-made", note);
    this.form.querySelector("[data-errors]").replaceChildren();
    this.#setSending(true);
    try {
      await send();
    } finally {
      removeEventListener("branch-made", note);
      this.#setSending(false);
    }
    if (isMade) this.keep(null);
    return isMade;
  }

  #setSending(isSending) {
    this.form.toggleAttribute("data-sending", isSending);
    this.form.classList.toggle("htmx-request", isSending);
    // What was typed while the request is on its way would go with the editor.
    for (const box of this.form.querySelectorAll("textarea")) box.readOnly = isSending;
  }
}
