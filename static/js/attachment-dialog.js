import { chipsIn, post } from "./attachment-requests.js";

/** Open a dialog whose form the server answers with a chip. Resolves to that chip, or to null if the user cancels. */
export function askForChip(dialog, tray) {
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
