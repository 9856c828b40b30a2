// The form for the results of a reply's calls. The browser keeps what is typed, for each conversation's latest form.
import { chipsIn, upload } from "./attachment-requests.js";
import { sendResults } from "./composer.js";
import { readCopies, writeCopies } from "./draft-copies.js";

const ANY_ID = "00000000-0000-0000-0000-000000000000";

export class ResultsForm {
  #form;
  #uploads = new Set();
  #place;

  constructor(form) {
    this.#form = form;
    this.#place = `${location.pathname}results${form.closest("[data-lane]")?.dataset.lane ?? ""}`;
    this.#restore();
    form.addEventListener("input", () => this.#keep());
    form.addEventListener("change", ({ target }) => {
      if (target.type !== "file") return;
      this.#addFiles(target.closest("fieldset"), target.files);
      target.value = "";
    });
    form.addEventListener("paste", (event) => this.#takeFiles(event, event.clipboardData));
    form.addEventListener("click", ({ target }) => {
      if (!target.closest("[data-remove]")) return;
      target.closest("fieldset").querySelector("[type=file]").focus();
      target.closest(".attachment-chip").remove();
      this.#keep();
    });
    form.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#send();
    });
  }

  get #typed() {
    return Object.fromEntries(new FormData(this.#form));
  }

  get #images() {
    return [...this.#form.querySelectorAll(".attachment-chip")].map(({ dataset }) => ({ ...dataset }));
  }

  #keep() {
    const copy = { action: this.#form.action, typed: this.#typed, images: this.#images };
    writeCopies(this.#place, { ofTab: copy, unsaved: copy });
  }

  #restore() {
    const copy = Object.values(readCopies(this.#place)).find((each) => each?.action === this.#form.action);
    if (!copy) return;
    for (const control of this.#form.querySelectorAll("[name]")) {
      if (control.type === "radio" || control.type === "checkbox") control.checked = copy.typed[control.name] === control.value;
      else control.value = copy.typed[control.name] ?? "";
    }
    for (const image of copy.images) this.#showImage(image);
  }

  #takeFiles(event, { files, types }) {
    const call = event.target.closest("fieldset");
    if (!call || !files.length) return;
    // The page would attach them to the prompt. Text comes first: spreadsheets copy a picture beside it.
    event.stopPropagation();
    if (types.includes("text/plain")) return;
    event.preventDefault();
    this.#addFiles(call, files);
  }

  #addFiles(call, files) {
    for (const file of files) {
      const done = this.#upload(call.dataset.prefix, file).finally(() => this.#uploads.delete(done));
      this.#uploads.add(done);
    }
  }

  async #upload(prefix, file) {
    const feedback = this.#form.querySelector(`#errors-${prefix}-images`);
    feedback.replaceChildren(Object.assign(document.createElement("span"), { className: "spinner" }));
    const { ok, text } = await upload(this.#form.dataset.uploadUrl, file, { signal: new AbortController().signal });
    feedback.querySelector(".spinner")?.remove();
    if (ok) {
      this.#showImage({ prefix, id: chipsIn(text)[0].querySelector("[name=attachments]").value, name: file.name });
      this.#keep();
    } else {
      feedback.append(Object.assign(document.createElement("p"), { className: "errorlist", textContent: text ?? this.#form.dataset.uploadFailed }));
    }
    return ok;
  }

  #showImage(image) {
    const chip = this.#form.querySelector("template").content.firstElementChild.cloneNode(true);
    Object.assign(chip.dataset, image);
    chip.querySelector("img").src = this.#form.dataset.thumbnailUrl.replace(ANY_ID, image.id);
    chip.querySelector(".attachment-name").textContent = image.name;
    this.#form.querySelector(`[data-prefix="${image.prefix}"] [data-images]`).append(chip);
  }

  async #send() {
    if (!(await Promise.all(this.#uploads)).every(Boolean)) return;
    const values = this.#typed;
    for (const { prefix, id } of this.#images) (values[`${prefix}-images`] ??= []).push(id);
    for (const feedback of this.#form.querySelectorAll(".feedback")) feedback.replaceChildren();
    this.#form.classList.add("htmx-request");
    await sendResults(this.#form, values);
    this.#form.classList.remove("htmx-request");
    this.#markErrors();
  }

  #markErrors() {
    for (const control of this.#form.querySelectorAll("input, textarea")) {
      const feedback = this.#form.querySelector(`#errors-${control.dataset.forName ?? control.name}`);
      control.ariaInvalid = feedback?.firstElementChild ? "true" : null;
      if (feedback) control.setAttribute("aria-describedby", feedback.id);
    }
    this.#form.querySelector("[aria-invalid]")?.focus();
  }
}
