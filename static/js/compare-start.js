// The Compare button, and changes to the lanes that may begin or end a comparison.
import { saveNow } from "./drafts.js";
import { showRequestProblem } from "./toasts.js";
import { inTurn, position, postForm } from "./workbench-form.js";

/** The form is saved first, as a new lane is a copy of it. Resolves to whether the server was reached. */
export async function changeLanes(url, letter = "") {
  if (!(await saveNow({ isQuiet: false }))) return false;
  const { status } = await postForm(url, { ...position(), letter });
  // 409: someone else was quicker, which the lanes will show.
  if (status !== 204 && status !== 409) showRequestProblem(status);
  return status === 204 || status === 409;
}

export function open(button) {
  inTurn(async () => { if (await changeLanes(button.dataset.url)) location.reload(); });
}
