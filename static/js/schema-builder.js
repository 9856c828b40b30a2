// The field-by-field view of a schema.
import { parseObject, stringify } from "./json-tree.js";
import { SchemaNode } from "./schema-node.js";

const MOST_ROWS = 300;

export class SchemaBuilder {
  #container;
  #template;
  #onChange;
  #tree;
  #root;
  #rowsLeft;
  #rows = new Map();

  /** onChange gets the new text, and the control that was typed in, if any. */
  constructor(container, template, onChange) {
    this.#container = container;
    this.#template = template;
    this.#onChange = onChange;
  }

  show(text, dialect) {
    this.#tree = parseObject(text);
    if (!this.#tree.size) this.#tree.set("type", dialect === "openapi" ? "OBJECT" : "object");
    this.#root = new SchemaNode(this.#tree, dialect);
    this.#draw();
  }

  #draw() {
    this.#rowsLeft = MOST_ROWS;
    this.#rows.clear();
    this.#container.replaceChildren(this.#row(this.#root, "root", { path: () => [] }));
  }

  #changed(typedIn) {
    this.#onChange(stringify(this.#tree), typedIn);
  }

  /** After a change of shape, draw again and put the focus on the first usable one of these parts of a row. */
  #reshaped(path, ...names) {
    this.#changed();
    this.#draw();
    const parts = this.#rows.get(JSON.stringify(path)) ?? {};
    const control = names.map((name) => parts[name]).find((part) => part && !part.disabled);
    control?.focus();
    control?.select?.();
  }

  /** A row is the "root", a "field" or an array's "item". Its path is a function, since a rename changes it. */
  #row(node, kind, place) {
    const row = this.#template.content.firstElementChild.cloneNode(true);
    for (const part of row.querySelectorAll("[data-for]")) {
      if (part.dataset.for !== kind) part.remove();
    }
    const parts = Object.fromEntries([...row.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));
    this.#rows.set(JSON.stringify(place.path()), parts);
    this.#rowsLeft--;
    this.#wireValue(node, parts, place);
    if (kind === "field") this.#wireField(parts, place);
    this.#drawChildren(node, parts, place);
    return row;
  }

  #wireValue(node, { type, nullable, description, choices, choicesError, others }, { path }) {
    const known = !["any", "custom"].includes(node.type);
    for (const option of type.querySelectorAll("[disabled]")) option.hidden = option.value !== node.type;
    Object.assign(type, { value: node.type, disabled: node.type === "custom" });
    type.onchange = () => {
      node.type = type.value;
      this.#reshaped(path(), "type");
    };

    Object.assign(nullable, { checked: node.nullable, disabled: !known });
    nullable.onchange = () => {
      node.nullable = nullable.checked;
      this.#changed();
    };

    Object.assign(description, { value: node.description, hidden: !node.editable });
    description.oninput = () => {
      node.description = description.value;
      this.#changed(description);
    };

    Object.assign(choices, { value: node.choices ?? "", hidden: node.choices === null });
    choices.oninput = () => {
      if (showValidity(choices, choicesError, node.setChoices(choices.value))) this.#changed(choices);
    };

    others.hidden = !node.others.length;
    others.querySelector("code").textContent = node.others.join(", ");
  }

  #wireField({ name, nameError, required, up, down, remove }, place) {
    const { parent, index, count } = place;
    name.value = place.name;
    name.oninput = () => {
      const wanted = name.value.trim();
      const free = wanted === place.name || (wanted !== "" && !parent.names.includes(wanted));
      if (!showValidity(name, nameError, free)) return;
      parent.rename(place.name, wanted);
      place.name = wanted;
      this.#changed(name);
    };

    required.checked = parent.isRequired(place.name);
    required.onchange = () => {
      parent.setRequired(place.name, required.checked);
      this.#changed();
    };

    for (const [button, step] of [[up, -1], [down, 1]]) {
      button.disabled = index + step < 0 || index + step >= count;
      button.onclick = () => {
        parent.move(place.name, step);
        this.#reshaped(place.path(), button.dataset.part, "up", "down");
      };
    }

    remove.onclick = () => {
      parent.remove(place.name);
      this.#reshaped(place.path().slice(0, -1), "add");
    };
  }

  #drawChildren(node, { children, list, add, tooMany }, { path }) {
    children.hidden = node.type !== "object" && !node.items;
    add.hidden = node.type !== "object";
    add.onclick = () => this.#reshaped([...path(), node.add(add.dataset.stem)], "name");
    if (node.items) list.append(this.#row(node.items, "item", { path: () => [...path(), 0] }));
    const names = node.type === "object" ? node.names : [];
    for (const [index, name] of names.entries()) {
      if (this.#rowsLeft <= 0) {
        [tooMany.hidden, add.hidden] = [false, true];
        break;
      }
      const place = { parent: node, name, index, count: names.length, path: () => [...path(), place.name] };
      list.append(this.#row(node.field(name), "field", place));
    }
  }
}

function showValidity(control, message, valid) {
  control.ariaInvalid = String(!valid);
  message.hidden = valid;
  return valid;
}
