// The dialog that adds a row to a dataset.
import { element, fileChip, say, send } from "./dataset-cells.js";
import { loadDialog } from "./fetched-dialog.js";
import { showNews } from "./toasts.js";

export async function open(button) {
  const dialog = await loadDialog(button.dataset.url);
  if (!dialog) return;
  const form = dialog.querySelector("form");
  const { dataset: choice, title, add } = form.elements;
  const { values, files, datasets } = JSON.parse(dialog.querySelector("script").textContent);
  const entries = values.map(([name, value]) => entryFor(dialog, name, value, files));

  const offerColumns = () => {
    const { columns = [], matches = [] } = datasets[choice.value] ?? {};
    dialog.querySelector("[data-naming]").hidden = Boolean(choice.value);
    entries.forEach(({ name, select }, index) => {
      const added = columns.includes(name) ? [] : [new Option(say(dialog.dataset.newColumn, { column: name }), name)];
      select.replaceChildren(...columns.map((column) => new Option(column, column)), ...added, new Option(dialog.dataset.leaveOut, ""));
      select.value = columns[matches[index]] ?? name;
    });
  };
  choice.addEventListener("change", offerColumns);
  offerColumns();
  if (!choice.value) title.focus();

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const cells = entries.filter(({ select }) => select.value).map(({ select, value }) => ({ column: select.value, value }));
    add.disabled = true;
    const answer = await send(form.action, { dataset: choice.value, name: title.value, cells });
    add.disabled = false;
    if (answer.url) {
      dialog.close();
      showNews(answer.told, answer.name, answer.url);
    } else {
      const { offline, gone, failed } = document.getElementById("toasts").dataset;
      form.querySelector(".errorlist").textContent = answer.problem ?? { 0: offline, 404: gone }[answer.failure] ?? failed;
    }
  });
}

function entryFor(dialog, name, value, files) {
  const field = dialog.querySelector("template").content.firstElementChild.cloneNode(true);
  const entry = { name, value, select: field.querySelector("select") };
  const box = field.querySelector("textarea");
  field.querySelector(".label").textContent = box.ariaLabel = name;
  entry.select.ariaLabel = say(dialog.dataset.columnFor, { column: name });
  if (value.file) box.replaceWith(element("div", {}, fileChip(files[value.file])));
  else box.value = value;
  // A textarea changes CRLF to LF, so its value is only taken once it has been edited.
  box.addEventListener("input", () => { entry.value = box.value; });
  dialog.querySelector("[data-values]").append(field);
  return entry;
}
