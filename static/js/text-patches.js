// Applies the ops of playground/rendering/patches.py, which describes them. They count the container's nodes, so
// nothing else may add or remove any; attributes are free to change.

// Browsers lay out all of a block's children, and all of a paragraph's text, whenever one changes. While a long text
// grows, its older content is therefore bundled into these elements, which layout and painting skip. They are gone
// at the end.
const BUNDLE = "settled-text";
const BUNDLE_EVERY_CHARS = 1500;
const BUNDLE_BLOCKS = 40;
const BUNDLE_CHARS = 2000;
const BUNDLES_PER_GROUP = 24;
const BLOCK = /^(p|li|tr|ul|ol|div|h\d|hr|blockquote)$/;

const LANDMARK_CHARS = 12;

const charsSinceBundling = new WeakMap();
const template = document.createElement("template");

export function applyTextOps(container, ops) {
  for (const op of ops) {
    if (op.length === 3) rewriteEnd(container, ...op);
    else if (op.length === 4) replaceNodes(container, ...op);
    else unbundleAll(container);
  }
}

function rewriteEnd(container, rewind, depth, html) {
  const removed = rewind ? lastUnits(container, rewind) : null;
  const restoreSelection = removed && rememberSelectionIn(removed, container);
  removed?.deleteContents();

  const open = [container];
  while (open.length <= depth) open.push(lastChild(open.at(-1)));
  if (/[<&]/.test(html)) {
    const parsed = parseInside(open.slice(1), html);
    open.forEach((element, level) => {
      const nodes = [...parsed[level].childNodes].slice(level < depth ? 1 : 0);
      for (const node of nodes) appendNode(element, node);
    });
  } else if (html) {
    appendNode(open[depth], new Text(html));
  }
  restoreSelection?.();

  const chars = (charsSinceBundling.get(container) ?? 0) + html.length;
  charsSinceBundling.set(container, chars < BUNDLE_EVERY_CHARS ? chars : 0);
  if (chars >= BUNDLE_EVERY_CHARS) bundleOlderContent(container);
}

function replaceNodes(container, path, index, count, html) {
  const open = [container];
  for (const step of path) open.push(open.at(-1).childNodes[step]);
  const range = new Range();
  range.setStart(open.at(-1), index);
  range.setEnd(open.at(-1), index + count);
  const restoreSelection = rememberSelectionIn(range, container);
  const nodes = new Range();
  nodes.selectNodeContents(parseInside(open.slice(1), html).at(-1));
  range.deleteContents();
  range.insertNode(nodes.extractContents());
  restoreSelection?.();
}

// Parses HTML that continues inside the open elements. Returns the root, then the twin of each open element.
function parseInside(open, html) {
  template.innerHTML = open.map((element) => `<${element.localName}>`).join("") + html;
  const parsed = [template.content];
  while (parsed.length <= open.length) parsed.push(parsed.at(-1).firstChild);
  return parsed;
}

function appendNode(parent, node) {
  if (node.nodeType === Node.TEXT_NODE && parent.lastChild?.nodeType === Node.TEXT_NODE) {
    parent.lastChild.appendData(node.data);
  } else {
    parent.append(node);
  }
}

// The range of the last `units` elements and characters.
function lastUnits(container, units) {
  const range = new Range();
  let node = lastLeaf(container);
  for (;;) {
    const size = node.nodeType === Node.TEXT_NODE ? node.length : 1;
    if (size >= units) {
      if (size > units) range.setStart(node, size - units);
      else range.setStartBefore(node);
      range.setEndAfter(container.lastChild);
      return range;
    }
    units -= size;
    while (node.previousSibling?.localName === BUNDLE) unbundle(node.previousSibling);
    node = node.previousSibling ? lastLeaf(node.previousSibling) : node.parentNode;
  }
}

function lastChild(element) {
  while (element.lastChild?.localName === BUNDLE) unbundle(element.lastChild);
  return element.lastChild;
}

function lastLeaf(node) {
  while (node.lastChild) node = lastChild(node);
  return node;
}

function bundleOlderContent(container) {
  for (let element = container; element?.nodeType === Node.ELEMENT_NODE; element = element.lastChild) {
    if (element.localName === "math") return;
    if (element !== container && element.matches("div, table, tr, pre")) continue;
    const nodes = [];
    for (let node = element.lastChild; node && node.localName !== BUNDLE; node = node.previousSibling) nodes.push(node);
    nodes.reverse();
    if (nodes.some((node) => BLOCK.test(node.localName))) {
      if (nodes.length > BUNDLE_BLOCKS) keepingSelection(() => bundle(nodes.slice(0, -1)));
    } else if (nodes.reduce((chars, node) => chars + (node.length ?? inlineLength(node)), 0) > BUNDLE_CHARS) {
      bundleLines(nodes);
    }
  }
}

function inlineLength(element) {
  return element.firstChild?.localName === BUNDLE ? 0 : element.textContent.length + 1;
}

// A bundle ends a line, so it ends at a line break where there is one, and else between words.
function bundleLines(nodes) {
  const inCode = nodes[0].parentElement.closest("pre");
  const lastWith = (gap) => nodes.findLastIndex((node) => node.data?.slice(0, -1).includes(gap));
  let end = inCode ? lastWith("\n") : nodes.slice(0, -1).findLastIndex((node) => node.localName === "br");
  let gap = inCode ? "\n" : null;
  if (end < 0) [end, gap] = [lastWith(" "), " "];
  if (end < 0 && nodes.at(-1).length > 2) [end, gap] = [nodes.length - 1, ""];
  if (end < 0) [end, gap] = [nodes.length - 2, null];
  if (end < 0) return;
  if (gap !== null) {
    const { data } = nodes[end];
    const offset = gap ? data.lastIndexOf(gap, data.length - 2) + 1 : data.length - [...data.slice(-2)].at(-1).length;
    nodes[end].splitText(offset);
  }
  keepingSelection(() => bundle(nodes.slice(0, end + 1)));
}

// Bundles are themselves grouped, or in time there would be too many of them.
function bundle(nodes) {
  let group = nodes[0].previousSibling;
  if (!group || group.childElementCount >= BUNDLES_PER_GROUP) {
    group = document.createElement(BUNDLE);
    nodes[0].before(group);
  }
  const element = group.appendChild(document.createElement(BUNDLE));
  for (const node of nodes) element.append(node);
  if (group.parentNode.localName === "tbody") group.closest("table").className = "bundled";
}

function unbundle(element) {
  keepingSelection(() => element.replaceWith(...element.childNodes));
}

function unbundleAll(container) {
  const groups = container.querySelectorAll(`:not(${BUNDLE}) > ${BUNDLE}`);
  const contentOf = (parent) =>
    [...parent.childNodes].flatMap((node) => (node.localName === BUNDLE ? contentOf(node) : node));
  keepingSelection(() => {
    for (const parent of new Set([...groups].map((group) => group.parentNode))) {
      const nodes = contentOf(parent);
      // Moving nodes while they are laid out costs more for each sibling that they have.
      parent.replaceChildren();
      for (const node of nodes) parent.append(node);
    }
  });
  for (const table of container.querySelectorAll("table.bundled")) table.removeAttribute("class");
  container.normalize();
}

function selectionEnds() {
  const selection = getSelection();
  if (!selection.rangeCount || selection.getRangeAt(0).collapsed) return null;
  return [
    [selection.anchorNode, selection.anchorOffset],
    [selection.focusNode, selection.focusOffset],
  ];
}

function select(ends) {
  if (!ends.every(([node]) => node.isConnected)) return;
  const clamped = ends.flatMap(([node, offset]) => [node, Math.min(offset, node.length ?? node.childNodes.length)]);
  getSelection().setBaseAndExtent(...clamped);
}

// Moving a node takes the selection out of it.
function keepingSelection(moveNodes) {
  const ends = selectionEnds();
  moveNodes();
  if (ends?.some(([node], index) => node !== selectionEnds()?.[index][0])) select(ends);
}

// For a range about to be replaced: returns a function that selects the same words in the new content, if need be.
function rememberSelectionIn(range, container) {
  const ends = selectionEnds();
  if (!ends?.some((end) => range.isPointInRange(...end))) return null;
  const selected = getSelection().getRangeAt(0);
  const words = selected.toString();
  const { startContainer, startOffset } = range;
  const textUpTo = (end) => {
    const stretch = new Range();
    stretch.setStart(startContainer, startOffset);
    stretch.setEnd(...end);
    return stretch.toString();
  };
  const finders = ends.map((end) => {
    if (!range.isPointInRange(...end)) return () => end;
    const distance = textUpTo(end).length;
    const isStart = end[0] === selected.startContainer && end[1] === selected.startOffset;
    const landmark = isStart ? words.slice(0, LANDMARK_CHARS) : words.slice(-LANDMARK_CHARS);
    const lead = isStart ? 0 : landmark.length;
    // Formatting takes characters away, so the words are where they were or somewhat earlier.
    return (text) => {
      const found = text.lastIndexOf(landmark, distance - lead);
      return textPointAfter(startContainer, startOffset, found < 0 ? distance : found + lead, isStart);
    };
  });
  return () => {
    const text = textUpTo([container, container.childNodes.length]);
    select(finders.map((find) => find(text)));
  };
}

// Between two text nodes, a selection starts in the second and ends in the first.
function textPointAfter(node, offset, distance, isStart) {
  const walker = document.createTreeWalker(node.getRootNode(), NodeFilter.SHOW_TEXT);
  const isText = node.nodeType === Node.TEXT_NODE;
  walker.currentNode = isText ? node : (node.childNodes[offset] ?? lastLeaf(node));
  let remaining = distance + (isText ? offset : 0);
  let text = walker.currentNode.nodeType === Node.TEXT_NODE ? walker.currentNode : walker.nextNode();
  for (; text; text = walker.nextNode()) {
    if (remaining < text.length || (remaining === text.length && !isStart)) return [text, remaining];
    remaining -= text.length;
  }
  return [node, offset];
}
