// "Get code": the form as it stands, or a past run, as a script.
import { copy } from "./clipboard.js";
import { ask, loadDialog } from "./fetched-dialog.js";
import { postedValues, prompt } from "./workbench-form.js";

export async function open(button) {
  // A reader has no form, so theirs is the code of the last reply.
  const source = button.dataset.runCode || prompt ? button : [...document.querySelectorAll("article [data-run-code]")].at(-1);
  const url = source?.dataset.runCode ?? button.dataset.formCode;
  const values = prompt && source.dataset.formCode ? postedValues() : undefined;
  const dialog = source && (await loadDialog(url, values));
  const choices = dialog?.querySelector("form");
  if (!choices) return;
  const query = () => String(new URLSearchParams(new FormData(choices)));
  const complain = (text) => {
    const problem = dialog.querySelector("[data-problem]");
    problem.textContent = text ?? problem.dataset.problem;
  };

  choices.addEventListener("submit", (event) => event.preventDefault());
  choices.addEventListener("change", async () => {
    const asked = query();
    const response = await ask(`${url}?${asked}`, values);
    if (!response.ok && response.status !== 422) return complain();
    const { content } = Object.assign(document.createElement("template"), { innerHTML: await response.text() });
    if (asked === query()) dialog.querySelector(".code-panel").replaceWith(content.querySelector(".code-panel"));
  });

  dialog.addEventListener("click", async ({ target }) => {
    const action = target.closest("[data-copy], [data-save], [data-zip]");
    if (!action) return;
    const code = dialog.querySelector("pre").textContent;
    if (action.dataset.save) return save(new Blob([code]), action.dataset.save);
    if ("copy" in action.dataset) return (await copy(code, action)) || complain(dialog.dataset.copyFailed);
    const response = await ask(`${url}?${query()}&zip`, values);
    if (response.ok) save(await response.blob(), "request.zip");
    else complain();
  });
}

function save(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}
