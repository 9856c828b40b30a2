// Run, Retry, Stop, and sending the results of calls.
import { handOver } from "./drafts.js";
import { setDrawer } from "./drawers.js";
import { runningReplies } from "./live-replies.js";
import { followEnd } from "./scrolling.js";
import { fill, forms, inTurn, markErrors, post, postedValues, prompt, showProblem, tray } from "./workbench-form.js";

const composer = forms[1];
const [runButton, stopButton, feedback, sender] = ["run", "stop", "feedback-prompt", "sender"].map((id) => document.getElementById(id));
let isSending = false;

// Between two rounds of mock results no reply runs, but the next is about to.
const activeReplies = () => [...runningReplies(), ...document.querySelectorAll("call-results[data-mocking]")];
const ownReplies = () => activeReplies().filter((reply) => !reply.closest("[data-teammate]"));

export function run({ dropsCalls = false } = {}) {
  return send(async () => {
    if (!(await tray.settled())) return showProblem("uploadFailed");
    await inTurn(async () => {
      const values = postedValues();
      if (!(await submit(composer.action, { ...values, drop_calls: dropsCalls ? "on" : "" }))) return;
      // Whatever was typed or attached while the request was on its way stays.
      if (prompt.value.startsWith(values.prompt)) fill({ prompt: prompt.value.slice(values.prompt.length) });
      tray.discard(values.attachments);
    });
  });
}

/** In a comparison, what is sent from a lane goes with that lane's settings, and waits for no other lane. */
function sendFrom(element, work) {
  const lane = element.closest("[data-lane]");
  return send(() => inTurn(async () => {
    if (!lane || (await (await import("./compare-board.js")).chooseLane(lane.dataset.lane))) await work();
  }), lane ?? document);
}

function runAgain(button) {
  const { rerun: url, limit, unsigned } = button.dataset;
  return sendFrom(button, async () => {
    if (limit) fill({ max_output_tokens: limit });
    const accepted = await submit(url, { ...postedValues(), without_signatures: unsigned === undefined ? "" : "on" });
    if (accepted) prompt.focus();
  });
}

export function sendResults(form, results, url = form.action) {
  return sendFrom(form, async () => {
    if (!(await submit(url, { ...postedValues(), ...results }))) return;
    // The server leaves the new text of the mock results here, if some were saved.
    if (sender.textContent) fill({ mock_results: sender.textContent });
    sender.replaceChildren();
    prompt.focus();
  });
}

async function send(work, scope = document) {
  if (isSending) return;
  if (ownReplies().some((reply) => scope.contains(reply))) return showProblem("busy");
  isSending = true;
  feedback.replaceChildren();
  runButton.classList.add("htmx-request");
  try {
    await work();
  } finally {
    isSending = false;
    runButton.classList.remove("htmx-request");
  }
}

function submit(url, values) {
  return handOver(async (edits) => {
    document.getElementById("branch-notice").replaceChildren();
    const status = await post(url, sender, { ...values, ...edits }, { target: "#turns" });
    if (status === 422) revealError();
    if (status === 200) followEnd();
    return status;
  }, { sendsPrompt: url === composer.action });
}

/** Put the prompt that a reply answered back in the box, above whatever is there. Results go back in their form. */
async function reusePrompt(reply) {
  const before = reply.closest(".turn").previousElementSibling ?? reply.closest(".round");
  if (before.dataset.results) return post(before.dataset.results, sender, { lane: reply.closest("[data-lane]")?.dataset.lane ?? "" }, { target: "#turns" });
  const sent = before.querySelector(".prompt");
  const text = sent.closest(".turn").dataset.template ?? sent.querySelector("[data-prompt]")?.textContent ?? "";
  if (!prompt.value.startsWith(text)) fill({ prompt: [text, prompt.value].filter(Boolean).join("\n\n") });
  prompt.focus();
  await tray.restore([...new Set([...sent.dataset.attachments.split(" ").filter(Boolean), ...tray.ids])]);
}

function revealError() {
  const wrong = markErrors();
  for (const control of wrong) control.closest("details")?.setAttribute("open", "");
  const drawer = wrong[0]?.closest(".drawer");
  if (drawer) setDrawer(drawer, true);
  wrong[0]?.focus();
}

function showState() {
  const [canStop, isRunning] = [activeReplies().length > 0, ownReplies().length > 0];
  if (!canStop && document.activeElement === stopButton) prompt.focus();
  if (!isRunning && feedback.textContent === feedback.dataset.busy) feedback.replaceChildren();
  stopButton.hidden = !canStop;
  // On another branch, a run that costs money would go on out of sight.
  for (const pager of document.querySelectorAll(".pager")) pager.inert = isRunning;
  // Not `disabled`, which would drop the focus.
  runButton.ariaDisabled = String(isRunning);
}

for (const form of forms) {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.target.closest("dialog")) return;
    event.preventDefault();
    run();
  });
}
// The second click of a double click may come after a quick reply has ended.
runButton.addEventListener("click", (event) => { if (event.detail < 2) run(); });
stopButton.addEventListener("click", () => {
  for (const { dataset } of activeReplies()) htmx.ajax("POST", dataset.stopUrl, { source: stopButton, swap: "none" });
});
addEventListener("click", (event) => {
  const button = event.target.closest("[data-rerun]");
  if (button && event.detail < 2) runAgain(button);
  if (event.target.closest("[data-drop-calls]")) {
    prompt.focus();
    run({ dropsCalls: true });
  }
  if (event.target.closest("[data-reuse-prompt]")) reusePrompt(event.target);
});
composer.addEventListener("input", () => { if (!isSending) feedback.replaceChildren(); });
addEventListener("replies-changed", showState);

// The estimate of tokens follows the draft by itself, but has to be told when the history is another.
const history = () => (activeReplies().length ? "" : composer.elements.tip.value);
let estimated = history();
addEventListener("replies-changed", () => {
  const before = estimated;
  estimated = history();
  if (estimated && estimated !== before) dispatchEvent(new Event("history-changed"));
});
showState();
if (/Mac|iP/.test(navigator.platform)) runButton.querySelector("kbd span").textContent = "⌘";
