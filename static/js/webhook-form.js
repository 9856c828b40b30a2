// Shows what applies to the chosen deliverer. The server checks the same rules.
customElements.define("webhook-form", class extends HTMLElement {
  connectedCallback() {
    this.form = this.querySelector("form");
    this.oninput = () => this.#update();
    this.onclick = ({ target }) => {
      if (target.closest("[data-uses-inbox]")) this.#choose("uri", this.dataset.inbox).focus();
      if (target.closest("[data-delivers-here]")) this.#deliverHere();
    };
    this.#update();
    const invalid = this.querySelector("[aria-invalid=true]");
    (invalid ?? this.querySelector("[data-problem]"))?.focus();
  }

  #deliverHere() {
    this.#choose("deliverer", this.dataset.local);
    const dropped = [...this.querySelectorAll("[name=events]:checked:disabled")];
    if (!dropped.length) {
      this.form.requestSubmit();
      return;
    }
    for (const box of dropped) box.checked = false;
    const notice = this.querySelector("[data-unticked]");
    notice.querySelector("code").textContent = dropped.map((box) => box.value).join(", ");
    notice.hidden = false;
    notice.focus();
  }

  #choose(name, value) {
    const field = this.form.elements[name];
    field.value = value;
    this.#update();
    return field;
  }

  #update() {
    const { local, localEvents, sandbox, inbox } = this.dataset;
    const deliverer = this.form.elements.deliverer?.value ?? this.dataset.deliverer;
    const isLocal = deliverer === local;
    for (const box of this.querySelectorAll("[name=events]")) {
      box.disabled = isLocal && !localEvents.split(" ").includes(box.value);
    }
    this.querySelector("[data-only-local]").hidden = !isLocal;
    if (!isLocal) this.querySelector("[data-unticked]").hidden = true;
    const comesFromOutside = !isLocal && deliverer !== sandbox && this.form.elements.uri.value.trim() === inbox;
    this.querySelector("[data-only-from-outside]")?.toggleAttribute("hidden", !comesFromOutside);
  }
});
