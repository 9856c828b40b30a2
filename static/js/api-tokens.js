import { copy } from "./clipboard.js";

addEventListener("click", async ({ target }) => {
  const button = target.closest(".api-snippet button");
  const text = button?.previousElementSibling;
  if (button && !await copy(text.textContent, button)) getSelection().selectAllChildren(text);
});

// A browser may keep the whole page in memory for Back.
addEventListener("pagehide", () => document.getElementById("new-token")?.remove());
