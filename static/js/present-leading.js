// Tells the server where the presenter stands, for those who follow a link: on every change, and as a sign of life.
import { deck } from "./present-deck.js";
import { csrfToken } from "./requests.js";
import { byId, stage } from "./stage.js";

const REPEAT_MS = 5000;
const [dialog, content, notice, followers] = ["lead", "lead-content", "lead-notice", "followers"].map(byId);
// A reload carries on with the same link.
const STORED_AS = `leading ${location.pathname}`;
let lead = JSON.parse(sessionStorage.getItem(STORED_AS));
let sending = null;
let isOutdated = false;

function setLead(next, reason) {
  lead = next;
  sessionStorage.setItem(STORED_AS, JSON.stringify(lead));
  showLead(reason);
}

function showLead(reason) {
  followers.hidden = !lead;
  for (const warning of document.querySelectorAll("[data-unless-live]")) warning.hidden = !lead || lead.isLive;
  notice.hidden = !reason;
  notice.textContent = notice.dataset[reason] ?? "";
}

function send(state, { show, takesOver, positionUrl } = lead) {
  const body = new URLSearchParams({
    state,
    show,
    takes_over: takesOver,
    step: deck.step.id,
    take: deck.take,
    at_ms: stage.player ? Math.round(stage.player.at) : "",
    speed: deck.speed,
    is_live: deck.isLive,
  });
  const headers = { "X-CSRFToken": csrfToken() };
  const signal = state === "presenting" ? AbortSignal.timeout(REPEAT_MS) : null;
  return fetch(positionUrl, { method: "POST", body, headers, signal, redirect: "error", keepalive: true }).catch(() => ({}));
}

// One at a time, so that positions arrive in order.
async function report() {
  isOutdated = true;
  while (!sending && isOutdated && lead && stage.isReady) {
    isOutdated = false;
    sending = send("presenting").then(takeAnswer(lead)).catch(() => {});
    await sending;
    sending = null;
  }
}

const takeAnswer = (asker) => async (response) => {
  const answer = response.ok ? await response.json() : null;
  if (asker.show !== lead?.show) return;
  if (answer) {
    setLead({ ...lead, takesOver: false }, answer.is_seen ? null : "unseen");
    followers.firstElementChild.textContent = answer.followers;
  } else if (response.status === 404 || response.status === 409) {
    setLead(null, response.status === 404 ? "revoked" : "replaced");
  }
};

export async function endLeading() {
  const ended = lead;
  setLead(null);
  await sending;
  if (ended) send("ended", ended);
}

async function load(url) {
  await htmx.ajax("GET", url, { target: content });
  if (!dialog.open) dialog.showModal();
}

byId("lead-button").addEventListener("click", () => load(lead?.codeUrl ?? `${deck.tip}/links`));

content.addEventListener("htmx:afterSwap", () => {
  const chosen = content.querySelector("[data-position-url]")?.dataset;
  content.querySelector("[autofocus]")?.focus();
  if (!chosen || chosen.positionUrl === lead?.positionUrl) return;
  const show = crypto.getRandomValues(new Uint32Array(2)).join("-");
  setLead({ positionUrl: chosen.positionUrl, codeUrl: chosen.codeUrl, isLive: "live" in chosen, show, takesOver: true });
  report();
});

content.addEventListener("click", ({ target }) => {
  if (target.closest("[data-end-leading]")) endLeading();
});

stage.addEventListener("change", report);
setInterval(report, REPEAT_MS);
addEventListener("pagehide", () => lead && send("away"));
showLead();
