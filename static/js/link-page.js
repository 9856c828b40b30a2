// Adds the new turns of a live link. playground/sharing/live.py makes the pushes.
import "./link-code.js";
import { watchWhatIsRunning } from "./live-replies.js";
import { socket } from "./socket.js";

const NEAR_END_PIXELS = 80;
const turns = document.getElementById("turns");
const root = document.documentElement;

const lastTurn = () => Number(turns.lastElementChild.id.replace("turn-", ""));
const catchUp = () => socket.send({ since: lastTurn() });
const parse = (html) => Object.assign(document.createElement("template"), { innerHTML: html }).content;

function grow({ tip, since, turns: html, instructions }) {
  if (tip <= lastTurn()) return;
  const kept = document.getElementById(`turn-${since}`);
  if (since && !kept) return catchUp();
  while (turns.lastChild !== kept) turns.lastChild.remove();
  const added = parse(html);
  if (added.firstElementChild.id === kept?.id) kept.remove();
  turns.append(added);
  htmx.process(turns);

  const shown = document.getElementById("instructions");
  const fresh = parse(instructions);
  if (fresh.childElementCount !== shown.childElementCount) shown.replaceChildren(fresh);
  watchWhatIsRunning();
}

addEventListener("push", ({ detail }) => {
  if (detail.grown) grow(detail.grown);
  if (detail.behind) catchUp();
});
socket.addEventListener("open", catchUp);
catchUp();

// The page follows new text only for a reader who was at its end.
let height = root.scrollHeight;
new ResizeObserver(() => {
  const wasAtEnd = height - scrollY - innerHeight < NEAR_END_PIXELS;
  height = root.scrollHeight;
  if (wasAtEnd && turns.querySelector("[data-status=running]")) scrollTo(0, height);
}).observe(turns);
