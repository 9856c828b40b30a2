/** Applies the chosen theme at once, and keeps it in the cookie from which the server draws later pages. */
customElements.define("theme-choice", class extends HTMLElement {
  constructor() {
    super();
    this.addEventListener("change", ({ target }) => {
      document.documentElement.dataset.theme = target.value;
      document.cookie = `theme=${target.value}; path=/; max-age=31536000; samesite=lax`;
    });
  }
});
