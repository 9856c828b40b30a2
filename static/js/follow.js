// A follower's page: it shows whatever position the presenter last gave.
import "./link-guard.js";
import { socket } from "./socket.js";
import { Steps } from "./stage-steps.js";
import { byId, stage } from "./stage.js";

const HERE_EVERY_MS = 10000;
const DRIFT_MS = 300;
const steps = new Steps((id) => `steps/${id}`);
let latest = null;
let goneTimer;

function say(state) {
  for (const notice of document.querySelectorAll("[data-state]")) notice.hidden = notice.dataset.state !== state;
}

function keepUp(player, isNew) {
  const { at_ms: at, speed, heardAt } = latest;
  if (at === null) return player.finish();
  const now = at + (performance.now() - heardAt) * speed;
  player.play(speed, isNew || Math.abs(now - player.at) > DRIFT_MS ? now : player.at);
}

function follow(position) {
  if (!position) return latest || say("waiting");
  if (position.said_ms < latest?.said_ms) return;
  const earlier = latest;
  latest = { ...position, heardAt: performance.now() - position.age_ms };
  const { state, shown, next, take } = position;

  clearTimeout(goneTimer);
  say(state === "presenting" && !shown.length ? "beyond" : state);
  if (state === "presenting") goneTimer = setTimeout(() => say("away"), position.gone_after_ms - position.age_ms);
  byId("progress").textContent = shown.length ? `${position.number} / ${position.count}` : "";

  if (earlier?.take !== take || String(earlier.shown) !== String(shown)) {
    // The calls of a reply that was the link's last may have results now.
    if (position.is_live && shown.length > 2) steps.forget(shown.at(-2));
    stage.show(steps, shown, { isLive: position.is_live, begin: (player) => keepUp(player, true) });
    if (next) steps.once(next);
  } else if (stage.player) {
    keepUp(stage.player, false);
  }
}

addEventListener("push", ({ detail: push }) => {
  if ("position" in push) follow(push.position);
  if (push.behind) socket.send({ follow: true });
});
socket.addEventListener("open", () => socket.send({ follow: true }));
socket.send({ follow: true });
setInterval(() => socket.send({ here: true }), HERE_EVERY_MS);

for (const link of document.querySelectorAll("[data-read]")) {
  link.addEventListener("click", () => sessionStorage.setItem("unfollowed", latest?.show));
}
