// Keeps the navigation's badges true, and says when a background run has ended.
import { csrfToken } from "./requests.js";
import { socket } from "./socket.js";
import { showNews } from "./toasts.js";

const END_PUSH_MS = 500;
const list = document.getElementById("conversation-list");
const plainTitle = () => document.title.replace(/^● /, "");

function show(link, state) {
  const old = link.querySelector("[data-badge]");
  if ((old?.dataset.badge ?? "") === state) return;
  old?.remove();
  if (!state) return;
  const badge = Object.assign(document.createElement("span"), { className: "badge", textContent: list.dataset[state] });
  link.appendChild(badge).dataset.badge = state;
  if (state !== "unseen") return;
  if (document.hidden) document.title = `● ${plainTitle()}`;
  if (!link.ariaCurrent) showNews(list.dataset.ended, link.firstElementChild.textContent, link.href);
}

function noteWhatIsSeen() {
  if (document.hidden) return;
  document.title = plainTitle();
  for (const marker of document.querySelectorAll("[data-seen]")) {
    fetch(marker.dataset.seen, { method: "POST", headers: { "X-CSRFToken": csrfToken() }, keepalive: true }).catch(() => {});
    marker.remove();
  }
  list.querySelector("[aria-current] [data-badge=unseen]")?.remove();
}

// A run may have ended before this page's socket opened, or while it was down.
function catchUp() {
  if (list.querySelector("[data-badge=running]")) socket.send({ badges: true });
}

socket.addEventListener("open", catchUp);
socket.addEventListener("push", ({ detail: { thread, badge, badges } }) => {
  if (!thread && !badges) return;
  // An end says nothing of the thread's other runs, and a mock result may be about to start the next.
  if (thread && !badge && !list.querySelector(`[aria-current][data-thread="${thread}"]`)) return catchUp();
  for (const link of list.querySelectorAll(badges ? "[data-thread]" : `[data-thread="${thread}"]`)) {
    show(link, badges ? badges[link.dataset.thread] ?? "" : badge);
  }
  noteWhatIsSeen();
});
// A quick reply can end before the page has its badge.
addEventListener("replies-changed", () => {
  if (!document.querySelector("article[data-status=running]")) setTimeout(catchUp, END_PUSH_MS);
});
for (const type of ["replies-changed", "visibilitychange"]) addEventListener(type, noteWhatIsSeen);
noteWhatIsSeen();
