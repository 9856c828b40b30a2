// The avatars of those who have the conversation open: one for each person, however many tabs.
import { socket } from "./socket.js";
import { isShared } from "./workbench-form.js";

const SAY_HERE_MS = 30000;
// A hidden tab's timers may fire only once a minute.
const FORGET_AFTER_MS = 130000;
const MOST_SHOWN = 4;
const list = document.getElementById("present");
let tabs = new Map();

export function showPresent(present = tabs) {
  tabs = present;
  for (const [key, { heardAt }] of tabs) if (Date.now() - heardAt > FORGET_AFTER_MS) tabs.delete(key);
  const people = new Map([...tabs.values()].sort((a, b) => a.user - b.user).map(({ user, avatar }) => [user, avatar]));
  list.innerHTML = [...people.values()].join("");
  const others = [...list.children].slice(MOST_SHOWN);
  if (others.length < 2) return;
  const names = others.map(({ title }) => title).join(", ");
  for (const other of others.slice(1)) other.remove();
  Object.assign(others[0], { title: names, ariaLabel: names }).firstElementChild.textContent = `+${others.length}`;
}

socket.addEventListener("push", ({ detail }) => { if (detail.present || detail.absent) showPresent(); });
setInterval(() => {
  if (isShared()) socket.send({ here: true });
  showPresent();
}, SAY_HERE_MS);
