// Draws the sheet: its table, its pager, the state of saving, and the changes that wait for a decision.
import { element, fileChip, say } from "./dataset-cells.js";

const CHARACTERS_SHOWN = 500;
const copyOf = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

export const rowNumber = (sheet, index) => (sheet.page - 1) * sheet.pageRows + index + 1;

export function drawPage(root, sheet) {
  const canEdit = !("readOnly" in root.dataset);
  const chosen = new Set([...root.querySelectorAll("tr.chosen")].map((line) => Number(line.dataset.id)));
  const headings = sheet.columns.map(({ name }) => element("th", { scope: "col", title: name }, element(canEdit ? "button" : "div", { className: "one-line" }, name)));
  root.querySelector("thead").replaceChildren(element("tr", {}, element("th", {}, canEdit ? copyOf("all-rows") : ""), ...headings));
  root.querySelector("tbody").replaceChildren(...sheet.rows.map((row, index) => {
    const [number, checked] = [rowNumber(sheet, index), chosen.has(row.id)];
    const box = canEdit ? element("input", { type: "checkbox", tabIndex: -1, checked, ariaLabel: say(root.dataset.choose, { row: number }) }) : "";
    const cells = sheet.columns.map((column) => drawCell(element("td"), sheet, row, column));
    const line = element("tr", { className: checked ? "chosen" : "" }, element("th", { scope: "row" }, box, number), ...cells);
    line.dataset.id = row.id;
    return line;
  }));

  const range = { first: Math.min(rowNumber(sheet, 0), sheet.rowCount), last: rowNumber(sheet, sheet.rows.length - 1), count: sheet.rowCount };
  root.querySelector("[data-rows-shown]").textContent = say(root.dataset.range, range);
  Object.assign(root.querySelector("[type=number]"), { value: sheet.page, max: sheet.pages });
  root.querySelector("[data-act=previousPage]").disabled = sheet.page === 1;
  root.querySelector("[data-act=nextPage]").disabled = sheet.page === sheet.pages;
  for (const button of root.querySelectorAll("[data-needs-row]")) button.disabled = !sheet.rows.length;
  history.replaceState(null, "", sheet.page === 1 ? location.pathname : `?page=${sheet.page}`);
}

export function drawCell(cell, sheet, row, column) {
  const [value, change] = [sheet.valueAt(row, column), sheet.changeAt(row, column)];
  cell.dataset.state = !change ? "" : change.problem ? "problem" : "waiting";
  cell.replaceChildren(typeof value === "string" ? element("div", {}, value.slice(0, CHARACTERS_SHOWN)) : fileChip(fileIn(sheet, value)));
  return cell;
}

const fileIn = (sheet, value) => (value instanceof File ? value : sheet.files[value.file] ?? { name: "" });
export const textOf = (sheet, value) => (typeof value === "string" ? value : fileIn(sheet, value).name);

const notices = new Map();

export function drawState(root, sheet) {
  const status = root.querySelector(".save-state");
  if (!status) return;
  const undecided = [...sheet.changes.values()].filter((change) => change.problem);
  let state = undecided.length ? "undecided" : sheet.changes.size ? "saving" : "saved";
  if (sheet.failure !== undefined) state = [401, 403].includes(sheet.failure) ? "signedOut" : "retrying";
  if (status.dataset.state !== state) status.textContent = root.dataset[state];
  status.dataset.state = state;

  for (const [change, notice] of notices) {
    if (undecided.includes(change)) continue;
    notice.remove();
    notices.delete(change);
  }
  for (const change of undecided) {
    if (!notices.has(change)) notices.set(change, root.querySelector(".dataset-problems").appendChild(copyOf("cell-problem")));
    const part = (selector) => notices.get(change).querySelector(selector);
    part("[data-place]").textContent = change.place;
    part("[data-problem]").textContent = change.problem;
    part("[data-mine] textarea").value = textOf(sheet, change.value);
    part("[data-theirs] textarea").value = textOf(sheet, change.now ?? "");
    part("[data-theirs]").hidden = part("[data-keep]").hidden = !change.isConflict;
    part("[data-keep]").onclick = () => sheet.keep(change);
    part("[data-discard]").onclick = () => sheet.discard(change);
  }
}
