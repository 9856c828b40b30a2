// The forms of the comments' sheet. What is typed is kept in the tab until the server has accepted it.
import { post } from "./attachment-requests.js";
import { showProblem } from "./toasts.js";

const keyOf = (form) => `comment:${form.closest("#comments").dataset.user}:${form.id}`;
const sending = new WeakSet();

export function holdsTyping(node) {
  return [...node.querySelectorAll?.("textarea") ?? []].some((field) => field.value !== field.defaultValue);
}

export function restoreTyping(sheet) {
  for (const form of sheet.querySelectorAll(".comment-form")) {
    const typed = sessionStorage.getItem(keyOf(form));
    if (!typed || holdsTyping(form)) continue;
    form.elements.text.value = typed;
    form.hidden = false;
    form.closest("details")?.toggleAttribute("open", true);
  }
}

function keepTyping(form) {
  if (holdsTyping(form)) sessionStorage.setItem(keyOf(form), form.elements.text.value);
  else sessionStorage.removeItem(keyOf(form));
}

function finish(form) {
  form.reset();
  keepTyping(form);
  form.querySelector(".errorlist").textContent = "";
  const editButton = document.querySelector(`[data-edits="${form.id}"]`);
  form.hidden = Boolean(editButton);
  (editButton ?? form.elements.text).focus();
}

async function send(form) {
  if (sending.has(form)) return;
  sending.add(form);
  const { text: field } = form.elements;
  const sheet = form.closest("#comments");
  field?.toggleAttribute("readonly", true);
  const { ok, text, problem } = await post(form.action, new URLSearchParams(new FormData(form)));
  field?.toggleAttribute("readonly", false);
  sending.delete(form);
  if (!ok) {
    const message = text ?? sheet.dataset[problem] ?? sheet.dataset.failed;
    if (field) form.querySelector(".errorlist").textContent = message;
    else showProblem(message);
    return;
  }
  if (field) finish(form);
  if ("resolves" in form.dataset) {
    form.closest("details").open = false;
    form.closest("details").querySelector("summary").focus();
  }
  dispatchEvent(new Event("comment-saved"));
}

addEventListener("submit", (event) => {
  if (event.defaultPrevented || !event.target.closest("#comments")) return;
  event.preventDefault();
  send(event.target);
});
addEventListener("input", ({ target }) => {
  if (target.closest(".comment-form")) keepTyping(target.form);
});
addEventListener("click", ({ target }) => {
  const form = document.getElementById(target.closest("[data-edits]")?.dataset.edits);
  if (!form) return;
  if (!form.hidden) return finish(form);
  form.hidden = false;
  form.elements.text.focus();
});
// Before the page's own shortcut, which would run the prompt.
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || !event.target.closest("#comments")) return;
  event.preventDefault();
  event.stopPropagation();
  event.target.form?.requestSubmit();
}, { capture: true });
