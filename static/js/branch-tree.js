// The overview of a conversation's branches.
import { moveBy, showTurn } from "./branch-requests.js";
import { loadDialog } from "./fetched-dialog.js";
import { position } from "./workbench-form.js";

const PAGE_ROWS = 10;
const levelOf = (row) => Number(row?.ariaLevel);

export async function open() {
  const dialog = await loadDialog(`/turns/${position().tip}/tree/`);
  if (!dialog) return;
  const tree = dialog.querySelector(".tree");
  const rows = [...tree.children];
  tree.addEventListener("click", ({ target }) => { if (target !== tree) jump(dialog, target.closest("[role=treeitem]")); });
  tree.addEventListener("keydown", (event) => {
    const row = event.target;
    const next = neighbour(rows, rows.indexOf(row), event.key);
    if (next) {
      [row.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    } else if (event.key === "Enter" || event.key === " ") jump(dialog, row);
    else return;
    event.preventDefault();
  });
}

function neighbour(rows, at, key) {
  const level = levelOf(rows[at]);
  if (key === "ArrowLeft") return rows.slice(0, at).findLast((row) => levelOf(row) < level);
  if (key === "ArrowRight") return levelOf(rows[at + 1]) > level ? rows[at + 1] : null;
  const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -PAGE_ROWS, PageDown: PAGE_ROWS, Home: -Infinity, End: Infinity }[key];
  return step && rows[Math.max(0, Math.min(rows.length - 1, at + step))];
}

async function jump(dialog, { dataset: { first, last, onBranch } }) {
  if (onBranch === undefined) {
    // As with the pager, a run that costs money must not go on out of sight.
    if (document.querySelector("#run[aria-disabled=true]")) {
      return Object.assign(dialog.querySelector("[role=alert]"), { hidden: false, textContent: dialog.dataset.busy });
    }
    if (await moveBy(`/turns/${last}/switch/`) !== 200) return;
  }
  dialog.close();
  showTurn(document.getElementById(`turn-${first}`) ?? document.getElementById(`turn-${last}`));
}
