// The line above the prompt: a way to each variable's field, and the offer to make one of a {{name}} that is none.
import "./variable-fields.js";
import { setDrawer } from "./drawers.js";
import { namesIn, placeOf } from "./variable-names.js";
import { forms, prompt } from "./workbench-form.js";

const bar = document.getElementById("variable-bar");
const fields = document.querySelector("variable-fields");
const declined = new Set();
const MOST_NAMED = 3;
let shown;

function offeredNames(declared) {
  const earlier = [...document.querySelectorAll("[data-template]")].map(({ dataset }) => dataset.template);
  const names = new Set([forms[0].elements.system_instruction.value, ...earlier, prompt.value].flatMap(namesIn));
  return [...names].filter((name) => !declared.has(name) && !declined.has(name));
}

function reveal(name) {
  fields.closest("details").open = true;
  setDrawer(fields.closest(".drawer"), true);
  fields.focusOn(name);
}

function button(textContent, onclick, className = "") {
  return Object.assign(document.createElement("button"), { type: "button", className: `button quiet ${className}`, textContent, onclick });
}

const inBrief = (names) => names.slice(0, MOST_NAMED).map(placeOf).join(" ") + (names.length > MOST_NAMED ? ` +${names.length - MOST_NAMED}` : "");

function offer(names) {
  const accept = () => {
    fields.declare(names);
    reveal(names[0]);
  };
  const decline = () => {
    for (const name of names) declined.add(name);
    show();
    prompt.focus();
  };
  const words = names.length > 1 ? bar.dataset.offerMany : bar.dataset.offerOne;
  return [button(words.replace("{names}", inBrief(names)), accept, "offer"), button(bar.dataset.decline, decline)];
}

function show() {
  const { values } = fields;
  const [declared, offered] = [[...values.keys()], offeredNames(values)];
  const empty = declared.filter((name) => !values.get(name));
  const state = JSON.stringify([declared, empty, offered]);
  if (state === shown) return;
  shown = state;
  bar.replaceChildren();
  if (declared.length) bar.append(button(bar.dataset.declared.replace("{names}", inBrief(declared)), () => reveal(declared[0])));
  if (empty.length) bar.append(button(bar.dataset.empty.replace("{names}", inBrief(empty)), () => reveal(empty[0]), "warn"));
  if (offered.length) bar.append(...offer(offered));
}

for (const type of ["input", "htmx:afterSettle", "replies-changed"]) addEventListener(type, show);
show();
