import { socket } from "./socket.js";

const BETWEEN_UPDATES_MS = 300;
const AFTER_A_FAILURE_MS = 3000;

/**
 * The socket only says that there is news. The list is fetched, one request at a time however much arrives.
 * A subclass has a `topic` to listen for, a `source` to fetch, and `show(html)`.
 */
export class LiveList extends HTMLElement {
  #listening;
  #isStale = false;
  #isUpdating = false;

  connectedCallback() {
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    socket.addEventListener("open", () => this.#update(), { signal });
    socket.addEventListener("push", ({ detail }) => (detail[this.topic] || detail.behind) && this.#update(), { signal });
    // Another script may have opened the socket already.
    this.#update();
  }

  disconnectedCallback() {
    this.#listening.abort();
  }

  async #update() {
    this.#isStale = true;
    if (this.#isUpdating) return;
    this.#isUpdating = true;
    while (this.#isStale && this.isConnected) {
      this.#isStale = false;
      const { source } = this;
      const html = await this.#fetchList(source);
      // The user may have turned the page meanwhile.
      if (html === null || source !== this.source) this.#isStale = true;
      else if (html) this.show(html);
      await new Promise((resolve) => setTimeout(resolve, html === null ? AFTER_A_FAILURE_MS : BETWEEN_UPDATES_MS));
    }
    this.#isUpdating = false;
  }

  /** Null if it is worth trying again; empty if nothing is new or the user is signed out. */
  async #fetchList(source) {
    try {
      const response = await fetch(source, { redirect: "manual" });
      if (response.status >= 500) return null;
      return response.ok ? await response.text() : "";
    } catch {
      return null;
    }
  }
}
