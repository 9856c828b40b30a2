import { Idiomorph } from "../vendor/idiomorph/idiomorph.js";
import "./copyable-address.js";
import { LiveList } from "./live-list.js";

customElements.define("live-inbox", class extends LiveList {
  get topic() {
    return "inbox";
  }

  get source() {
    return this.dataset.source + location.search;
  }

  show(html) {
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
