// The copy buttons of code on a link's pages.
import { copy } from "./clipboard.js";
import { showProblem } from "./toasts.js";

const { copyLabel, copyFailed } = document.querySelector("[data-copy-label]").dataset;

addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy-code]");
  if (button && !(await copy(button.closest(".code-block").querySelector("pre").textContent, button))) showProblem(copyFailed);
});

function labelButtons() {
  for (const button of document.querySelectorAll("[data-copy-code]:not([title])")) button.title = button.ariaLabel = copyLabel;
}
for (const type of ["replies-changed", "htmx:afterSwap", "focusin"]) addEventListener(type, labelButtons);
labelButtons();
