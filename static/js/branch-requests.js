// Asking the server for a new branch, or for what it takes to make one.
import { notice } from "./branch-notice.js";
import { showRequestProblem } from "./toasts.js";
import { inTurn, position, post } from "./workbench-form.js";

/** Resolves to the response, or to null once the user has been told why there is none. */
export async function fetchOrTell(url) {
  const response = await fetch(url, { redirect: "manual" }).catch(() => null);
  if (response?.ok) return response;
  showRequestProblem(response ? response.status || 401 : 0);
  return null;
}

/** Post from where the page stands, and show the branch that comes back. Resolves to the HTTP status. */
export function postHere(url, values) {
  notice.replaceChildren();
  return post(url, document.getElementById("sender"), { ...position(), ...values }, { target: "#turns" });
}

export const moveBy = (url, values) => inTurn(() => postHere(url, values));

export function showTurn(turn) {
  turn?.scrollIntoView({ block: "nearest" });
  (turn?.querySelector("[data-editor]") ?? document.getElementById("transcript")).focus({ preventScroll: true });
}
