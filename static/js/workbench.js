// The workbench page.
import "./attachment-tray.js";
import "./schema-editor.js";
import "./agent-options.js";
import "./comment-buttons.js";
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

// Most conversations have no variables, and never load their scripts.
function loadVariables() {
  const isTyped = ["id_system_instruction", "id_prompt"].some((id) => document.getElementById(id).value.includes("{{"));
  if (isTyped || document.getElementById("id_variables").value || document.querySelector("[data-template], #group-variables[open]")) import("./variable-bar.js");
}
for (const type of ["input", "toggle", "htmx:afterSettle"]) addEventListener(type, loadVariables, { capture: true });
loadVariables();
