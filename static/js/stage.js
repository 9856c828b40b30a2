// The screen that a presenter and a follower share. It dispatches "change" when a step begins or ends.
import { watchWhatIsRunning } from "./live-replies.js";
import { ReplayPlayer } from "./replay-player.js";

const SAY_LOADING_AFTER_MS = 1500;
const NEAR_END_PIXELS = 24;
const [scroller, turns, mode, loading, announcer] = ["stage", "turns", "mode", "loading", "announcer"].map(byId);

export function byId(id) {
  return document.getElementById(id);
}

class Stage extends EventTarget {
  #showing;
  #player;
  #followsEnd = false;
  isReady = false;

  constructor() {
    super();
    new ResizeObserver(() => this.#followEnd()).observe(turns);
    let lastTop = 0;
    scroller.addEventListener("scroll", () => {
      const isAtEnd = scroller.scrollHeight - scroller.clientHeight - scroller.scrollTop < NEAR_END_PIXELS;
      if (isAtEnd || scroller.scrollTop < lastTop) this.#followsEnd = isAtEnd;
      lastTop = scroller.scrollTop;
    }, { passive: true });
  }

  /** The replay that is under way, if any. */
  get player() {
    return this.#player?.isOver === false ? this.#player : null;
  }

  get reply() {
    return turns.lastElementChild?.querySelector("article");
  }

  /** Put steps on the screen. `begin(player)` starts the last one's replay, or finishes it. */
  async show(steps, ids, { isLive, begin }) {
    const showing = (this.#showing = Symbol());
    const isWanted = () => showing === this.#showing;
    this.isReady = false;
    this.player?.finish();
    const timer = setTimeout(() => { if (isWanted()) loading.hidden = false; }, SAY_LOADING_AFTER_MS);
    const loaded = await Promise.all(ids.map((id) => steps.get(id, isWanted)));
    clearTimeout(timer);
    if (!isWanted()) return;

    const last = loaded.at(-1);
    const replay = !isLive && last?.replay;
    turns.replaceChildren(...loaded.map((step) => holderOf(step, step === last && replay)));
    loading.hidden = true;
    mode.hidden = !last?.is_reply;
    mode.dataset.mode = isLive || last?.is_running ? "live" : "replay";
    mode.textContent = mode.dataset[mode.dataset.mode];
    if (replay) {
      this.#player = new ReplayPlayer(turns.lastElementChild, last, () => this.#ended());
      begin(this.#player);
    }
    this.#followsEnd = Boolean(this.player || last?.is_running);
    scroller.scrollTop = 0;
    if (loaded.length > 2) turns.lastElementChild.scrollIntoView();
    this.isReady = true;
    watchWhatIsRunning();
    this.dispatchEvent(new Event("change"));
  }

  scroll(screens) {
    scroller.scrollBy({ top: screens * scroller.clientHeight });
  }

  #followEnd() {
    if (this.#followsEnd) scroller.scrollTop = scroller.scrollHeight;
  }

  #ended() {
    announcer.textContent = this.reply.querySelector("[data-outcome]").textContent;
    this.dispatchEvent(new Event("change"));
  }
}

// Only a reply in a "turn" is watched on the socket.
function holderOf(step, replay) {
  const className = step.is_running ? "turn" : "recorded";
  return Object.assign(document.createElement("div"), { className, innerHTML: replay ? replay.start : step.html });
}

export const stage = new Stage();
