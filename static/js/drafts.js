// The server keeps the draft. Until it has the latest, the browser keeps a copy, for a reload or an expired sign-in.
import { fill, forms, markErrors, post, postedValues, tray, typedValues } from "./workbench-form.js";

const SAVE_AFTER_MS = 400;
const TRY_AGAIN_MS = 5000;
const { draftUrl, user } = forms[1].dataset;
const saver = document.getElementById("draft-saver");
const storageKey = () => `draft:${user}:${location.pathname}`;

let edits = 0;
let savedEdits = 0;
let timer;
let queue = Promise.resolve();

/** Requests that write the draft go one at a time, so that an older one never lands last. */
export function inTurn(work) {
  const done = queue.then(work);
  queue = done.catch(() => {});
  return done;
}

/** Send the draft by some request, which resolves to whether the server took it. */
export async function handOver(send) {
  const [key, sentEdits] = [storageKey(), edits];
  keepLocally();
  if (!(await send())) return false;
  savedEdits = sentEdits;
  withStorage((storage) => storage.removeItem(key));
  return true;
}

function noteEdit() {
  edits += 1;
  saveSoon(SAVE_AFTER_MS);
}

function saveSoon(delay) {
  clearTimeout(timer);
  timer = setTimeout(() => inTurn(async () => {
    const saved = await handOver(async () => (await post(draftUrl, saver, postedValues(), { swap: "none" })) === 200);
    if (saved) markErrors();
    else saveSoon(TRY_AGAIN_MS);
  }), delay);
}

function keepLocally() {
  if (edits === savedEdits) return;
  withStorage((storage) => storage.setItem(storageKey(), JSON.stringify({ values: typedValues(), attachments: tray.ids })));
}

// Storage may be full or forbidden. The server's copy does not depend on it.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

for (const form of forms) {
  for (const type of ["input", "change"]) {
    form.addEventListener(type, ({ target }) => { if (!target.closest("dialog")) noteEdit(); });
  }
}
addEventListener("pagehide", keepLocally);
addEventListener("visibilitychange", keepLocally);

const kept = withStorage((storage) => JSON.parse(storage.getItem(storageKey())));
if (kept) {
  inTurn(async () => {
    fill(kept.values);
    if (String(kept.attachments) !== String(tray.ids)) await tray.restore(kept.attachments);
    noteEdit();
  });
}
markErrors();
