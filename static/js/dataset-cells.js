// What the grid and the dialog that adds a row share.
import { csrfToken } from "./requests.js";

export const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};

/** Fill the {names} of a label. */
export const say = (label, values) => label.replace(/\{(\w+)\}/g, (_, name) => values[name].toLocaleString());

export function fileChip({ name, url, thumbnail }) {
  const picture = thumbnail ? element("img", { src: thumbnail, alt: "", loading: "lazy" }) : element("i", { className: "icon icon-file" });
  const label = element("span", { className: "one-line" }, name);
  return url ? element("a", { className: "cell-file", href: url, target: "_blank", tabIndex: -1 }, picture, label) : element("span", { className: "cell-file" }, picture, label);
}

/** Resolves to the server's JSON, which may name a `problem`, or else to `{failure}`: the status, or 0 for no answer. */
export async function send(url, command) {
  const headers = { "HX-Request": "true", "X-CSRFToken": csrfToken() };
  const body = command instanceof FormData ? command : new Blob([JSON.stringify(command)], { type: "application/json" });
  try {
    const response = await fetch(url, command ? { method: "POST", headers, body } : { headers, cache: "no-store" });
    return response.ok || response.status === 422 ? await response.json() : { failure: response.status };
  } catch {
    return { failure: 0 };
  }
}
