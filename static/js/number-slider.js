// A slider for the pointer beside a text field, which holds the value and serves the keyboard.
customElements.define("number-slider", class extends HTMLElement {
  connectedCallback() {
    const slider = this.querySelector("input");
    const field = document.getElementById(this.getAttribute("for"));
    const show = () => {
      const number = parseFloat(field.value.normalize("NFKC").replace(/[,。]/, "."));
      slider.classList.toggle("unset", Number.isNaN(number));
      slider.value = Number.isNaN(number) ? slider.max / 2 : number;
    };
    field.addEventListener("input", show);
    slider.addEventListener("input", () => {
      field.value = slider.value;
      show();
    });
    show();
  }
});
