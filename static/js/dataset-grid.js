// A dataset's page: the buttons, the pointer, pasting and dropping.
import { say } from "./dataset-cells.js";
import { Cursor, report } from "./dataset-cursor.js";
import { drawCell, drawPage, drawState, rowNumber } from "./dataset-drawing.js";
import { listenForKeys } from "./dataset-keys.js";
import { Sheet } from "./dataset-sheet.js";

const root = document.getElementById("dataset");
const labels = root.dataset;
const [table, picker] = [root.querySelector("table"), root.querySelector("[type=file]")];
const sheet = new Sheet(labels, JSON.parse(document.getElementById("sheet").textContent));
const cursor = new Cursor(root, sheet);

function draw() {
  drawPage(root, sheet);
  drawState(root, sheet);
  cursor.follow();
}

sheet.addEventListener("page", draw);
sheet.addEventListener("state", () => drawState(root, sheet));
sheet.addEventListener("cell", ({ detail: change }) => {
  const y = sheet.rows.findIndex(({ id }) => id === change.row);
  const x = sheet.columns.findIndex(({ key }) => key === change.column);
  if (y >= 0 && x >= 0) drawCell(table.tBodies[0].rows[y].cells[x + 1], sheet, sheet.rows[y], sheet.columns[x]);
  if (!cursor.isEditing) cursor.rest();
  drawState(root, sheet);
});
draw();
listenForKeys(root, sheet, cursor);
cursor.box.focus({ preventScroll: true });
addEventListener("focus", () => sheet.refresh(() => !cursor.isEditing));
addEventListener("beforeunload", (event) => sheet.changes.size && event.preventDefault());

function confirmed(question, label) {
  const dialog = document.getElementById("confirmation");
  dialog.querySelector("p").textContent = question;
  dialog.querySelector("[value=confirmed]").textContent = label;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => { dialog.onclose = () => answer(Boolean(dialog.returnValue)); });
}

async function turnTo(page) {
  report(await sheet.ask("sheet", undefined, page));
  root.querySelector(".sheet").scrollTop = 0;
}

async function deleteRows() {
  const chosen = sheet.rows.filter((_, y) => table.tBodies[0].rows[y].matches(".chosen"));
  const rows = chosen.length ? chosen : [cursor.row];
  const row = rowNumber(sheet, sheet.rows.indexOf(rows[0]));
  const question = say(rows.length > 1 ? labels.rowsQuestion : labels.rowQuestion, { row, count: rows.length });
  const isFilled = rows.some((each) => sheet.columns.some((column) => sheet.valueAt(each, column)));
  if (!isFilled || await confirmed(question, labels.delete)) report(await sheet.ask("rows/delete", () => ({ rows })));
}

function editColumn(column) {
  const dialog = document.getElementById("column-dialog");
  const [form, name, problem, remove] = ["form", "input", ".errorlist", "[data-delete]"].map((part) => dialog.querySelector(part));
  const change = async (verb) => {
    const answer = await sheet.ask(`columns/${verb}`, { column: column?.key, name: name.value });
    problem.textContent = answer.problem ?? "";
    if (answer.problem) return;
    dialog.close();
    report(answer);
    cursor.moveTo(cursor.y, column ? cursor.x : Infinity);
  };
  [name.value, problem.textContent, remove.hidden] = [column?.name ?? "", "", !column];
  form.onsubmit = (event) => {
    event.preventDefault();
    change(column ? "rename" : "add");
  };
  remove.onclick = async () => await confirmed(say(labels.columnQuestion, { column: column.name }), labels.delete) && change("delete");
  dialog.showModal();
  name.select();
}

async function putFiles(files) {
  const { row, column: { key }, y } = cursor;
  const places = files.map((_, down) => cursor.placeOf(y + down));
  const answer = await sheet.ask("rows/reach", { row: row.id, count: files.length });
  const column = () => sheet.columns.find((each) => each.key === key);
  if (!answer.rows || !column()) return report(answer);
  const count = answer.rows.filter((each) => sheet.valueAt(each, column())).length;
  if (count && !await confirmed(say(labels.filesQuestion, { count }), labels.replace)) return;
  answer.rows.forEach((each, down) => sheet.set(each, column(), files[down], places[down]));
}

async function pasteBlock(text) {
  let answer = { replacing: 0 };
  const command = { row: cursor.row.id, column: cursor.column.key, text };
  do answer = await sheet.ask("paste", { ...command, replacing: answer.replacing });
  while (answer.question && await confirmed(answer.question, labels.replace));
  report(answer);
}

const actions = {
  addRow: () => cursor.travel(() => sheet.ask("rows/add", {}), () => [Infinity, 0]),
  addColumn: () => editColumn(),
  chooseFiles: () => picker.click(),
  clearCell: () => cursor.set(""),
  deleteRows,
  previousPage: () => turnTo(sheet.page - 1),
  nextPage: () => turnTo(sheet.page + 1),
};
root.addEventListener("click", ({ target }) => actions[target.closest("[data-act]")?.dataset.act]?.());
root.querySelector("[type=number]").addEventListener("change", ({ target }) => turnTo(target.value));

const pointAt = (cell) => cursor.moveTo(cell.parentElement.sectionRowIndex, cell.cellIndex - 1);
table.addEventListener("mousedown", (event) => event.target.closest("td") && event.preventDefault());
table.addEventListener("click", ({ target }) => {
  const cell = target.closest("td");
  if (target.matches("th button")) editColumn(sheet.columns[target.parentElement.cellIndex - 1]);
  if (!cell || target.closest("a") || cursor.isTravelling) return;
  const isAgain = cell === cursor.cell && document.activeElement === cursor.box;
  pointAt(cell);
  if (isAgain && typeof cursor.value === "string") cursor.edit();
});
table.addEventListener("change", ({ target }) => {
  for (const line of target.closest("thead") ? table.tBodies[0].rows : [target.closest("tr")]) {
    line.querySelector("input").checked = line.classList.toggle("chosen", target.checked);
  }
});

if (cursor.canEdit) {
  picker.addEventListener("change", () => {
    if (picker.files.length) putFiles([...picker.files]);
    picker.value = "";
  });
  cursor.box.addEventListener("paste", (event) => {
    if (cursor.isEditing || cursor.isTravelling) return;
    event.preventDefault();
    // Excel puts a picture of the cells beside their text.
    const [text, files] = [event.clipboardData.getData("text/plain"), [...event.clipboardData.files]];
    if (files.length && (!text || !event.clipboardData.types.includes("text/html"))) putFiles(files);
    else if (/[\t\r\n]/.test(text) || typeof cursor.value !== "string") pasteBlock(text);
    else if (text) cursor.set(text);
  });
  cursor.box.addEventListener("copy", (event) => {
    if (cursor.isEditing || !/[\t\n]/.test(cursor.box.value)) return;
    event.preventDefault();
    event.clipboardData.setData("text/plain", `"${cursor.box.value.replaceAll('"', '""')}"`);
  });

  const cellUnder = ({ target }) => (target === cursor.box ? cursor.cell : target.closest("td"));
  for (const name of ["dragover", "dragleave", "drop"]) {
    root.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      const cell = cellUnder(event);
      cell?.classList.toggle("drop-target", name === "dragover");
      if (name !== "drop" || !cell) return;
      pointAt(cell);
      putFiles([...event.dataTransfer.files]);
    });
  }
}
