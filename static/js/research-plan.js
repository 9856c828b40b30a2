// Only a turn with planning switched off starts the research.
import { run } from "./composer.js";
import { fill, prompt } from "./workbench-form.js";

addEventListener("click", (event) => {
  const approval = event.target.closest("[data-approve]")?.dataset.approve;
  if (!approval || event.detail > 1) return;
  const typed = prompt.value.replace(approval, "").trim();
  fill({ collaborative_planning: "", prompt: typed ? `${approval}\n\n${typed}` : approval });
  run();
});
