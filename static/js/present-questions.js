// A live question. What was typed is cleared only once it has been answered.
import { deck } from "./present-deck.js";
import { csrfToken } from "./requests.js";
import { byId, stage } from "./stage.js";

const MOCK_WAITS_MS = [200, 400, 800, 1600];
const [dialog, form, errors, stop, failure] = ["ask", "ask-form", "ask-errors", "stop", "ask-failed"].map(byId);
const { question } = form.elements;
let asked = null;
let isSending = false;

const post = (url, body) => fetch(url, { method: "POST", body, redirect: "error", headers: { "X-CSRFToken": csrfToken() } });

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isSending) return;
  isSending = true;
  const answer = await post(`${deck.tip}/ask`, new FormData(form)).then((response) => response.json()).catch(() => ({}));
  isSending = false;
  errors.textContent = answer.outline ? "" : (answer.errors?.join(" ") ?? errors.dataset.unsent);
  if (!answer.outline) return;
  asked = question.value;
  dialog.close();
  deck.grow(answer.outline);
});

question.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  form.requestSubmit();
});

stop.addEventListener("click", () => {
  // If it does not arrive the reply goes on, and the button stays.
  post(stop.dataset.url.replace("/0/", `/${deck.step.id}/`)).catch(() => {});
});

async function followMockResults() {
  const { tip, take } = deck;
  for (const ms of MOCK_WAITS_MS) {
    await new Promise((resolve) => setTimeout(resolve, ms));
    const { outline } = await fetch(`${tip}/outline`).then((response) => response.json()).catch(() => ({}));
    if (take !== deck.take) return;
    if (outline && outline.at(-1).id !== tip) return deck.grow(outline);
  }
}

let seen;
function update() {
  if (!stage.isReady) return;
  const status = stage.reply?.dataset.status;
  const hasFailed = ["failed", "interrupted", "blocked"].includes(status);
  const isTheAnswer = asked !== null && deck.step.id === deck.tip;
  stop.hidden = status !== "running" || Boolean(stage.player);
  failure.hidden = !(isTheAnswer && hasFailed);
  if (!isTheAnswer || status === "running" || seen === deck.tip) return;
  seen = deck.tip;
  if (status === "needs-action") followMockResults();
  if (!hasFailed && question.value === asked) question.value = "";
}

stage.addEventListener("change", update);
addEventListener("replies-changed", update);
