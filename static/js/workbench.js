// The workbench page.
import "./attachment-tray.js";
import "./schema-editor.js";
import "./agent-options.js";
import "./composer.js";
import "./call-results.js";
import "./function-list.js";
import "./count-down.js";
import "./mcp-servers.js";
import "./model-picker.js";
import "./number-slider.js";
import "./reply-buttons.js";
import "./research-plan.js";
import "./run-badges.js";
import "./standing.js";
import "./starters.js";

// Most conversations have no comments, so their script waits until one is written or the conversation is shared.
const comments = () => import("./comments.js");
addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-comments]");
  if (button) (await comments()).open(button);
});
addEventListener("push", async ({ detail }) => {
  const button = document.getElementById("all-comments");
  if (!button || !(detail.comments || detail.sharing_changed)) return;
  button.hidden = false;
  (await comments()).refresh();
});
if (document.querySelector("#all-comments:not([hidden])")) comments().then(({ refresh }) => refresh());

addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-share]");
  if (button) (await import("./share-dialog.js")).openShareDialog(button);
});
