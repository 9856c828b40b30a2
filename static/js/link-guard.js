// Takes a link's page away as soon as its reader may no longer have it.
import { socket } from "./socket.js";

const { content: checkUrl } = document.querySelector("meta[name=link-check]");

socket.addEventListener("lost", async () => {
  const response = await fetch(checkUrl, { headers: { "X-Background": "1" } }).catch(() => null);
  if (![401, 404].includes(response?.status)) return;
  document.body.replaceChildren();
  // The server says what has happened, or asks the reader to sign in.
  location.reload();
});
