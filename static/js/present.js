// The presenter's keys, swipes and buttons.
import { deck } from "./present-deck.js";
import { byId, stage } from "./stage.js";

const SWIPE_PIXELS = 60;
const speed = byId("speed");
if (byId("ask")) import("./present-questions.js");
const leading = byId("lead") && import("./present-leading.js");

function chooseSpeed(value) {
  speed.querySelector(`[value="${value}"]`).checked = true;
  deck.setSpeed(value);
}

const actions = {
  next: () => deck.next(),
  back: () => deck.go(deck.index - 1),
  first: () => deck.go(0),
  last: () => deck.go(Infinity),
  again: () => deck.go(deck.index, { replays: true }),
  down: () => stage.scroll(0.4),
  up: () => stage.scroll(-0.4),
  ask: () => byId("ask")?.showModal(),
  lead: () => byId("lead-button")?.click(),
  thinking: () => location.assign(byId("thinking").dataset.url + location.hash),
  fullScreen: () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.()),
  async leave() {
    await (await leading)?.endLeading();
    location.assign(byId("leave").href);
  },
};

const keys = {
  ArrowRight: actions.next, PageDown: actions.next, " ": actions.next,
  ArrowLeft: actions.back, PageUp: actions.back,
  ArrowDown: actions.down, ArrowUp: actions.up,
  Home: actions.first, End: actions.last,
  r: actions.again, a: actions.ask, q: actions.lead, f: actions.fullScreen,
  1: () => chooseSpeed(1), 2: () => chooseSpeed(2), 4: () => chooseSpeed(4), 0: () => chooseSpeed(0),
  Escape: () => (document.fullscreenElement ? document.exitFullscreen() : actions.leave()),
};

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const isTheControls = key === " " ? target.matches("button, summary, audio, video") : key.startsWith("Arrow") && target.matches("input");
  const action = keys[key.length === 1 ? key.toLowerCase() : key];
  if (isTheControls || !action || (key === "Escape" && event.repeat)) return;
  event.preventDefault();
  action();
});

// A control that was clicked must not keep the space bar and the arrows for itself.
const focusStage = () => byId("stage").focus({ preventScroll: true });
addEventListener("click", (event) => {
  const control = event.target.closest("[data-action]");
  if (event.detail && event.target.closest(".stage-bar")) focusStage();
  if (!control) return;
  event.preventDefault();
  actions[control.dataset.action]();
});
addEventListener("close", focusStage, { capture: true });
speed.addEventListener("change", ({ target }) => deck.setSpeed(Number(target.value)));

let swipeStart = null;
byId("stage").addEventListener("touchstart", ({ touches, target }) => {
  // Wide tables and formulas scroll sideways themselves.
  swipeStart = touches.length === 1 && !target.closest("table, math, audio, video") ? touches[0] : null;
}, { passive: true });
byId("stage").addEventListener("touchend", ({ changedTouches: [end] }) => {
  if (!swipeStart) return;
  const [across, down] = [end.clientX - swipeStart.clientX, end.clientY - swipeStart.clientY];
  if (Math.abs(across) > Math.max(SWIPE_PIXELS, 2 * Math.abs(down))) (across < 0 ? actions.next : actions.back)();
});

byId("full-screen").hidden = !document.fullscreenEnabled;
deck.go((parseInt(location.hash.slice(1), 10) || 1) - 1);
focusStage();
