// The browser's copies of a draft. Each is {edits, bases, sent, lane}: the fields that were changed, what the server had
// for each of them, the Run that was on its way, and the lane of a comparison.
// A tab keeps all its own edits, so that another tab cannot take them
// away; the browser keeps those that the server lacks, in case the tab is closed.
const { user } = document.getElementById("composer").dataset;
const keyOf = (path) => `draft:${user}:${path}`;

// Storage may be full or forbidden. The server's copy does not depend on it.
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

export function readCopies(path) {
  const read = (storage) => attempt(() => JSON.parse(window[storage].getItem(keyOf(path))));
  return { ofTab: read("sessionStorage"), unsaved: read("localStorage") };
}

export function writeCopies(path, { ofTab, unsaved }) {
  for (const [storage, copy] of [["sessionStorage", ofTab], ["localStorage", unsaved]]) {
    if (copy === undefined) continue;
    attempt(() => window[storage].removeItem(keyOf(path)));
    if (copy) attempt(() => window[storage].setItem(keyOf(path), JSON.stringify(copy)));
  }
}
