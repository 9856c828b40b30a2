// Asks the server, on each connection, what this user may do here. Only a shared conversation loads anything more.
import { watchWhatIsRunning } from "./live-replies.js";
import { socket } from "./socket.js";
import { isShared, position } from "./workbench-form.js";

const [standing, turns, composer] = ["standing", "turns", "composer"].map((id) => document.getElementById(id));
let hasEntered = false;

function enter() {
  const { conversation, tip } = position();
  hasEntered = Boolean(tip);
  if (tip) socket.send({ enter: conversation });
}

function shutOut() {
  for (const id of ["turns", "standing", "present", "conversation-actions", "branch-notice", "conflicts", "toasts"]) {
    document.getElementById(id).replaceChildren();
  }
  document.getElementById("view-only")?.remove();
  document.getElementById("no-access").hidden = false;
  standing.removeAttribute("data-shared");
  watchWhatIsRunning();
}

async function take({ badge, can_edit: canEdit }) {
  // What is being typed survives a reload.
  if (canEdit !== Boolean(composer) || !turns.firstElementChild) return location.reload();
  if (!badge && !isShared()) return;
  standing.innerHTML = badge;
  standing.toggleAttribute("data-shared", Boolean(badge));
  const [{ catchUp }, { showPresent }] = await Promise.all([import("./team-news.js"), import("./presence.js")]);
  showPresent(present);
  catchUp();
}

/** Each tab that is here, by its key. It is filled from the first push on, before the script that draws it has come. */
const present = new Map();

socket.addEventListener("open", enter);
socket.addEventListener("push", ({ detail: push }) => {
  if (push.sharing_changed) enter();
  if (push.present) present.set(push.present, { ...push, heardAt: Date.now() });
  if (push.absent) present.delete(push.absent);
  if (!("standing" in push)) return;
  present.clear();
  if (push.standing) take(push.standing);
  else shutOut();
});
turns.addEventListener("htmx:afterSwap", () => { if (!hasEntered) enter(); });
enter();
