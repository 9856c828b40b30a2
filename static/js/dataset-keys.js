// A spreadsheet's keys. Those that belong to an input method never get here: page.js stops them.
export function listenForKeys(root, sheet, cursor) {
  const { box } = cursor;
  const turnTo = (page, y, x) => cursor.travel(() => sheet.insist("sheet", undefined, page), () => [y, x]);

  function step(down, x = cursor.x) {
    const y = cursor.y + down;
    if (y < 0 && sheet.page > 1) turnTo(sheet.page - 1, Infinity, x);
    else if (y >= sheet.rows.length && sheet.page < sheet.pages) turnTo(sheet.page + 1, 0, x);
    else cursor.moveTo(y, x);
  }

  const isInLastRow = () => sheet.page === sheet.pages && cursor.y === sheet.rows.length - 1;
  const wantsNewRow = () => cursor.canEdit && isInLastRow() && sheet.columns.some((column) => sheet.valueAt(cursor.row, column));

  function onward(x) {
    if (!wantsNewRow()) return step(1, x);
    const [row, y] = [cursor.row.id, (cursor.y + 1) % sheet.pageRows];
    cursor.travel(() => sheet.insist("rows/reach", { row, count: 2 }, sheet.page + (y ? 0 : 1)), () => [y, x]);
  }

  // After a run of Tabs, Enter returns to the column where it began.
  let run = {};
  const runStart = () => (run.row === cursor.row.id && run.end === cursor.x ? run.start : cursor.x);

  /** At either end of the table, Tab leaves it. */
  function tab({ shiftKey }) {
    const x = cursor.x + (shiftKey ? -1 : 1);
    run = { row: cursor.row.id, start: runStart(), end: x };
    if (sheet.columns[x]) return cursor.moveTo(cursor.y, x);
    if (shiftKey) return cursor.y === 0 && sheet.page === 1 ? false : step(-1, Infinity);
    return isInLastRow() && !wantsNewRow() ? false : onward(0);
  }

  const whileEditing = {
    Tab: tab,
    Escape: () => cursor.cancel(),
    Enter({ shiftKey, altKey, ctrlKey, metaKey }) {
      if (shiftKey) return false;
      if (altKey || ctrlKey || metaKey) document.execCommand("insertText", false, "\n");
      else onward(runStart());
    },
  };
  const isFar = (event) => event.ctrlKey || event.metaKey;
  const clear = () => cursor.set("");
  const atRest = {
    Tab: tab,
    Escape: () => root.querySelector("[type=number]").focus(),
    Enter: () => cursor.edit(),
    F2: () => cursor.edit(),
    Delete: clear,
    Backspace: clear,
    ArrowUp: (event) => (isFar(event) ? turnTo(1, 0, cursor.x) : step(-1)),
    ArrowDown: (event) => (isFar(event) ? turnTo(sheet.pages, Infinity, cursor.x) : step(1)),
    ArrowLeft: (event) => cursor.moveTo(cursor.y, isFar(event) ? 0 : cursor.x - 1),
    ArrowRight: (event) => cursor.moveTo(cursor.y, isFar(event) ? Infinity : cursor.x + 1),
    Home: (event) => (isFar(event) ? turnTo(1, 0, 0) : cursor.moveTo(cursor.y, 0)),
    End: (event) => (isFar(event) ? turnTo(sheet.pages, Infinity, Infinity) : cursor.moveTo(cursor.y, Infinity)),
    PageUp: () => turnTo(Math.max(sheet.page - 1, 1), cursor.y, cursor.x),
    PageDown: () => turnTo(sheet.page + 1, cursor.y, cursor.x),
    " ": ({ shiftKey }) => shiftKey && cursor.cell.parentElement.querySelector("input")?.click(),
  };

  // A key that moves on has to wait for a cell that is still on its way, and so does all that is typed after it.
  const typedAhead = [];

  box.addEventListener("keydown", (event) => {
    if (cursor.isTravelling) return holdBack(event);
    const act = (cursor.isEditing ? whileEditing : atRest)[event.key];
    if (act && act(event) !== false) event.preventDefault();
  });

  function holdBack(event) {
    if (event.key !== "Tab" && (event.key !== "Enter" || event.shiftKey)) return;
    event.preventDefault();
    typedAhead.push({ text: box.value, event });
    box.value = "";
  }

  cursor.onArrival = (hasMoved) => {
    if (!hasMoved) typedAhead.length = 0;
    const lastText = hasMoved ? box.value : "";
    while (typedAhead.length && !cursor.isTravelling) {
      const { text, event } = typedAhead.shift();
      if (text) cursor.type(text);
      whileEditing[event.key](event);
    }
    if (cursor.isTravelling) box.value = lastText;
    else if (lastText) cursor.type(lastText);
    else cursor.rest();
  };
}
