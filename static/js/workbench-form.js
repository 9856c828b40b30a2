// The workbench's form stands in three places on the page. This reads and fills it as one. A reader has no composer.
import { csrfToken } from "./requests.js";

export const forms = ["instruction", "composer", "settings"].map((id) => document.getElementById(id)).filter(Boolean);
export const tray = document.querySelector("attachment-tray");
export const prompt = document.getElementById("id_prompt");

const controls = () => forms.flatMap((form) => [...form.elements]).filter(({ name, type }) => name && type !== "hidden");
const isTick = ({ type }) => type === "checkbox" || type === "radio";

/** What has been typed and chosen, by name. An unticked checkbox is "". */
export function typedValues() {
  const values = {};
  for (const control of controls()) {
    if (!isTick(control) || control.checked) values[control.name] = control.value;
    else values[control.name] ??= "";
  }
  return values;
}

/** All that a request needs, with where the page stands. */
export function postedValues() {
  return { ...typedValues(), attachments: tray.ids, ...position() };
}

export const position = () => Object.fromEntries([...document.querySelectorAll("#position input, #lane")].map(({ name, value }) => [name, value]));
export const isShared = () => document.getElementById("standing").hasAttribute("data-shared");

let queue = Promise.resolve();

/** Requests that write the draft or move the page go one at a time, so that an older one never lands last. */
export function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

export function showProblem(name) {
  const feedback = document.getElementById("feedback-prompt");
  const problem = Object.assign(document.createElement("p"), { className: "errorlist", textContent: feedback.dataset[name] });
  feedback.replaceChildren(problem);
}

export function fill(values) {
  for (const control of controls()) {
    const value = values[control.name];
    if (value === undefined || (isTick(control) ? control.checked === (control.value === value) : control.value === value)) continue;
    if (isTick(control)) control.checked = control.value === value;
    else control.value = value;
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
  }
}

/** Mark the controls that have an error beside them. Returns them in page order. */
export function markErrors() {
  return controls().filter((control) => {
    const isWrong = Boolean(document.querySelector(`#feedback-${control.name} .errorlist`));
    control.ariaInvalid = isWrong ? "true" : null;
    return isWrong;
  });
}

// An answer about the form holds only the messages that stand, so the earlier ones go as it arrives.
addEventListener("htmx:beforeSwap", ({ detail: { serverResponse } }) => {
  if (!serverResponse.includes('id="model-line"')) return;
  for (const messages of document.querySelectorAll("#instruction .feedback, #settings .feedback")) messages.replaceChildren();
});

/** Post without touching the page. If no answer comes, the status is 0. */
export function postForm(url, values) {
  const headers = { "X-CSRFToken": csrfToken(), "X-Background": "1" };
  return fetch(url, { method: "POST", redirect: "manual", headers, body: new URLSearchParams(values) }).catch(() => ({ status: 0 }));
}

/** Post through htmx. Resolves to the HTTP status, which is 0 if no answer came or the browser is sent elsewhere. */
export async function post(url, source, values, options) {
  let status = 0;
  const note = ({ detail: { xhr } }) => { status = xhr.getResponseHeader("HX-Redirect") ? 0 : xhr.status; };
  source.addEventListener("htmx:beforeOnLoad", note, { once: true });
  await htmx.ajax("POST", url, { source, values, ...options }).catch(() => {});
  source.removeEventListener("htmx:beforeOnLoad", note);
  return status;
}
