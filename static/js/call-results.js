// Stands under a reply that waits for results. It fetches their form or, if mocks have answered, the turns that follow.
import { showRequestProblem } from "./toasts.js";

const FIRST_PAUSE_MS = 40;
const LONGEST_PAUSE_MS = 2000;
// After this many, the mocks are taken to have been lost in a restart.
const PATIENT_ASKS = 10;

customElements.define("call-results", class extends HTMLElement {
  #asks = 0;
  #timer;
  // The run that has ended may be one that late mocks started.
  #onPush = ({ detail }) => { if (detail.ended || detail.behind) this.#ask(); };

  connectedCallback() {
    addEventListener("push", this.#onPush);
    this.#timer = setTimeout(() => this.#ask());
  }

  disconnectedCallback() {
    removeEventListener("push", this.#onPush);
    clearTimeout(this.#timer);
  }

  get #isLast() {
    return this.isConnected && !this.closest(".turn").nextElementSibling && !this.closest("[data-past]");
  }

  get #lane() {
    return this.closest("[data-lane]")?.dataset.lane;
  }

  async #ask() {
    clearTimeout(this.#timer);
    if (!this.#isLast) return;
    this.#asks += 1;
    try {
      const query = new URLSearchParams({ ...(this.#lane && { lane: this.#lane }), ...(this.#asks > PATIENT_ASKS && { now: "" }) });
      const response = await fetch(this.dataset.url + (query.size ? `?${query}` : ""), { redirect: "manual" });
      if (!response.ok) return showRequestProblem(response.status || 401);
      await this.#take(response, await response.text());
    } catch {
      this.#askLater();
    }
  }

  #askLater() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#ask(), Math.min(FIRST_PAUSE_MS * 2 ** (this.#asks - 1), LONGEST_PAUSE_MS));
  }

  async #take({ status, headers }, html) {
    if (!this.#isLast) return;
    const swapStyle = headers.get("HX-Reswap");
    if (swapStyle && this.#lane) return dispatchEvent(new Event("lanes-changed"));
    if (swapStyle) return htmx.swap("#turns", html, { swapStyle });
    if (this.firstElementChild) return;
    this.toggleAttribute("data-mocking", status === 202);
    dispatchEvent(new Event("replies-changed"));
    if (status === 202) return this.#askLater();
    const { ResultsForm } = await import("./call-form.js");
    if (this.firstElementChild || !this.#isLast) return;
    this.innerHTML = html;
    new ResultsForm(this.firstElementChild);
  }
});
