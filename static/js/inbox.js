import { Idiomorph } from "../vendor/idiomorph/idiomorph.js";
import { copy } from "./clipboard.js";
import { socket } from "./socket.js";
import { showProblem } from "./toasts.js";

const BETWEEN_UPDATES_MS = 300;
const AFTER_A_FAILURE_MS = 3000;

customElements.define("copyable-address", class extends HTMLElement {
  connectedCallback() {
    const button = this.querySelector("[data-part=copy]");
    button.onclick = async () => {
      if (!(await copy(this.querySelector("input").value, button))) showProblem(this.dataset.copyFailed);
    };
  }
});

/** The socket only says that there is news. The list is fetched, one request at a time however much arrives. */
customElements.define("live-inbox", class extends HTMLElement {
  #listening;
  #isStale = false;
  #isUpdating = false;

  connectedCallback() {
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    socket.addEventListener("open", () => this.#update(), { signal });
    socket.addEventListener("push", ({ detail }) => (detail.inbox || detail.behind) && this.#update(), { signal });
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
      const html = await this.#fetchList();
      if (html) this.#show(html);
      if (html === null) this.#isStale = true;
      await new Promise((resolve) => setTimeout(resolve, html ? BETWEEN_UPDATES_MS : AFTER_A_FAILURE_MS));
    }
    this.#isUpdating = false;
  }

  /** Null if it is worth trying again; empty if the user is signed out. */
  async #fetchList() {
    try {
      const response = await fetch(this.dataset.source + location.search, { redirect: "manual" });
      if (response.status >= 500) return null;
      return response.ok ? await response.text() : "";
    } catch {
      return null;
    }
  }

  #show(html) {
    const newest = () => this.querySelector(".received")?.id;
    const before = newest();
    Idiomorph.morph(this.querySelector("#received"), html.trim(), {
      callbacks: {
        // A delivery never changes, so its fold and any selection in it are left alone.
        beforeNodeMorphed: (node) => !node.matches?.(".received"),
        // One that is being read stays when newer ones push it off the page.
        beforeNodeRemoved: (node) => !node.matches?.(".received:has([open])"),
      },
    });
    if (newest() !== before) this.querySelector("[role=status]").replaceChildren(this.dataset.news);
  }
});
