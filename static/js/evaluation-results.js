// An evaluation's page. The socket says only that something changed; the page then fetches itself again.
import { ask, loadDialog } from "./fetched-dialog.js";
import { morph } from "./morph.js";
import { socket } from "./socket.js";

const REST_MS = 1000;
let isStale = false;
let isBusy = false;

async function refresh() {
  isStale = true;
  if (isBusy) return;
  isBusy = true;
  while (isStale && !document.hidden) {
    isStale = false;
    const started = performance.now();
    await load().catch(() => { isStale = true; });
    // A server that is slow to answer is asked less often.
    await new Promise((done) => setTimeout(done, Math.max(REST_MS, 3 * (performance.now() - started))));
  }
  isBusy = false;
}

async function load() {
  const response = await ask(location.href);
  if (response.status === 401 || response.status === 404) return location.reload();
  if (!response.ok) throw new Error(`The results did not load: ${response.status}`);
  const template = Object.assign(document.createElement("template"), { innerHTML: await response.text() });
  morph(document.getElementById("results"), template.content.getElementById("results"));
}

socket.addEventListener("push", ({ detail }) => detail.evaluation && refresh());
socket.addEventListener("open", refresh);
socket.addEventListener("lost", refresh);
document.addEventListener("visibilitychange", () => isStale && refresh());
addEventListener("verdict-changed", refresh);

addEventListener("click", ({ target }) => {
  const url = target.closest("[data-dialog]")?.dataset.dialog;
  if (url) loadDialog(url);
});
