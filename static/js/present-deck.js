// Where the presenter stands among the steps, and how fast replays go.
import { Steps } from "./stage-steps.js";
import { byId, stage } from "./stage.js";

class Deck {
  outline = JSON.parse(byId("outline").textContent);
  index = 0;
  /** 0 is instant. */
  speed = 1;
  take = 0;
  isLive = false;
  #steps = new Steps((id) => `${this.tip}/steps/${id}${location.search}`);

  get tip() {
    return this.outline.at(-1).id;
  }

  get step() {
    return this.outline[this.index];
  }

  go(index, { replays = false, isLive = false } = {}) {
    this.index = Math.min(Math.max(index, 0), this.outline.length - 1);
    Object.assign(this, { isLive, take: Date.now() });
    history.replaceState(null, "", `#${this.index + 1}`);
    byId("progress").textContent = `${this.index + 1} / ${this.outline.length}`;
    const begin = (player) => (replays && this.speed ? player.play(this.speed) : player.finish());
    stage.show(this.#steps, this.step.shown, { isLive, begin });
    this.#loadAhead();
  }

  next() {
    if (stage.player) stage.player.finish();
    else if (this.step.id !== this.tip) this.go(this.index + 1, { replays: true });
  }

  setSpeed(speed) {
    this.speed = speed;
    if (speed) stage.player?.play(speed);
    else stage.player?.finish();
    stage.dispatchEvent(new Event("change"));
  }

  /** Take up a branch that has grown, and show its newest reply as live. */
  grow(outline) {
    // Its calls may have results now.
    this.#steps.forget(this.tip);
    this.outline = outline;
    this.go(outline.length - 1, { isLive: true });
  }

  // One at a time and the nearest first, until all are here.
  async #loadAhead() {
    const { take, outline, index } = this;
    for (const { id } of [...outline.slice(index + 1), ...outline.slice(0, index).reverse()]) {
      await this.#steps.get(id, () => take === this.take);
    }
  }
}

export const deck = new Deck();
