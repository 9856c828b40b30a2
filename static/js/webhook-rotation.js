// Asks before revoking secrets at once. Submitting by keyboard clicks the button too.
customElements.define("webhook-rotation", class extends HTMLElement {
  connectedCallback() {
    const form = this.querySelector("form");
    this.onclick = () => {
      form.dataset.confirm = form.elements.revocation.value === this.dataset.asksFor ? this.dataset.question : "";
    };
  }
});
