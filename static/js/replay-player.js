// Plays the timed patches of playground/presenting/replays.py into a reply.
import { applyOps, applySnapshot } from "./reply-patches.js";

export class ReplayPlayer {
  #step;
  #holder;
  #onEnd;
  #timer;
  #played = 0;
  #clock;
  isOver = false;

  /** `holder` has the step's `replay.start` as its only child. */
  constructor(holder, step, onEnd) {
    this.#holder = holder;
    this.#step = step;
    this.#onEnd = onEnd;
  }

  /** Milliseconds since the answer began, which are negative before it. */
  get at() {
    return this.#clock.at + (performance.now() - this.#clock.since) * this.#clock.speed;
  }

  play(speed, at = this.#clock ? this.at : -this.#step.replay.answer_ms) {
    if (this.isOver) return;
    this.#clock = { at, speed, since: performance.now() };
    this.#catchUp();
  }

  finish() {
    if (this.isOver) return;
    this.abandon();
    applySnapshot(this.#holder.firstElementChild, this.#step.html);
    this.#onEnd();
  }

  abandon() {
    clearTimeout(this.#timer);
    this.isOver = true;
  }

  #catchUp() {
    clearTimeout(this.#timer);
    const { frames, answer_ms: answerMs, end_ms: endMs } = this.#step.replay;
    const now = this.at + answerMs;
    if (now >= endMs) return this.finish();
    try {
      while (frames[this.#played]?.[0] <= now) applyOps(frames[this.#played++][1]);
    } catch (error) {
      // The show goes on with the stored reply.
      this.finish();
      throw error;
    }
    const next = frames[this.#played]?.[0] ?? endMs;
    this.#timer = setTimeout(() => this.#catchUp(), (next - now) / this.#clock.speed);
  }
}
