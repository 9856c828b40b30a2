// What every page needs.
import "./confirmation.js";
import "./dialogs.js";
import "./drawers.js";
import "./requests.js";

// An input method uses Enter to pick a word. Safari reports that Enter only by its key code.
addEventListener("keydown", (event) => {
  if (!event.isComposing && event.keyCode !== 229) return;
  event.stopImmediatePropagation();
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
}, { capture: true });

// The server groups conversations by the reader's day.
document.cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;

if (document.querySelector("[data-badge=running]")) import("./run-badges.js");

// <button data-module="url"> keeps its script off the page until it is wanted.
addEventListener("click", async (event) => {
  const button = event.target.closest("[data-module]");
  if (button?.href) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
  }
  if (button) (await import(button.dataset.module)).open(button);
});

addEventListener("keydown", (event) => {
  const link = document.getElementById("search-link");
  if (!link || event.key !== "k" || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  link.click();
});

if (new URLSearchParams(location.search).has("turn")) import("./found-turn.js");
