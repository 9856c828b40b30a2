// JSON that survives editing: an object is a Map, which keeps any key in its place, and a number keeps its spelling.

const TOKENS = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*|true|false|null|[{}[\]]/g;
const LONGEST_INLINE_LIST = 56;

export class JsonNumber {
  constructor(spelling) {
    this.spelling = spelling;
  }

  toString() {
    return this.spelling;
  }
}

/** Read an object that the server's reader has accepted, skipping whatever that overlooks. Blank text is empty. */
export function parseObject(text) {
  const tokens = text.slice(text.indexOf("{")).matchAll(TOKENS);
  const next = () => tokens.next().value[0];

  function read(token) {
    if (token === "{") {
      const members = new Map();
      for (let key = next(); key !== "}"; key = next()) members.set(JSON.parse(key), read(next()));
      return members;
    }
    if (token === "[") {
      const items = [];
      for (let item = next(); item !== "]"; item = next()) items.push(read(item));
      return items;
    }
    return /^[-\d]/.test(token) ? new JsonNumber(token) : JSON.parse(token);
  }

  return text.includes("{") ? read(next()) : new Map();
}

export function stringify(value, indent = "") {
  if (value instanceof JsonNumber) return value.spelling;
  if (!isContainer(value)) return JSON.stringify(value);
  const inner = `${indent}  `;
  const block = (lines) => `\n${inner}${lines.join(`,\n${inner}`)}\n${indent}`;
  if (value instanceof Map) {
    const members = [...value].map(([key, member]) => `${JSON.stringify(key)}: ${stringify(member, inner)}`);
    return value.size ? `{${block(members)}}` : "{}";
  }
  const items = value.map((item) => stringify(item, inner));
  const inline = items.join(", ");
  return value.some(isContainer) || inline.length > LONGEST_INLINE_LIST ? `[${block(items)}]` : `[${inline}]`;
}

function isContainer(value) {
  return value instanceof Map || Array.isArray(value);
}
