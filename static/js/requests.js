import { showRequestProblem } from "./toasts.js";

/** Read afresh for each request: signing in again in another tab changes it. */
export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}

addEventListener("htmx:configRequest", ({ detail }) => { detail.headers["X-CSRFToken"] = csrfToken(); });

// An element marked data-quiet works in the background and tries again by itself.
for (const name of ["htmx:sendError", "htmx:responseError"]) {
  addEventListener(name, ({ detail }) => {
    if (!detail.requestConfig.elt.hasAttribute("data-quiet")) showRequestProblem(detail.xhr.status);
  });
}
