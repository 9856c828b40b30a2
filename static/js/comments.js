// The counts of open comments on the page, and the sheet that shows them. Loaded only once there is a use for it.
import { Idiomorph } from "../vendor/idiomorph/idiomorph.js";
import { chipsIn, get } from "./attachment-requests.js";
import { holdsTyping, restoreTyping } from "./comment-forms.js";
import { showRequestProblem } from "./toasts.js";

const byId = (id) => document.getElementById(id);
const allButton = () => byId("all-comments");
const styles = Object.assign(document.createElement("link"), { rel: "stylesheet", href: allButton().dataset.styles });
const styled = new Promise((resolve) => { styles.onload = styles.onerror = resolve; });
document.head.append(styles);

let counts = {};
let shownTurn = null; // Empty for every branch, and null while the sheet is closed.
let opener;
const latest = { counts: 0, sheet: 0 };

/** Resolves to null if a later request of the same kind has been made, so that an old answer never wins. */
async function fetchLatest(kind, url) {
  const number = ++latest[kind];
  const answer = await get(url);
  return number === latest[kind] ? answer : null;
}

function showCounts() {
  if (!allButton()) return; // Access has ended.
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  allButton().hidden &&= Object.keys(counts).length === 0;
  for (const button of document.querySelectorAll(".comment-button")) {
    const count = button.dataset.comments ? counts[button.dataset.comments] : total || undefined;
    const text = count === undefined ? undefined : String(count || "");
    if (button.dataset.count === text) continue;
    if (text === undefined) delete button.dataset.count;
    else button.dataset.count = text;
    button.ariaLabel = text ? `${button.title} (${text})` : button.title;
  }
}

async function refreshCounts() {
  const answer = await fetchLatest("counts", allButton().dataset.countsUrl);
  if (answer?.ok) counts = JSON.parse(answer.text);
  if (answer?.problem === "gone") close();
  showCounts();
}

const fetchSheet = () => fetchLatest("sheet", `${allButton().dataset.url}?turn=${shownTurn}`);

async function refreshSheet() {
  if (shownTurn === null) return;
  const answer = await fetchSheet();
  if (answer?.ok && shownTurn !== null) await drawSheet(chipsIn(answer.text)[0]);
  return answer;
}

async function drawSheet(fresh) {
  await styled;
  if (shownTurn === null) return;
  const hadFocus = byId("comments")?.contains(document.activeElement);
  const callbacks = {
    beforeNodeMorphed: (old) => !(old.matches?.(".comment-form") && (holdsTyping(old) || old.matches(":focus-within"))),
    beforeNodeRemoved: (old) => !holdsTyping(old),
    // A discussion that someone else resolves stays open for whoever is reading it.
    beforeAttributeUpdated: (name, element) => name !== "open" || !element.open,
  };
  if (byId("comments")) Idiomorph.morph(byId("comments"), fresh, { callbacks });
  else document.body.append(fresh);
  if (hadFocus && document.activeElement === document.body) byId("comments").focus();
  restoreTyping(byId("comments"));
}

export async function open(button) {
  if (!button.closest("#comments")) opener = button;
  byId("comments")?.remove();
  shownTurn = button.dataset.comments;
  const answer = await refreshSheet();
  if (answer?.problem) {
    shownTurn = null;
    return showRequestProblem({ offline: 0, gone: 404 }[answer.problem]);
  }
  (byId("new-comment") ?? byId("comments"))?.focus();
}

function close() {
  const hadFocus = byId("comments")?.contains(document.activeElement);
  shownTurn = null;
  byId("comments")?.remove();
  if (hadFocus) (opener.isConnected ? opener : allButton())?.focus();
}

/** Go to the turn's branch if it is on another, and load earlier turns until it is on the page. */
async function showTurn(button) {
  const id = `turn-${button.closest("[data-turn]").dataset.turn}`;
  if (!byId(id)) await htmx.ajax("POST", button.dataset.showsTurn, { source: "#turns", target: "#turns" });
  let earlier, tried;
  while (!byId(id) && (earlier = document.querySelector("[data-earlier]")) && earlier !== tried) {
    tried = earlier;
    await new Promise((resolve) => {
      earlier.addEventListener("htmx:afterRequest", resolve, { once: true });
      earlier.click();
    });
  }
  opener = byId(id)?.querySelector(".comment-button") ?? opener;
  byId(id)?.scrollIntoView({ block: "start" });
  if (matchMedia("(width < 1000px)").matches) close();
}

export function refresh() {
  if (!allButton()) return;
  refreshCounts();
  refreshSheet();
}

addEventListener("click", ({ target }) => {
  if (target.closest("[data-closes-comments]")) close();
  if (target.closest("[data-shows-turn]")) showTurn(target.closest("[data-shows-turn]"));
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target.closest("#comments")) close();
});
addEventListener("comment-saved", refresh);
addEventListener("push", ({ detail }) => detail.standing === null && close());
for (const type of ["htmx:afterSettle", "replies-changed"]) addEventListener(type, showCounts);
