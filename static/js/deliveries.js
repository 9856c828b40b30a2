import { LiveList } from "./live-list.js";

customElements.define("live-deliveries", class extends LiveList {
  get topic() {
    return "deliveries";
  }

  get source() {
    return this.querySelector("#delivery-log").dataset.source;
  }

  show(html) {
    htmx.swap("#delivery-log", html, { swapStyle: "outerHTML" });
  }
});
