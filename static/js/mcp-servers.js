// <mcp-servers>: the list of MCP servers, kept as JSON in the textarea inside it.
const loadDialog = () => import("./mcp-dialog.js");
// The id that stands for headers that a teammate typed.
const NOBODYS = "00000000-0000-0000-0000-000000000000";
const hasOwnHeaders = ({ secret }) => secret && secret !== NOBODYS;

customElements.define("mcp-servers", class extends HTMLElement {
  #control;

  connectedCallback() {
    this.#control = this.querySelector("textarea");
    this.#control.oninput = () => this.#show();
    this.querySelector("[data-add]").onclick = () => this.#edit({}, this.#servers.length);
    this.#show();
  }

  get #servers() {
    try {
      return [...JSON.parse(this.#control.value)].filter(Boolean);
    } catch {
      return [];
    }
  }

  #replace(index, ...added) {
    const servers = this.#servers.toSpliced(index, 1, ...added);
    this.#control.value = servers.length ? JSON.stringify(servers) : "";
    this.#control.dispatchEvent(new Event("input", { bubbles: true }));
    (this.querySelectorAll("[data-edit]")[index] ?? this.querySelector("[data-add]")).focus();
  }

  async #edit(server, index) {
    const takenNames = this.#servers.toSpliced(index, 1).map(({ name }) => name);
    (await loadDialog()).openDialog(this.dataset.url, hasOwnHeaders(server) ? server : { ...server, secret: "" }, takenNames, (saved) => this.#replace(index, saved));
  }

  async #remove(server) {
    if (hasOwnHeaders(server) && !(await (await loadDialog()).removeHeaders(this.dataset.url, server))) return;
    const index = this.#servers.findIndex(({ name }) => name === server.name);
    if (index >= 0) this.#replace(index);
  }

  #show() {
    this.querySelector("ul").replaceChildren(...this.#servers.map((server, index) => {
      const row = this.querySelector("template").content.firstElementChild.cloneNode(true);
      Object.assign(row.querySelector("strong"), { id: `mcp-server-${index}`, textContent: server.name });
      for (const button of row.querySelectorAll("button")) button.setAttribute("aria-describedby", `mcp-server-${index}`);
      row.querySelector("[data-address]").textContent = server.url;
      row.querySelector("[data-headers]").hidden = !server.secret;
      row.querySelector("[data-headers]").append(server.header_names?.join(", ") ?? "");
      row.querySelector("[data-edit]").onclick = () => this.#edit(server, index);
      row.querySelector("[data-remove]").onclick = () => this.#remove(server);
      return row;
    }));
  }
});
