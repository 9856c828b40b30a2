// Keeps every running reply on the page up to date: a snapshot first, then numbered patches.
import { applyOps, applySnapshot } from "./reply-patches.js";
import { socket } from "./socket.js";
import { showRequestProblem } from "./toasts.js";

const SAY_OFFLINE_AFTER_MS = 3000;
const [turns, offline, announcer] = ["turns", "offline", "announcer"].map((id) => document.getElementById(id) ?? document.createElement("div"));
// For each run: its element, and the number of the last patch applied, which is null until a snapshot has come.
const watched = new Map();
let offlineTimer;

const replyOf = (run) => document.getElementById(`r${run}`);
export const runningReplies = () => [...document.querySelectorAll(":is(#turns, [data-watched]) .turn > [data-status=running]")];

function watch(run) {
  watched.set(run, { reply: replyOf(run), number: null });
  socket.send({ watch: run });
}

export function watchWhatIsRunning() {
  for (const run of watched.keys()) {
    if (replyOf(run)?.dataset.status === "running") continue;
    watched.delete(run);
    socket.send({ leave: run });
  }
  for (const reply of runningReplies()) {
    const run = Number(reply.dataset.run);
    if (watched.get(run)?.reply === reply) continue;
    watch(run);
    announcer.textContent = announcer.dataset.started;
  }
  dispatchEvent(new Event("replies-changed"));
}

function receive({ run, number, html, ops, gone }) {
  const state = watched.get(run);
  if (gone) {
    state.reply.closest(".turn").remove();
    showRequestProblem(404);
    return watchWhatIsRunning();
  }
  if (html) applySnapshot(state.reply, html);
  else if (state.number === null || number <= state.number) return;
  else if (number > state.number + 1) return watch(run);
  else applyOps(ops);

  Object.assign(state, { reply: replyOf(run), number });
  if (html || ops.some(([kind]) => kind === "morph")) window.htmx?.process(state.reply);
  if (state.reply.dataset.status !== "running") finish(state.reply);
}

function finish(reply) {
  announcer.textContent = reply.querySelector("[data-outcome]").textContent;
  watchWhatIsRunning();
}

socket.addEventListener("push", ({ detail: push }) => {
  if (push.behind) [...watched.keys()].forEach(watch);
  if (watched.has(push.ended)) watch(push.ended);
  if (watched.has(push.run)) receive(push);
  if (!push.run) dispatchEvent(new CustomEvent("push", { detail: push }));
});
socket.addEventListener("open", () => {
  clearTimeout(offlineTimer);
  offlineTimer = undefined;
  offline.hidden = true;
  [...watched.keys()].forEach(watch);
});
socket.addEventListener("lost", () => {
  offlineTimer ??= setTimeout(() => {
    offlineTimer = undefined;
    offline.hidden = watched.size === 0;
  }, SAY_OFFLINE_AFTER_MS);
});
turns.addEventListener("htmx:afterSwap", watchWhatIsRunning);
watchWhatIsRunning();
