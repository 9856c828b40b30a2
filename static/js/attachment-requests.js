import { csrfToken } from "./requests.js";

// Browsers open six connections to a server, and the rest of the page needs some.
const UPLOADS_AT_ONCE = 3;
const PROBLEMS = { 0: "offline", 404: "gone", 413: "tooLarge", 502: "offline", 503: "offline", 507: "diskFull" };
const waiting = [];
let uploading = 0;

/**
 * Resolves to `{ok, text}` when the server answers in its own words, else to `{problem}`, which names one of the
 * tray's messages. Only XMLHttpRequest reports the progress of an upload.
 */
export const post = (url, body, options) => send("POST", url, body, options);
export const get = (url) => send("GET", url);

function send(method, url, body, { signal, onProgress } = {}) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.setRequestHeader("HX-Request", "true");
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    request.onloadend = () => resolve(answerOf(request));
    signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}

function answerOf(request) {
  const { status, responseText: text } = request;
  if (status === 403 || request.getResponseHeader("HX-Redirect")) return { problem: "signedOut" };
  if (status === 200 || status === 422) return { ok: status === 200, text };
  return { problem: PROBLEMS[status] ?? "failed" };
}

/** Upload a file once it is its turn. Resolves as `post` does. */
export async function upload(url, file, options) {
  if (uploading < UPLOADS_AT_ONCE) uploading += 1;
  else await new Promise((start) => waiting.push(start));
  try {
    await file.slice(0, 1).arrayBuffer(); // Fails for a folder, and for a file that has gone since it was chosen.
    if (options.signal.aborted) return {};
    const body = new FormData();
    body.append("name", file.name);
    body.append("file", file, "upload");
    return await post(url, body, options);
  } catch {
    return { problem: "unreadable" };
  } finally {
    if (waiting.length) waiting.shift()();
    else uploading -= 1;
  }
}

/** The elements, such as chips, in a piece of HTML from the server. */
export function chipsIn(html) {
  return [...Object.assign(document.createElement("template"), { innerHTML: html }).content.children];
}
