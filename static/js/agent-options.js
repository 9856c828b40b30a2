// Shows the options of the kind of agent that is chosen.
customElements.define("agent-options", class extends HTMLElement {
  connectedCallback() {
    const { agent, agent_kind: chosenKind } = this.closest("form").elements;
    const show = () => {
      const id = agent.value.trim();
      const kind = chosenKind.value || (id.startsWith("deep-research") ? "deep-research" : "");
      this.hidden = !id;
      for (const options of this.querySelectorAll("[data-kind]")) options.hidden = options.dataset.kind !== kind;
    };
    for (const control of [agent, chosenKind]) control.addEventListener("input", show);
    show();
  }
});
