import { showRequestProblem } from "./toasts.js";

/** Read afresh for each request: signing in again in another tab changes it. */
export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}

addEventListener("htmx:configRequest", ({ detail }) => { detail.headers["X-CSRFToken"] = csrfToken(); });

// 422 carries a form's errors, which belong in the page.
addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status === 422) Object.assign(detail, { shouldSwap: true, isError: false });
});

// An element marked data-quiet works in the background and tries again by itself.
for (const name of ["htmx:sendError", "htmx:responseError"]) {
  addEventListener(name, ({ detail }) => {
    if (!detail.requestConfig.elt.hasAttribute("data-quiet")) showRequestProblem(detail.xhr.status);
  });
}
