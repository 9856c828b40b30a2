// Takes teammates' settings into fields that were not touched here. Where both changed one, the user chooses.
import { baseOf, disputed, rebase, saveSoon } from "./drafts.js";
import { fill, forms, inTurn, prompt, typedValues } from "./workbench-form.js";

const list = document.getElementById("conflicts");
const noticeOf = (name) => list.querySelector(`[data-setting="${name}"]`);

export function mergeSettings(settings) {
  const typed = typedValues();
  for (const [name, setting] of Object.entries(settings)) {
    const { value, editor } = setting;
    if (!(name in typed)) continue;
    if (value === baseOf(name)) settle(name);
    else if (typed[name] === baseOf(name)) takeTheirs(name, value);
    else if (typed[name] === value || !editor) keepMine(name, value);
    else ask(name, setting);
  }
}

function settle(name) {
  if (!disputed.delete(name)) return;
  noticeOf(name)?.remove();
  saveSoon();
}

function takeTheirs(name, value) {
  fill({ [name]: value });
  keepMine(name, typedValues()[name]);
}

function keepMine(name, theirs) {
  rebase(name, theirs);
  settle(name);
}

function ask(name, { value, label, editor }) {
  disputed.add(name);
  const template = document.getElementById("conflict");
  const notice = noticeOf(name) ?? list.appendChild(template.content.firstElementChild.cloneNode(true));
  notice.dataset.setting = name;
  const line = notice.querySelector("[data-says]");
  line.textContent = line.dataset.says.replace(/\{(name|setting)\}/g, (_, word) => (word === "name" ? editor : label));
  notice.querySelector(".plain-text").textContent = inWords(name, value, template.dataset);
  notice.onclick = ({ target }) => {
    const choice = target.closest("[data-keeps]")?.dataset.keeps;
    if (!choice) return;
    inTurn(() => (choice === "mine" ? keepMine : takeTheirs)(name, value));
    prompt.focus();
  };
}

function inWords(name, value, { empty, on, off }) {
  const control = forms.map((form) => form.elements.namedItem(name)).find(Boolean);
  if (control.type === "checkbox") return value ? on : off;
  const choice = [...(control.options ?? (control instanceof RadioNodeList ? control : []))].find((each) => each.value === value);
  return (choice?.labels?.[0] ?? choice)?.textContent.trim() ?? (value || empty);
}
