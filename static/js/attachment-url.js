import { chipsIn, post } from "./attachment-requests.js";

/** Ask for a URL in the tray's dialog. Resolves to its chip, or to null if the user cancels. */
export function askForUrl(tray) {
  const dialog = tray.querySelector("template[data-url-dialog]").content.firstElementChild.cloneNode(true);
  const form = dialog.querySelector("form");
  const problemText = form.querySelector("[data-problem]");
  let chip = null;

  form.querySelector("[data-cancel]").addEventListener("click", () => dialog.close());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const { ok, text, problem } = await post(form.action, new FormData(form));
    problemText.hidden = !problem;
    if (problem) {
      problemText.textContent = tray.dataset[problem];
    } else if (ok) {
      [chip] = chipsIn(text);
      dialog.close();
    } else {
      form.querySelector("[data-fields]").innerHTML = text;
      form.querySelector("[aria-invalid]").focus();
    }
  });

  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(chip);
  }));
}
