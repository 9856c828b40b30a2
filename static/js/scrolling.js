// The conversation scrolls by itself only while the reader is at its end.
export const NEAR_END_PIXELS = 24;
const transcript = document.getElementById("transcript");
const turns = document.getElementById("turns");
let isFollowing = true;
let lastTop = 0;
let distanceBeforeEarlierTurns = null;

export const distanceFromEnd = () => transcript.scrollHeight - transcript.clientHeight - transcript.scrollTop;

export function followEnd() {
  isFollowing = true;
  if (turns.firstElementChild) transcript.scrollTop = transcript.scrollHeight;
}

transcript.addEventListener("scroll", () => {
  // Growing text moves the end away too, so only scrolling up counts as leaving it.
  if (transcript.scrollTop < lastTop) isFollowing = distanceFromEnd() < 2;
  else isFollowing ||= distanceFromEnd() < NEAR_END_PIXELS;
  lastTop = transcript.scrollTop;
}, { passive: true });

// Opening a fold is reading, so it must not be scrolled away.
turns.addEventListener("click", ({ target }) => {
  if (!target.closest("summary, [data-raw]")) return;
  isFollowing = false;
  setTimeout(() => { isFollowing = distanceFromEnd() < NEAR_END_PIXELS; });
});

turns.addEventListener("focusin", ({ target }) => { if (target.closest(".turn-editor")) isFollowing = false; });

const sizes = new ResizeObserver(() => { if (isFollowing) followEnd(); });
sizes.observe(turns);
sizes.observe(transcript);

turns.addEventListener("htmx:beforeSwap", ({ target }) => {
  distanceBeforeEarlierTurns = target.matches("[data-earlier]") ? distanceFromEnd() : null;
});
turns.addEventListener("htmx:afterSwap", () => {
  if (distanceBeforeEarlierTurns !== null) transcript.scrollTop += distanceFromEnd() - distanceBeforeEarlierTurns;
  distanceBeforeEarlierTurns = null;
});
followEnd();
