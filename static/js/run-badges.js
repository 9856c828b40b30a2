// Keeps the navigation's badges true, and says when a background run has ended.
import { csrfToken } from "./requests.js";
import { socket } from "./socket.js";
import { showNews } from "./toasts.js";

const list = document.getElementById("conversation-list");
const plainTitle = () => document.title.replace(/^● /, "");

function noteEnd(run, isUnseen) {
  const badge = list.querySelector(`[data-running="${run}"]`);
  if (isUnseen && document.hidden) document.title = `● ${plainTitle()}`;
  if (!badge || !isUnseen) return badge?.remove();
  badge.outerHTML = `<span class="badge ended" data-unseen="${run}"></span>`;
  const done = Object.assign(list.querySelector(`[data-unseen="${run}"]`), { textContent: list.dataset.done });
  const link = done.closest("a");
  if (!link.ariaCurrent) showNews(list.dataset.ended, link.firstElementChild.textContent, link.href);
}

function noteWhatIsSeen() {
  if (document.hidden) return;
  document.title = plainTitle();
  for (const marker of document.querySelectorAll("[data-seen]")) {
    fetch(marker.dataset.seen, { method: "POST", headers: { "X-CSRFToken": csrfToken() }, keepalive: true }).catch(() => {});
    marker.remove();
  }
  list.querySelector("[aria-current] [data-unseen]")?.remove();
  // The socket may have been down when this page's own reply ended.
  const badge = list.querySelector("[aria-current] [data-running]");
  if (document.getElementById(`r${badge?.dataset.running}`)?.matches(":not([data-status=running])")) badge.remove();
}

socket.addEventListener("push", ({ detail: { ended, unseen } }) => {
  if (!ended) return;
  noteEnd(ended, unseen);
  noteWhatIsSeen();
});
for (const type of ["replies-changed", "visibilitychange"]) addEventListener(type, noteWhatIsSeen);
noteWhatIsSeen();
