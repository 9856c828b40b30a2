// Saves the form as it is typed, and brings back what the server does not have.
import { readCopies, writeCopies } from "./draft-copies.js";
import { showRequestProblem } from "./toasts.js";
import { fill, forms, inTurn, isShared, markErrors, position, post, postedValues, showProblem, tray, typedValues } from "./workbench-form.js";

const SAVE_AFTER_MS = 400;
const TRY_AGAIN_MS = 5000;
const saver = document.getElementById("draft-saver");

const current = () => ({ ...typedValues(), attachments: tray.ids.join(" ") });
const pick = (values, names) => Object.fromEntries([...names].map((name) => [name, values[name]]));
const changedNames = (values) => Object.keys(values).filter((name) => values[name] !== saved[name]);

let saved = current();
let editedHere = new Set();
let hasUnsavedCopy = false;
let sent = null;
let timer;

/** Settings that someone else changed too. They are not saved until the user has chosen. */
export const disputed = new Set();
export const baseOf = (name) => saved[name];
export const rebase = (name, value) => { saved[name] = value; };
const isPersonal = (name) => /^(prompt$|attachments$|webhook_)/.test(name);

/** Send the draft by some request, which resolves to its HTTP status. Resolves to whether the server took it. */
export async function handOver(send, { sendsPrompt = false, skipsDisputed = false } = {}) {
  const [path, values] = [location.pathname, current()];
  const { conversation, tip } = postedValues();
  if (sendsPrompt) sent = { conversation, tip, prompt: values.prompt };
  keepCopies();
  const agreed = changedNames(values).filter((name) => !disputed.has(name));
  const status = await send(editsOf(skipsDisputed ? agreed : [...agreed, ...disputed]));
  if (status === 404) keepForNewConversation();
  if (status !== 200) return false;
  saved = { ...values, ...(sendsPrompt && { prompt: "", attachments: "" }), ...(skipsDisputed && pick(saved, disputed)) };
  sent = null;
  if (sendsPrompt) editedHere = new Set();
  writeCopies(path, { ofTab: sendsPrompt ? null : undefined, unsaved: hasUnsavedCopy ? null : undefined });
  hasUnsavedCopy = false;
  return true;
}

function editsOf(changed) {
  return isShared() ? { changed, bases: JSON.stringify(pick(saved, changed.filter((name) => !isPersonal(name)))) } : { changed };
}

export function saveSoon(delay = SAVE_AFTER_MS) {
  clearTimeout(timer);
  timer = setTimeout(() => inTurn(() => saveNow()), delay);
}

/** Call it in turn. Resolves to whether the server took the draft. */
export async function saveNow({ isQuiet = true } = {}) {
  clearTimeout(timer);
  let status;
  const save = async (edits) => (status = await post(forms[1].dataset.draftUrl, saver, { ...postedValues(), ...edits }, { swap: "none" }));
  if (await handOver(save, { skipsDisputed: true })) {
    markErrors();
    dispatchEvent(new Event("draft-saved"));
    return true;
  }
  if (!isQuiet) showRequestProblem(status);
  saveSoon(TRY_AGAIN_MS);
  return false;
}

/** These fields now hold another lane's settings, as the server has them. */
export function adopt(names) {
  Object.assign(saved, pick(current(), names.filter((name) => name in saved)));
  for (const name of names) editedHere.delete(name);
  keepCopies();
  saveSoon(0);
}

function keepCopies() {
  const values = current();
  const changed = changedNames(values);
  editedHere = new Set([...editedHere, ...changed]);
  const copyOf = (names) => ({ edits: pick(values, names), bases: pick(saved, changed), sent, lane: position().lane });
  const unsaved = changed.length ? copyOf(changed) : hasUnsavedCopy ? null : undefined;
  writeCopies(location.pathname, { ofTab: editedHere.size || sent ? copyOf(editedHere) : null, unsaved });
  hasUnsavedCopy = changed.length > 0;
}

function keepForNewConversation() {
  writeCopies("/", { ofTab: { edits: current(), bases: {}, sent: null } });
  showProblem("deleted");
}

/** Whether a Run whose answer this tab never saw was accepted all the same. */
function wasAccepted({ conversation, tip, prompt }) {
  if (!tip) return Boolean(document.querySelector(`#conversation-list [href*="${conversation}"]`));
  const lastPrompt = [...document.querySelectorAll(".prompt")].at(-1)?.querySelector("[data-prompt]");
  return tip !== postedValues().tip && (lastPrompt?.closest(".turn").dataset.template ?? lastPrompt?.textContent ?? "") === prompt;
}

async function restore({ ofTab, unsaved }) {
  const edits = {};
  for (const copy of [unsaved, ofTab].filter(Boolean)) {
    if (copy.sent && wasAccepted(copy.sent)) {
      if (copy.edits.prompt !== copy.sent.prompt && copy.edits.prompt) copy.edits = pick(copy.edits, ["prompt"]);
      else copy.edits = {};
    }
    for (const [name, value] of Object.entries(copy.edits)) {
      if (copy.lane !== position().lane && name !== "prompt" && name !== "attachments") continue;
      if (isShared() && !isPersonal(name)) {
        // An edit that was saved gives way to the team's since. One that was not is judged against its base.
        if (name in copy.bases) [edits[name], saved[name]] = [value, copy.bases[name]];
        continue;
      }
      const isNewest = copy.bases[name] === saved[name];
      if (isNewest || copy === ofTab) edits[name] = value;
      // The tab shows its own text, but does not save it over what was saved elsewhere since.
      if (!isNewest && copy === ofTab) saved[name] = value;
    }
  }
  editedHere = new Set(Object.keys(edits));
  hasUnsavedCopy = Boolean(unsaved);
  fill(edits);
  const { attachments } = edits;
  if (attachments !== undefined && attachments !== current().attachments) await tray.restore(attachments.split(" ").filter(Boolean));
  keepCopies();
}

for (const form of forms) {
  for (const type of ["input", "change"]) {
    form.addEventListener(type, ({ target }) => { if (!target.closest("dialog")) saveSoon(); });
  }
}
addEventListener("pagehide", keepCopies);
addEventListener("visibilitychange", keepCopies);
inTurn(() => restore(readCopies(location.pathname)));
markErrors();
