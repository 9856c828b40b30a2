// Loads the steps of a presentation and keeps them, so that a network drop does not stop the show.
const RETRY_MS = 1000;
const PATIENCE_MS = 30000;

export class Steps {
  #loads = new Map();
  #images = [];

  /** `urlOf(id)` is a step's address. */
  constructor(urlOf) {
    this.urlOf = urlOf;
  }

  /** Tries for as long as `isWanted()`, and resolves to null after that. */
  async get(id, isWanted = () => true) {
    while (isWanted()) {
      const step = await this.once(id);
      if (step) return step;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    return null;
  }

  once(id) {
    if (!this.#loads.has(id)) this.#loads.set(id, this.#load(id));
    return this.#loads.get(id);
  }

  forget(id) {
    this.#loads.delete(id);
  }

  async #load(id) {
    const options = { headers: { "X-Background": "1" }, redirect: "error", signal: AbortSignal.timeout(PATIENCE_MS) };
    const step = await fetch(this.urlOf(id), options).then((response) => response.json()).catch(() => null);
    if (!step || step.is_running) this.forget(id);
    else this.#keepImages(step.html);
    return step;
  }

  // A browser reuses an image for as long as the page holds it, whatever its cache headers say.
  #keepImages(html) {
    const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
    for (const image of content.querySelectorAll("img")) {
      this.#images.push(Object.assign(new Image(), { src: image.getAttribute("src") }));
    }
  }
}
