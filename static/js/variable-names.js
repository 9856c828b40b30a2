// What can be a variable's name. gemini/variables.py has the rule that counts.
const LETTER = String.raw`[\p{L}\p{N}_\u0300-\u036f\u0900-\u0dff\u0e00-\u0eff]`;
const NAME = `${LETTER}(?:${LETTER}|[ .-](?=${LETTER})){0,63}`;
const SPACES = String.raw`[ \t\u00a0\u3000]*`;
const PLACE = new RegExp(String.raw`\{\{${SPACES}(${NAME})${SPACES}\}\}`, "gu");

export const isName = (text) => new RegExp(`^${NAME}$`, "u").test(text);
export const namesIn = (text) => [...text.matchAll(PLACE)].map(([, name]) => name);
export const placeOf = (name) => `{{${name}}}`;
