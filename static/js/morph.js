/** Makes `shown` look like `fresh` by changing only what differs, so that focus, selection and scrolling stay. */
export function morph(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of shown.getAttributeNames()) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);

  const unmatched = new Set(shown.childNodes);
  let last = null;
  for (const child of [...fresh.childNodes]) {
    let twin = last ? last.nextSibling : shown.firstChild;
    // Only an id is worth looking further for: skipping ahead would pass over the elements that have one.
    while (child.id && twin && twin.id !== child.id) twin = twin.nextSibling;
    if (twin?.nodeName === child.nodeName && twin.id === child.id) {
      unmatched.delete(twin);
      morph(twin, child);
      last = twin;
    } else {
      last = shown.insertBefore(child, last ? last.nextSibling : shown.firstChild);
    }
  }
  // A table's row that no longer belongs stays for as long as it has the focus.
  for (const node of unmatched) if (!node.matches?.("tr:focus-within")) node.remove();
}
