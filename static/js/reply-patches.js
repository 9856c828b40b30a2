// Applies the ops of playground/runs/live_view.py, which describes them.
import { Idiomorph } from "../vendor/idiomorph/idiomorph.js";
import { applyTextOps } from "./text-patches.js";

const byId = (id) => document.getElementById(id);

export function applyOps(ops) {
  for (const [kind, ...details] of ops) {
    if (kind === "text") applyTextOps(byId(details[0]), details[1]);
    else if (kind === "add") byId(details[0]).append(parse(details[1]));
    else morph(parse(details[0]));
  }
}

/** Put a whole reply in place of what the page has of it. Folds that were open stay open. */
export function applySnapshot(reply, html) {
  const fresh = parse(html);
  for (const { id } of reply.querySelectorAll("details[open]")) fresh.querySelector(`#${id}`)?.setAttribute("open", "");
  reply.replaceWith(fresh);
}

function parse(html) {
  return Object.assign(document.createElement("template"), { innerHTML: html }).content.firstElementChild;
}

function morph(fresh) {
  Idiomorph.morph(byId(fresh.id), fresh, {
    callbacks: {
      beforeNodeMorphed: (_, wanted) => !wanted.hasAttribute?.("data-keep"),
      afterNodeAdded: (added) => { for (const kept of added.querySelectorAll?.("[data-keep]") ?? []) kept.removeAttribute("data-keep"); },
      beforeAttributeUpdated: (name) => name !== "open",
    },
  });
}
