const CONFIRM_MS = 1500;

/** Copy text that may still be on its way, and confirm it on the button. Resolves to whether it worked. */
export async function copy(text, button) {
  try {
    // Safari only allows writing during the click, so it is handed the promise.
    const blob = Promise.resolve(text).then((content) => new Blob([content], { type: "text/plain" }));
    if (navigator.clipboard) await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    else if (!copyWithoutHttps(await text)) return false;
  } catch {
    return false;
  }
  const icon = button.querySelector(".icon");
  icon.classList.replace("icon-copy", "icon-check");
  setTimeout(() => icon.classList.replace("icon-check", "icon-copy"), CONFIRM_MS);
  return true;
}

// A server on the local network is often reached over plain HTTP, where browsers hide the clipboard API.
function copyWithoutHttps(text) {
  const supply = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", supply);
  const worked = document.execCommand("copy");
  removeEventListener("copy", supply);
  return worked;
}
