// What is said above the composer about other branches.
export const notice = document.getElementById("branch-notice");

notice.addEventListener("click", ({ target }) => { if (target.closest("[data-dismiss]")) notice.replaceChildren(); });
// Someone who moves to another branch has no more use for it.
addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.pathInfo.requestPath.endsWith("/switch/")) notice.replaceChildren();
});
