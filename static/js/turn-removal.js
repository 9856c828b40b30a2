import { moveBy } from "./branch-requests.js";

let isRemoving = false;

export async function open(button) {
  if (isRemoving) return;
  isRemoving = true;
  await moveBy(button.dataset.url).finally(() => { isRemoving = false; });
  document.querySelector("#branch-notice button")?.focus();
}
