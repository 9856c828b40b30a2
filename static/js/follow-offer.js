// On a link's page: joins a presentation, unless the reader has left that one to read, and then offers the way back.
const offer = document.getElementById("follow-offer");

function presenting(show) {
  offer.hidden = !show;
  if (show && sessionStorage.getItem("unfollowed") !== show) location.replace(offer.querySelector("a").href);
}

addEventListener("push", ({ detail: { position } }) => {
  if (position) presenting(position.state === "presenting" ? position.show : "");
});
presenting(offer.dataset.show);
