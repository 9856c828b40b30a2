import { askForChip } from "./attachment-dialog.js";
import { indexOf, makeSortable } from "./attachment-order.js";
import { chipsIn, get, post, upload } from "./attachment-requests.js";
import { isFor, takeFiles } from "./attachment-sources.js";
import { showProblem } from "./toasts.js";

// Problems that sending the same file again may cure.
const PASSING_PROBLEMS = ["offline", "signedOut", "diskFull", "failed"];

const idOf = (chip) => chip.querySelector("input")?.value;

/** A prompt's attachments, in order. Dispatches `change` whenever `ids` changes. */
class AttachmentTray extends HTMLElement {
  #uploads = new Map();
  #announcedIds;
  #listening;

  connectedCallback() {
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    this.#announcedIds = this.ids.join();
    takeFiles(this, signal);
    makeSortable(this.#list, (chip) => this.#moved(chip), signal);
    this.closest("form").addEventListener("click", ({ target }) => {
      if (target.closest("[data-attach-url]")) this.#addUrl();
      if (target.closest("attachment-tray [data-remove]")) this.#removeByUser(target.closest("li"));
      if (target.closest("attachment-tray [data-options]")) this.#changeOptions(target.closest("li"));
    }, { signal });
    document.addEventListener("click", ({ target }) => {
      const id = target.closest("[data-attach-id]")?.dataset.attachId;
      if (id && isFor(this, target)) this.#addStored(id);
    }, { signal });
  }

  disconnectedCallback() {
    this.#listening.abort();
  }

  /** The finished attachments' ids. */
  get ids() {
    return this.#chips.map(idOf).filter(Boolean);
  }

  addFiles(files) {
    for (const file of [...files]) {
      if (!this.#hasRoom()) break;
      const chip = this.#newChip();
      for (const label of chip.querySelectorAll("[data-name]")) label.textContent = file.name;
      chip.querySelector("[data-retry]").addEventListener("click", () => this.#startUpload(chip, file));
      this.#list.append(chip);
      if (file.size > Number(this.dataset.maxBytes)) this.#fail(chip, { problem: "tooLarge" });
      else this.#startUpload(chip, file);
    }
    this.#list.scrollTop = this.#list.scrollHeight;
  }

  /** Waits for every upload. Resolves to false, and shows the chip, if one has failed. */
  async settled() {
    while (this.#uploads.size) await Promise.race([...this.#uploads.values()].map(({ ended }) => ended));
    const failed = this.#list.querySelector('[data-state="failed"]');
    failed?.scrollIntoView({ block: "nearest" });
    return !failed;
  }

  /** Take out these attachments, such as the ones that were just sent, and keep any others. */
  discard(ids) {
    for (const chip of this.#chips) if (ids.includes(idOf(chip))) chip.remove();
    this.#announceChange();
  }

  /** Replace all but the running uploads with these attachments, leaving out those that the server no longer has. */
  async restore(ids) {
    // Stand-ins hold the ids meanwhile, so a prompt that is sent or saved before the server answers keeps them.
    const standIns = [...new Set(ids)].map((value) => {
      const chip = this.#newChip();
      chip.append(Object.assign(document.createElement("input"), { type: "hidden", name: "attachments", value }));
      return chip;
    });
    for (const chip of this.#chips) if (!this.#uploads.has(chip)) chip.remove();
    this.#list.prepend(...standIns);
    this.#announceChange();
    if (!standIns.length) return;

    const { ok, text } = await post(this.dataset.chipsUrl, new URLSearchParams(ids.map((id) => ["attachments", id])));
    const found = ok ? chipsIn(text) : [];
    for (const standIn of standIns) {
      standIn.querySelector(".spinner").remove();
      if (ok) standIn.replaceWith(...found.filter((chip) => [idOf(chip), chip.dataset.copyOf].includes(idOf(standIn))));
    }
    this.#announceChange();
  }

  get #list() {
    return this.querySelector("ol");
  }

  get #chips() {
    return [...this.#list.children];
  }

  #newChip() {
    return this.querySelector("template[data-pending]").content.firstElementChild.cloneNode(true);
  }

  #hasRoom() {
    const hasRoom = this.#list.childElementCount < Number(this.dataset.maxCount);
    if (!hasRoom) showProblem(this.dataset.tooMany);
    return hasRoom;
  }

  async #addUrl() {
    const dialog = this.querySelector("template[data-url-dialog]").content.firstElementChild.cloneNode(true);
    const chip = this.#hasRoom() && await askForChip(dialog, this);
    if (!chip) return;
    this.#list.append(chip);
    chip.scrollIntoView({ block: "nearest" });
    this.#announceChange();
  }

  /** Attach a file that the server has already, such as an image that a model made. */
  #addStored(id) {
    if (!this.ids.includes(id) && this.#hasRoom()) this.restore([...this.ids, id]);
    this.closest("form").querySelector("textarea").focus();
  }

  async #changeOptions(chip) {
    const { text, problem } = await get(chip.querySelector("[data-options]").dataset.options);
    if (problem) return showProblem(this.dataset[problem]);
    if (document.querySelector("dialog:modal")) return; // The second click of a double click.
    const changed = await askForChip(chipsIn(text)[0], this);
    if (!changed) return;
    chip.replaceWith(changed);
    changed.querySelector("[data-options]").focus();
    this.#announceChange();
  }

  async #startUpload(chip, file) {
    const progress = chip.querySelector("progress");
    const cancelling = new AbortController();
    const { signal } = cancelling;
    const answered = upload(this.dataset.uploadUrl, file, { signal, onProgress: (done) => { progress.value = done; } });
    const cancelled = new Promise((resolve) => signal.addEventListener("abort", resolve));
    const ended = Promise.race([answered, cancelled]);
    chip.dataset.state = "uploading";
    chip.querySelector("[data-retry]").hidden = true;
    this.#uploads.set(chip, { ended, cancelling });

    const answer = await ended;
    this.#uploads.delete(chip);
    if (signal.aborted) return;
    if (answer.ok) this.#finish(chip, chipsIn(answer.text)[0]);
    else this.#fail(chip, answer);
  }

  /** The chip itself stays, since it may be in the middle of a drag. */
  #finish(chip, finished) {
    const focused = ["[data-move]", "[data-remove]"].find((button) => chip.querySelector(`${button}:focus`));
    chip.replaceChildren(...finished.childNodes);
    chip.dataset.state = "ready";
    if (focused) chip.querySelector(focused).focus();
    this.#announceChange();
  }

  #fail(chip, { problem, text }) {
    chip.dataset.state = "failed";
    chip.querySelector(".attachment-error").textContent = problem ? this.dataset[problem] : text;
    chip.querySelector("[data-retry]").hidden = !PASSING_PROBLEMS.includes(problem);
    chip.scrollIntoView({ block: "nearest" });
  }

  #removeByUser(chip) {
    const neighbour = chip.nextElementSibling ?? chip.previousElementSibling;
    (neighbour?.querySelector("[data-remove]") ?? this.closest("form").querySelector("[data-attach-files]")).focus();
    this.#uploads.get(chip)?.cancelling.abort();
    chip.remove();
    this.#announceChange();
  }

  #moved(chip) {
    this.querySelector("[data-announcement]").textContent = this.dataset.moved
      .replace("{position}", indexOf(chip) + 1)
      .replace("{count}", this.#list.childElementCount);
    this.#announceChange();
  }

  #announceChange() {
    const ids = this.ids.join();
    if (ids === this.#announcedIds) return;
    this.#announcedIds = ids;
    this.dispatchEvent(new Event("change", { bubbles: true }));
  }
}

customElements.define("attachment-tray", AttachmentTray);
