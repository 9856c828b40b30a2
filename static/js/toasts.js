const SECONDS_SHOWN = 6;
const toasts = document.getElementById("toasts");

/** Show a problem that has no field to stand beside. */
export function showProblem(text) {
  if ([...toasts.children].some((toast) => toast.textContent.trim() === text)) return;
  addToast().querySelector("div").textContent = text;
}

/** Tell of something that happened elsewhere. It stays until it is dismissed. */
export function showNews(text, linkText, href) {
  const line = document.createElement("p");
  line.append(`${text} `, Object.assign(document.createElement("a"), { href, textContent: linkText }));
  goodToast().querySelector("div").replaceChildren(line);
}

export function showDone(text) {
  const toast = goodToast();
  toast.querySelector("div").textContent = text;
  setTimeout(() => toast.remove(), SECONDS_SHOWN * 1000);
}

function goodToast() {
  const toast = addToast();
  toast.classList.remove("bad");
  toast.querySelector(".icon").classList.replace("icon-circle-alert", "icon-check");
  return toast;
}

function addToast() {
  return toasts.appendChild(document.getElementById("toast").content.firstElementChild.cloneNode(true));
}

/** Say why a request failed, given its HTTP status, or 0 when no answer came. */
export function showRequestProblem(status) {
  const { offline, tooLarge, gone, unsaved, failed } = toasts.dataset;
  showProblem({ 0: offline, 404: gone, 413: tooLarge, 502: offline, 503: offline, 507: unsaved }[status] ?? failed);
}

toasts.addEventListener("click", (event) => event.target.closest(".icon-button")?.parentElement.remove());
setTimeout(() => toasts.querySelectorAll(".good").forEach((toast) => toast.remove()), SECONDS_SHOWN * 1000);
