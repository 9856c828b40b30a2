// Most conversations have no comments, so their script waits until one is written or the conversation is shared.
const comments = () => import("./comments.js");
const allButton = () => document.getElementById("all-comments");

addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-comments]");
  if (button) (await comments()).open(button);
});
// The standing comes once the socket hears this conversation, so catching up then misses nothing.
addEventListener("push", async ({ detail: push }) => {
  if (!allButton()) return;
  if (push.comments || push.standing?.badge) allButton().hidden = false;
  if (!allButton().hidden && (push.comments || push.standing || push.behind)) (await comments()).refresh();
});
if (allButton()?.hidden === false) comments().then(({ refresh }) => refresh());
