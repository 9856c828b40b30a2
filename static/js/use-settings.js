import { fetchOrTell } from "./branch-requests.js";
import { showDone } from "./toasts.js";
import { fill } from "./workbench-form.js";

export async function open(button) {
  const response = await fetchOrTell(button.dataset.url);
  if (!response) return;
  fill(await response.json());
  button.closest("dialog")?.close();
  showDone(button.dataset.done);
}
