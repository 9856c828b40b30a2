// Brings in what teammates have done: their turns, their branches and their settings.
import { notice } from "./branch-notice.js";
import { socket } from "./socket.js";
import { fill, inTurn, isShared, position, postForm } from "./workbench-form.js";

const TRY_AGAIN_MS = 3000;
const [standing, composer] = ["standing", "composer"].map((id) => document.getElementById(id));
const editing = composer && import("./setting-conflicts.js");
let isWaiting = false;

export function catchUp() {
  const hint = document.getElementById("own-connection");
  if (!isShared() && hint) hint.hidden = true;
  if (isWaiting || !isShared()) return;
  isWaiting = true;
  inTurn(fetchNews).catch(() => setTimeout(catchUp, TRY_AGAIN_MS));
}

async function fetchNews() {
  isWaiting = false;
  const { conversation, ...place } = position();
  const response = await postForm(`/c/${conversation}/news/`, { ...place, known: standing.dataset.known });
  if (response.type === "opaqueredirect") return;
  if (!response.status || response.status >= 500) throw new Error(`HTTP ${response.status}`);
  if (!response.ok) return;
  const news = await response.json();
  if (position().tip !== place.tip) return catchUp();
  // A comparison has begun or ended, or this lane is gone.
  if (news.lane !== place.lane) return location.reload();
  if (news.lane) dispatchEvent(new Event("lanes-changed"));
  standing.dataset.known = news.known;
  document.querySelector("#title-bar h1").textContent = news.title;
  showTurns(news);
  showConnection(news.team_connection);
  if (editing) (await editing).mergeSettings(news.settings);
  else fill(Object.fromEntries(Object.entries(news.settings).map(([name, { value }]) => [name, value])));
}

function showTurns({ turns, swap, pagers = {}, notice: said }) {
  if (turns) htmx.swap("#turns", turns, { swapStyle: swap });
  for (const [id, html] of Object.entries(pagers)) {
    const tools = document.querySelector(`#turn-${id} > .turn-tools`);
    const [old, pager] = [tools?.querySelector(".pager"), document.createRange().createContextualFragment(html).firstElementChild];
    if (!tools || old?.textContent === pager.textContent) continue;
    old?.remove();
    htmx.process(tools.insertBefore(pager, tools.firstChild));
  }
  if (said && !notice.querySelector("[data-branched]")) {
    notice.innerHTML = said;
    htmx.process(notice);
  }
  dispatchEvent(new Event("replies-changed"));
}

function showConnection(connection) {
  const [select, hint] = ["id_connection", "own-connection"].map((id) => document.getElementById(id));
  if (hint) hint.hidden = Boolean(connection);
  if (connection && select && !select.querySelector(`[value="${connection.id}"]`)) select.add(new Option(connection.name, connection.id));
}

socket.addEventListener("push", ({ detail: { grew, settings, renamed, behind } }) => {
  if (grew || settings || renamed || behind) catchUp();
});
for (const type of ["settings-conflict", "lane-chosen"]) addEventListener(type, catchUp);
