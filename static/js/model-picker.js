// A text field with suggestions. A datalist would hide every choice but the one already typed.
customElements.define("model-picker", class extends HTMLElement {
  connectedCallback() {
    this.input = this.querySelector("input");
    this.list = this.querySelector("[role=listbox]");
    this.input.addEventListener("click", () => (this.list.hidden ? this.#open("") : this.#close()));
    this.input.addEventListener("input", ({ isTrusted }) => { if (isTrusted) this.#open(this.input.value); });
    this.input.addEventListener("keydown", (event) => this.#press(event));
    this.input.addEventListener("blur", () => this.#close());
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
    this.list.addEventListener("click", ({ target }) => { if (target.role === "option") this.#choose(target); });
  }

  #open(typed) {
    const words = typed.trim().toLowerCase().replace(/^models\//, "").split(/\s+/);
    for (const option of this.list.children) {
      option.hidden = !words.every((word) => option.textContent.toLowerCase().includes(word));
    }
    const shown = this.#shown();
    const current = shown.find((option) => option.textContent === this.input.value);
    if (!shown.length || (typed && current)) return this.#close();
    this.list.hidden = false;
    this.input.ariaExpanded = "true";
    this.#highlight(current);
  }

  #close() {
    this.list.hidden = true;
    this.input.ariaExpanded = "false";
    this.#highlight(undefined);
  }

  #shown() {
    return [...this.list.children].filter((option) => !option.hidden);
  }

  #highlight(option) {
    this.highlighted?.removeAttribute("aria-selected");
    this.highlighted = option;
    this.input.setAttribute("aria-activedescendant", option?.id ?? "");
    option?.setAttribute("aria-selected", "true");
    option?.scrollIntoView({ block: "nearest" });
  }

  #choose(option) {
    this.input.value = option.textContent;
    this.input.dispatchEvent(new Event("input", { bubbles: true }));
    this.#close();
  }

  #press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && this.list.hidden) this.#open("");
    else if (step) {
      const shown = this.#shown();
      const position = shown.indexOf(this.highlighted);
      this.#highlight(shown.at(position < 0 ? Math.min(step, 0) : (position + step) % shown.length));
    } else if (this.list.hidden) return;
    else if (event.key === "Enter" && this.highlighted) this.#choose(this.highlighted);
    else if (event.key === "Escape" || event.key === "Enter") this.#close();
    else return;
    event.preventDefault();
  }
});
