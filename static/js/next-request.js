// The dialog with the request that Run would send. All that it asks for is about the form as it stood on opening.
import { handOver } from "./drafts.js";
import { ask, loadDialog } from "./fetched-dialog.js";
import { showRequestProblem } from "./toasts.js";
import { inTurn, postedValues, showProblem, tray } from "./workbench-form.js";

let values;

export async function open(button) {
  if (!(await tray.settled())) return showProblem("uploadFailed");
  // With no status returned, the edits still count as unsaved.
  await inTurn(() => handOver(async (edits) => {
    values = { ...postedValues(), ...edits };
    await loadDialog(button.dataset.url, values);
  }));
}

addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt.closest("#next-request")) Object.assign(detail.parameters, values);
});

addEventListener("click", async ({ target }) => {
  const button = target.closest("#next-request [data-download]");
  if (!button) return;
  const response = await ask(button.dataset.download, values);
  if (!response.ok) return showRequestProblem(response.status);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: "request.json" }).click();
  URL.revokeObjectURL(href);
});
