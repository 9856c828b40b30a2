// Keeps a comparison's lanes as the server has them. The page's one form edits the chosen lane.
import { Idiomorph } from "../vendor/idiomorph/idiomorph.js";
import { setDrawer } from "./drawers.js";
import { loadDialog } from "./fetched-dialog.js";
import { watchWhatIsRunning } from "./live-replies.js";
import { distanceFromEnd, followEnd, NEAR_END_PIXELS } from "./scrolling.js";
import { showRequestProblem } from "./toasts.js";
import { fill, inTurn, position, postForm } from "./workbench-form.js";

const TRY_AGAIN_MS = 3000;
const [turns, chosen, composer] = ["turns", "lane", "composer"].map((id) => document.getElementById(id));
const drafts = composer && import("./drafts.js");
const board = () => document.getElementById("board");
const lanes = () => [...turns.querySelectorAll(".lane[data-tip]")];
const letterOf = (element) => element.closest("[data-lane]")?.dataset.lane;
const stoppable = (lane) => [...lane.querySelectorAll(".turn > [data-status=running], call-results[data-mocking]")];
let isWaiting = false;

function refreshSoon() {
  if (isWaiting) return;
  isWaiting = true;
  inTurn(refresh);
}

async function refresh() {
  isWaiting = false;
  const response = await postForm(board().dataset.url, { ...position(), rounds: board().dataset.rounds });
  if (!response.status || response.status >= 500) return setTimeout(refreshSoon, TRY_AGAIN_MS);
  if (!response.ok) return showRequestProblem(response.status);
  const fresh = Object.assign(document.createElement("template"), { innerHTML: await response.text() }).content.firstElementChild;
  if (!fresh.querySelector(`[data-lane="${chosen.value}"]`)) return location.reload();
  const hasGrown = fresh.querySelectorAll(".turn").length > turns.querySelectorAll(".turn").length;
  const wasAtEnd = distanceFromEnd() < NEAR_END_PIXELS;
  Idiomorph.morph(board(), fresh, {
    callbacks: { beforeNodeMorphed: (old, wanted) => !(wanted.hasAttribute?.("data-kept") && old.id === wanted.id) },
  });
  // The round before loses its buttons, which would count as scrolling up.
  if (hasGrown && wasAtEnd) followEnd();
  htmx.process(turns);
  showChosen();
  watchWhatIsRunning();
}

/** Put a lane's settings in the form. Call it in turn. Resolves to whether they are there. */
export async function chooseLane(letter) {
  if (letter === chosen.value) return true;
  const editing = await drafts;
  if (editing && (editing.disputed.size || !(await editing.saveNow({ isQuiet: false })))) return false;
  const response = await postForm(board().dataset.chooseUrl, { ...position(), letter });
  if (!response.ok) {
    if (response.status === 409) refreshSoon();
    else showRequestProblem(response.status);
    return false;
  }
  const values = await response.json();
  chosen.value = letter;
  fill(values);
  editing?.adopt(Object.keys(values));
  showChosen();
  // The choice of a team's connection, and who edited what, come with the team's news.
  dispatchEvent(new Event("lane-chosen"));
  return true;
}

function showChosen() {
  for (const lane of lanes()) {
    const isChosen = lane.dataset.lane === chosen.value;
    lane.querySelector(".lane-letter").ariaPressed = String(isChosen);
    if (isChosen) document.querySelector("#position [name=tip]").value = lane.dataset.tip;
  }
  document.querySelector("#instruction .lane-letter").textContent = chosen.value;
  document.getElementById("settings-heading").textContent = board().dataset.heading.replace("{letter}", chosen.value);
}

function showStopButtons() {
  for (const button of turns.querySelectorAll("[data-stop-lane]")) button.hidden = !stoppable(button.closest(".lane")).length;
}

async function change(button) {
  const { changeLanes } = await import("./compare-start.js");
  await inTurn(async () => { if (await changeLanes(button.dataset.change, letterOf(button))) await refresh(); });
}

turns.addEventListener("click", async ({ target, detail: clicks }) => {
  const button = target.closest("button");
  if (!button || clicks > 1) return;
  const { choose, differences, moreRounds, stopLane } = button.dataset;
  if (button.dataset.change) change(button);
  if (differences) loadDialog(differences);
  if (moreRounds) {
    board().dataset.rounds = moreRounds;
    refreshSoon();
  }
  if (stopLane !== undefined) for (const { dataset } of stoppable(button.closest(".lane"))) postForm(dataset.stopUrl, {});
  if (choose !== undefined && (await inTurn(() => chooseLane(letterOf(button)))) && choose) {
    setDrawer(document.getElementById("settings-column"), true);
  }
});

// The instruction shrinks as it loses the focus, which would move the button from under the pointer.
turns.addEventListener("mousedown", (event) => {
  if (event.target.closest("button") && document.activeElement.closest("#instruction")) event.preventDefault();
});
// Whatever would draw one branch draws the lanes instead.
addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target !== turns) return;
  detail.swapOverride = "none";
  refreshSoon();
});
for (const type of ["lanes-changed", "draft-saved", "settings-conflict"]) addEventListener(type, refreshSoon);
addEventListener("replies-changed", showStopButtons);
showChosen();
showStopButtons();
