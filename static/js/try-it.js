// A visitor's composer. Each request answers with how the thread stands, and they go one at a time.
import { runningReplies, watchWhatIsRunning } from "./live-replies.js";
import { followEnd } from "./scrolling.js";
import { socket } from "./socket.js";

const [form, turns, notice, length, sendButton, stopButton, startOverButton] = ["try", "turns", "notice", "length", "send", "stop", "start-over"].map((id) => document.getElementById(id));
const { prompt, after } = form.elements;
const DRAFT = `draft ${location.pathname}`;
let queue = Promise.resolve();
let isSending = false;
let isRunning = false;
// Until the visitor acts again, a refresh must not take away the reason why their prompt was not sent.
let isRefused = false;

async function ask(path, options) {
  const response = await fetch(path, { redirect: "manual", ...options });
  if (response.status === 404 || response.type === "opaqueredirect") return { notice: notice.dataset.gone };
  if (!response.ok && response.status !== 422) return { notice: notice.dataset.failed };
  return response.json();
}

/** Resolves to whether the server did it. */
function inTurn(request) {
  return (queue = queue.then(request).catch(() => ({ notice: notice.dataset.offline })).then(show));
}

function show(state) {
  const isDone = "after" in state;
  if (!(isDone && isRefused) && notice.textContent !== state.notice) notice.textContent = state.notice;
  if (isDone) after.value = state.after;
  if ("turns" in state) {
    turns.innerHTML = state.turns;
    watchWhatIsRunning();
  }
  return isDone;
}

function command(name) {
  isRefused = false;
  return inTurn(() => ask(`try/${name}`, { method: "POST", body: new URLSearchParams(new FormData(form)) }));
}

const refresh = () => inTurn(() => ask(`try/state?after=${after.value}`));

async function send() {
  if (isSending) return;
  isSending = true;
  const sent = prompt.value;
  const isAccepted = await command("send");
  isSending = false;
  isRefused = !isAccepted;
  if (!isAccepted) return;
  // Whatever was typed while the request was on its way stays.
  if (prompt.value.startsWith(sent)) prompt.value = prompt.value.slice(sent.length);
  keepDraft();
  followEnd();
}

function keepDraft() {
  const count = [...prompt.value].length;
  length.textContent = `${count} / ${length.dataset.limit}`;
  length.className = `small grow ${count > Number(length.dataset.limit) ? "bad" : "muted"}`;
  sessionStorage.setItem(DRAFT, prompt.value);
}

function showButtons() {
  const wasRunning = isRunning;
  isRunning = runningReplies().length > 0;
  if (!isRunning && document.activeElement === stopButton) sendButton.focus();
  stopButton.hidden = !isRunning;
  sendButton.ariaDisabled = String(isRunning);
  if (!wasRunning || isRunning) return;
  isRefused = false;
  refresh();
}

form.addEventListener("submit", (event) => event.preventDefault());
// The second click of a double click may come after a quick reply has ended.
sendButton.addEventListener("click", (event) => { if (event.detail < 2) send(); });
stopButton.addEventListener("click", () => command("stop"));
startOverButton.addEventListener("click", () => command("start-over"));
prompt.addEventListener("input", keepDraft);
prompt.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  send();
});
addEventListener("replies-changed", showButtons);
addEventListener("push", ({ detail }) => { if (detail.visit) refresh(); });
socket.addEventListener("open", refresh);
socket.addEventListener("lost", refresh);
prompt.value ||= sessionStorage.getItem(DRAFT) ?? "";
keepDraft();
showButtons();
