// Reads and edits one schema in a tree from json-tree.js. Each edit touches only the keywords that it is about.
import { JsonNumber } from "./json-tree.js";

const TYPES = ["string", "number", "integer", "boolean", "array", "object"];
const COMPOSING = ["$ref", "anyOf", "any_of", "oneOf", "allOf", "const", "prefixItems"];
const ORDERINGS = ["propertyOrdering", "property_ordering"];
const OF_ONE_TYPE = ["properties", "required", ...ORDERINGS, "items", "enum", "format"];
const SHOWN = ["type", "nullable", "description", "properties", "required", ...ORDERINGS, "items", "enum"];
const SPELLINGS = { integer: /^-?(0|[1-9]\d*)$/, number: /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/ };

export class SchemaNode {
  #keywords;
  #openapi;

  constructor(value, dialect) {
    this.editable = value instanceof Map;
    this.dialect = dialect;
    this.#keywords = this.editable ? value : new Map();
    this.#openapi = dialect === "openapi";
  }

  /** One of TYPES; "any" when none is given; "custom" when it is written in a way that only the text can edit. */
  get type() {
    if (!this.editable || COMPOSING.some((keyword) => this.#keywords.has(keyword))) return "custom";
    if (!this.#keywords.has("type")) return this.#keywords.has("properties") ? "object" : "any";
    const types = this.#types.filter((type) => type !== "null");
    return types.length === 1 && TYPES.includes(types[0]) ? types[0] : "custom";
  }

  set type(type) {
    const numeric = type === "number" && this.type === "integer";
    if (!numeric && this.type !== "any") OF_ONE_TYPE.forEach((keyword) => this.#keywords.delete(keyword));
    this.#writeType(type, this.nullable);
    if (type === "array" && !this.#keywords.has("items")) this.#keywords.set("items", this.#newText());
  }

  get nullable() {
    return this.#keywords.get("nullable") === true || this.#types.includes("null");
  }

  set nullable(nullable) {
    this.#writeType(this.type, nullable);
    if (this.#options.length) this.#writeOptions(this.#options);
  }

  get description() {
    const description = this.#keywords.get("description");
    return typeof description === "string" ? description : "";
  }

  set description(text) {
    this.#write("description", text);
  }

  /** The enum, one value to a line, or null when its values cannot be shown that way. */
  get choices() {
    const fits = this.type === "string"
      ? (option) => typeof option === "string" && /^\S(.*\S)?$/.test(option)
      : (option) => SPELLINGS[this.type].test(option);
    const suitable = (this.type === "string" || this.type in SPELLINGS) && this.#options.every(fits);
    return suitable ? this.#options.join("\n") : null;
  }

  /** Return false, and change nothing, if a line is not a value of this type. */
  setChoices(text) {
    const lines = [...new Set(text.split("\n").map((line) => line.trim()).filter(Boolean))];
    const spelling = SPELLINGS[this.type];
    if (spelling && !lines.every((line) => spelling.test(line))) return false;
    this.#writeOptions(spelling && !this.#openapi ? lines.map((line) => new JsonNumber(line)) : lines);
    return true;
  }

  /** The keywords that the builder leaves as they are. */
  get others() {
    const hidden = { items: !this.items, properties: this.type !== "object", enum: this.choices === null };
    return [...this.#keywords.keys()].filter((keyword) => !SHOWN.includes(keyword) || hidden[keyword] === true);
  }

  get items() {
    return this.type === "array" && this.#keywords.has("items") ? this.#node(this.#keywords.get("items")) : null;
  }

  /** Field names in the order that the model will write them. */
  get names() {
    const ordered = this.#list(this.#ordering).filter((name) => this.#properties.has(name));
    return [...new Set([...ordered, ...this.#properties.keys()])];
  }

  field(name) {
    return this.#node(this.#properties.get(name));
  }

  isRequired(name) {
    return this.#list("required").includes(name);
  }

  setRequired(name, required) {
    const others = this.#list("required").filter((each) => each !== name);
    this.#write("required", required ? [...others, name] : others);
  }

  /** Add a required text field, and return its name. */
  add(stem) {
    let name = stem;
    for (let number = 2; this.#properties.has(name); number++) name = `${stem}_${number}`;
    if (!this.#keywords.has("type")) this.#writeType("object", this.nullable);
    this.#keywords.set("properties", this.#properties.set(name, this.#newText()));
    this.setRequired(name, true);
    this.#writeOrdering(this.names);
    return name;
  }

  rename(name, newName) {
    const renamed = (each) => (each === name ? newName : each);
    this.#keywords.set("properties", new Map([...this.#properties].map(([key, value]) => [renamed(key), value])));
    for (const keyword of ["required", ...ORDERINGS]) {
      if (this.#list(keyword).includes(name)) this.#write(keyword, [...new Set(this.#list(keyword).map(renamed))]);
    }
  }

  move(name, step) {
    const names = this.names;
    const index = names.indexOf(name);
    names.splice(index + step, 0, ...names.splice(index, 1));
    this.#keywords.set("properties", new Map(names.map((each) => [each, this.#properties.get(each)])));
    this.#writeOrdering(names);
  }

  remove(name) {
    this.#properties.delete(name);
    this.setRequired(name, false);
    this.#writeOrdering(this.names);
  }

  get #types() {
    return [this.#keywords.get("type") ?? []].flat().map((type) => (typeof type === "string" ? type.toLowerCase() : ""));
  }

  get #properties() {
    const properties = this.#keywords.get("properties");
    return properties instanceof Map ? properties : new Map();
  }

  get #options() {
    return this.#list("enum").filter((option) => option !== null);
  }

  get #ordering() {
    return ORDERINGS.find((keyword) => this.#keywords.has(keyword)) ?? ORDERINGS[0];
  }

  #node(value) {
    return new SchemaNode(value, this.dialect);
  }

  #newText() {
    return new Map([["type", this.#openapi ? "STRING" : "string"]]);
  }

  #list(keyword) {
    const list = this.#keywords.get(keyword);
    return Array.isArray(list) ? list : [];
  }

  #write(keyword, value) {
    if (value.length) this.#keywords.set(keyword, value);
    else this.#keywords.delete(keyword);
  }

  #writeType(type, nullable) {
    if (this.#openapi) this.#keywords.set("type", type.toUpperCase());
    else this.#keywords.set("type", nullable ? [type, "null"] : type);
    if (this.#openapi && nullable) this.#keywords.set("nullable", true);
    else this.#keywords.delete("nullable");
  }

  // JSON Schema allows null only if the enum lists it too.
  #writeOptions(options) {
    this.#write("enum", options.length && this.nullable && !this.#openapi ? [...options, null] : options);
  }

  // OpenAPI gives the order of the properties no meaning, so there it has to be stated.
  #writeOrdering(names) {
    if (this.#openapi || this.#keywords.has(this.#ordering)) this.#write(this.#ordering, names);
  }
}
