// Brings the turn that ?turn= names into view, loading earlier turns until it is there.
const id = new URLSearchParams(location.search).get("turn");
const find = () => document.getElementById(`turn-${id}`) ?? document.getElementById(`r${id}`);
const tip = () => document.querySelector("[name=tip]")?.value;
const frame = () => new Promise(requestAnimationFrame);
const openedAt = tip();

// Once the reader has moved on, a reload must not bring them back.
addEventListener("htmx:afterSettle", () => {
  if (tip() !== openedAt) history.replaceState(history.state, "", location.pathname);
});

if (document.readyState !== "complete") await new Promise((done) => addEventListener("load", done));
for (let button; !find() && (button = document.querySelector("[data-earlier]"));) {
  const answered = new Promise((done) => button.addEventListener("htmx:beforeOnLoad", done));
  button.click();
  await answered;
  await frame();
  if (button.isConnected) break;
}
// The page first scrolls to its end, and stops following when it is scrolled up from there.
await frame();
await frame();
const turn = find();
if (turn) {
  turn.tabIndex = -1;
  turn.focus({ preventScroll: true });
  turn.scrollIntoView({ block: "start" });
  turn.animate({ backgroundColor: ["#fc03", "#fc03", "transparent"] }, 2500);
} else if (/^\d+$/.test(id)) {
  (await import("./fetched-dialog.js")).loadDialog(`/search/turns/${id}/`);
}
