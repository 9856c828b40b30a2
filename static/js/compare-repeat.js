// The dialog of "Run N times".
import { handOver } from "./drafts.js";
import { loadDialog } from "./fetched-dialog.js";
import { runningReplies, watchWhatIsRunning } from "./live-replies.js";
import { inTurn, post, postedValues, postForm, showProblem } from "./workbench-form.js";

export async function open(button) {
  button.closest("[popover]").hidePopover();
  if (runningReplies().length) return showProblem("busy");
  const dialog = await loadDialog(button.dataset.url, postedValues());
  const [form, variation] = ["form", "#variation"].map((selector) => dialog?.querySelector(selector));
  if (!form) return;
  const running = () => runningReplies().filter((reply) => dialog.contains(reply));

  async function show(url) {
    await htmx.ajax("GET", url, { source: variation, target: variation });
    watchWhatIsRunning();
  }

  function showOnceEnded() {
    const pending = variation.querySelector("[data-again]");
    form.querySelector("button").ariaDisabled = String(running().length > 0);
    if (!pending || running().length) return;
    show(pending.dataset.again);
    delete pending.dataset.again;
  }

  form.addEventListener("input", () => { form.querySelector("[data-times]").textContent = form.elements.times.value; });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (running().length || form.classList.contains("htmx-request")) return;
    form.querySelector(".feedback").replaceChildren();
    inTurn(() => handOver((edits) => post(form.action, form, { ...postedValues(), ...edits }, { target: "#turns" })));
  });
  form.addEventListener("repeated", ({ detail }) => show(detail.url));
  variation.addEventListener("click", ({ target }) => {
    if (target.closest("[data-stop-all]")) for (const { dataset } of running()) postForm(dataset.stopUrl, {});
  });
  addEventListener("replies-changed", showOnceEnded);
  dialog.addEventListener("close", () => {
    removeEventListener("replies-changed", showOnceEnded);
    watchWhatIsRunning();
  });
  watchWhatIsRunning();
}
