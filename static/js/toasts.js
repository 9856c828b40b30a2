const SECONDS_SHOWN = 6;
const toasts = document.getElementById("toasts");

/** Show a problem that has no field to stand beside. */
export function showProblem(text) {
  if ([...toasts.children].some((toast) => toast.textContent.trim() === text)) return;
  const toast = document.getElementById("toast").content.firstElementChild.cloneNode(true);
  toast.querySelector("div").textContent = text;
  toasts.append(toast);
}

/** Say why a request failed, given its HTTP status, or 0 when no answer came. */
export function showRequestProblem(status) {
  const { offline, tooLarge, gone, failed } = toasts.dataset;
  showProblem({ 0: offline, 404: gone, 413: tooLarge, 502: offline, 503: offline }[status] ?? failed);
}

toasts.addEventListener("click", (event) => event.target.closest("button")?.parentElement.remove());
setTimeout(() => toasts.querySelectorAll(".good").forEach((toast) => toast.remove()), SECONDS_SHOWN * 1000);
