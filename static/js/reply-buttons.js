// Copy, raw text and details.
import { copy } from "./clipboard.js";
import { showProblem, showRequestProblem } from "./toasts.js";

const { copyLabel, copyFailed } = document.getElementById("transcript").dataset;

async function fetchText(url) {
  const response = await fetch(url, { headers: { "X-Background": "1", "HX-Request": "true" } }).catch(() => ({ status: 0 }));
  if (response.status === 200) return response.text();
  showRequestProblem(response.status);
  throw new Error(`HTTP ${response.status}`);
}

async function toggleRaw(button) {
  const blocks = document.getElementById(button.getAttribute("aria-controls"));
  const text = button.ariaPressed === "true" ? null : await fetchText(button.dataset.raw).catch(() => null);
  blocks.parentElement.querySelector(".raw-text")?.remove();
  button.ariaPressed = String(text !== null);
  if (text === null) return;
  blocks.after(Object.assign(document.createElement("pre"), { className: "plain-text raw-text", textContent: text }));
}

addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-raw], [data-copy-reply], [data-copy-code]");
  if (!button) return;
  if (button.dataset.raw) return toggleRaw(button);
  const { copyReply } = button.dataset;
  const text = copyReply ? fetchText(copyReply) : button.closest(".code-block").querySelector("pre").textContent;
  if (!(await copy(text, button))) showProblem(copyFailed);
});

// Code blocks come from the server without words, so that they are the same in every language.
function labelCopyButtons() {
  for (const button of document.querySelectorAll("[data-copy-code]:not([title])")) {
    button.title = button.ariaLabel = copyLabel;
  }
}
for (const type of ["replies-changed", "htmx:afterSwap", "focusin"]) addEventListener(type, labelCopyButtons);
labelCopyButtons();

document.getElementById("details").addEventListener("htmx:afterSwap", ({ currentTarget }) => {
  currentTarget.closest("dialog").showModal();
});
