customElements.define("count-down", class extends HTMLElement {
  static observedAttributes = ["seconds"];
  #timer;
  #end;

  attributeChangedCallback(_name, _old, seconds) {
    this.#end = performance.now() + seconds * 1000;
  }

  connectedCallback() {
    this.#timer = setInterval(() => {
      this.textContent = Math.max(0, Math.ceil((this.#end - performance.now()) / 1000));
    }, 250);
  }

  disconnectedCallback() {
    clearInterval(this.#timer);
  }
});
