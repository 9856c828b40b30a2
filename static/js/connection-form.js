// Keeps the chosen service and the base URL in step, and leads to the first error when the form comes back.
class ConnectionForm extends HTMLElement {
  #typedUrl = "";

  connectedCallback() {
    this.addEventListener("input", ({ target }) => {
      if (target.name === "preset") this.#fillFrom(target);
      else if (target.name === "base_url") this.#markPreset();
    });
    this.addEventListener("htmx:afterSettle", () => this.#showErrors());
    this.#markPreset();
  }

  get #fields() {
    return this.querySelector("form").elements;
  }

  get #presets() {
    return [...this.querySelectorAll("[name=preset]")];
  }

  #fillFrom(preset) {
    const { base_url: baseUrl } = this.#fields;
    this.#nameAfter(preset);
    // Custom has no address of its own, and brings back the one that was typed.
    if (!this.#presets.some(({ value }) => value === baseUrl.value)) this.#typedUrl = baseUrl.value;
    baseUrl.value = preset.value || this.#typedUrl;
  }

  #markPreset() {
    if (!this.#presets.length) return;
    const { base_url: baseUrl } = this.#fields;
    const preset = this.#presets.find(({ value }) => value === baseUrl.value) ?? this.#presets.at(-1);
    preset.checked = true;
    this.#nameAfter(preset);
  }

  #nameAfter(preset) {
    const { name } = this.#fields;
    if (this.#presets.some(({ dataset }) => dataset.name === name.value)) name.value = preset.dataset.name;
  }

  #showErrors() {
    // The key's input is kept across the swap, so the server's attributes never reach it.
    const { key } = this.#fields;
    const notes = key?.closest(".field").querySelectorAll(".help, .errorlist") ?? [];
    key?.setAttribute("aria-describedby", [...notes].map(({ id }) => id).join(" "));
    key?.setAttribute("aria-invalid", Boolean(key.closest(".field").querySelector(".errorlist")));
    this.querySelector("[aria-invalid=true]")?.focus();
  }
}

customElements.define("connection-form", ConnectionForm);
