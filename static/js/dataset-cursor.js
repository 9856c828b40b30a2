// The current cell. One textarea lies over it and keeps the focus, so that an input method gets the very first key.
import { say } from "./dataset-cells.js";
import { rowNumber, textOf } from "./dataset-drawing.js";
import { showProblem, showRequestProblem } from "./toasts.js";

const TALLEST_PX = 320;
const clamp = (value, count) => Math.max(0, Math.min(value, count - 1));

export function report(answer) {
  if (answer.problem) showProblem(answer.problem);
  else if (answer.failure !== undefined) showRequestProblem(answer.failure);
}

export class Cursor {
  y = 0;
  x = 0;
  /** The row and column themselves, which keep their identity when others come and go. */
  row;
  column;
  #before;
  #isTravelling = false;

  constructor(root, sheet) {
    Object.assign(this, { root, sheet, box: root.querySelector(".cell-editor"), canEdit: !("readOnly" in root.dataset) });
    this.box.addEventListener("input", () => this.#typed());
    this.box.addEventListener("focus", () => this.isEditing || this.box.select());
    this.box.addEventListener("blur", () => document.hasFocus() && this.rest());
    new ResizeObserver(() => this.#cover()).observe(root.querySelector("table"));
  }

  get isEditing() { return this.box.classList.contains("editing"); }
  get isTravelling() { return this.#isTravelling; }
  get cell() { return this.root.querySelector("tbody").rows[this.y]?.cells[this.x + 1]; }
  get value() { return this.sheet.valueAt(this.row, this.column); }

  placeOf(y) {
    return say(this.root.dataset.place, { row: rowNumber(this.sheet, y), column: this.column.name });
  }

  set(value) {
    if (this.canEdit && this.row) this.sheet.set(this.row, this.column, value, this.placeOf(this.y));
  }

  moveTo(y, x) {
    this.#point(y, x);
    this.rest();
    this.cell?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.box.focus({ preventScroll: true });
  }

  /** Find the same cell again after the page was drawn. */
  follow() {
    const shown = this.row?.cells[this.x];
    const y = this.sheet.rows.findIndex(({ id }) => id === this.row?.id);
    const x = this.sheet.columns.findIndex(({ key }) => key === this.column?.key);
    this.#point(y < 0 ? this.y : y, x < 0 ? this.x : x);
    const isOutdated = y < 0 || x < 0 || (this.value !== shown && !this.sheet.changeAt(this.row, this.column));
    if (isOutdated || !this.isEditing) this.rest();
  }

  /** Go to a cell that the server has to supply. What is typed meanwhile goes into it. */
  async travel(request, destination) {
    if (this.#isTravelling) return;
    this.rest();
    this.#isTravelling = true;
    Object.assign(this.box, { value: "", readOnly: !this.canEdit }).focus({ preventScroll: true });
    const answer = await request();
    report(answer);
    if (answer.sheet) this.moveTo(...destination());
    this.#isTravelling = false;
    this.onArrival(Boolean(answer.sheet));
  }

  type(text) {
    if (typeof this.value !== "string") return this.rest();
    if (this.box.value !== text) this.box.value = text; // Setting it would end a composition.
    this.#typed();
  }

  edit() {
    if (typeof this.value !== "string") return this.cell.querySelector("a")?.click();
    this.#begin();
    this.box.setSelectionRange(this.box.value.length, this.box.value.length);
  }

  cancel() {
    if (this.value !== this.#before && typeof this.#before === "string") this.set(this.#before);
    this.rest();
  }

  /** Not editing: the text is selected, so typing replaces it and copying copies it. */
  rest() {
    this.box.classList.remove("editing");
    if (this.#isTravelling) return this.#cover();
    this.box.hidden = !this.row;
    if (!this.row) return;
    this.box.value = textOf(this.sheet, this.value);
    // A slip of the finger must not throw a file away.
    this.box.readOnly = !this.canEdit || typeof this.value !== "string";
    this.box.ariaLabel = this.placeOf(this.y);
    if (document.activeElement === this.box) this.box.select();
    this.#cover();
  }

  #point(y, x) {
    [this.y, this.x] = [clamp(y, this.sheet.rows.length), clamp(x, this.sheet.columns.length)];
    [this.row, this.column] = [this.sheet.rows[this.y], this.sheet.columns[this.x]];
  }

  #begin() {
    if (!this.isEditing) this.#before = this.value;
    this.box.classList.add("editing");
    this.box.ariaLabel = this.placeOf(this.y);
    this.#cover();
  }

  #typed() {
    if (this.#isTravelling) return;
    this.#begin();
    this.set(this.box.value);
  }

  #cover() {
    const { cell, box } = this;
    if (!cell) return;
    Object.assign(box.style, { top: `${cell.offsetTop}px`, left: `${cell.offsetLeft}px`, width: `${cell.offsetWidth}px`, height: `${cell.offsetHeight}px` });
    if (this.isEditing) box.style.height = `${Math.max(cell.offsetHeight, Math.min(box.scrollHeight + 4, TALLEST_PX))}px`;
  }
}
