// The page of rows that is shown, and the changes that the server does not have yet. It tells of both by events.
import { send } from "./dataset-cells.js";

const PAUSE_MS = 400;
const LONGEST_WAIT_MS = 10_000;
const CHANGES_AT_ONCE = 20;
const keyOf = (row, column) => `${row}:${column}`;
const isPassing = (failure) => failure !== undefined && ![400, 404, 413].includes(failure);

export class Sheet extends EventTarget {
  /** Each is `{row, column, was, value, place}`. One with a `problem` waits for the user. */
  changes = new Map();
  /** The status of the last save, if it is to be tried again. */
  failure;
  #labels;
  #line = Promise.resolve();
  #timer;
  #waitMs = PAUSE_MS;

  constructor(labels, shown) {
    super();
    this.#labels = labels;
    Object.assign(this, shown);
  }

  changeAt(row, column) {
    return this.changes.get(keyOf(row.id, column.key));
  }

  valueAt(row, column) {
    return this.changeAt(row, column)?.value ?? row.cells[this.columns.indexOf(column)];
  }

  /** `value` is text or a File. */
  set(row, column, value, place) {
    const change = this.changeAt(row, column) ?? { row: row.id, column: column.key, was: row.cells[this.columns.indexOf(column)], place };
    change.value = value;
    if (!change.isConflict) change.problem = "";
    this.changes.set(keyOf(row.id, column.key), change);
    this.#saveSoon(change);
  }

  keep(change) {
    Object.assign(change, { was: change.now, problem: "", isConflict: false });
    this.#saveSoon(change);
  }

  discard(change) {
    this.changes.delete(keyOf(change.row, change.column));
    this.#tell("cell", change);
  }

  /** Requests go one at a time and after what has been typed, so no answer is older than what is shown. */
  ask(path, command, page) {
    return this.#inLine(async () => {
      await this.#save();
      const answer = await send(`${this.#labels.url}${path}/?page=${page ?? this.page}`, typeof command === "function" ? command() : command);
      if (answer.sheet) this.#show(answer.sheet);
      return answer;
    });
  }

  /** For a request that does no harm if it arrives twice. */
  async insist(...request) {
    for (;;) {
      const answer = await this.ask(...request);
      if (!isPassing(answer.failure)) return answer;
      this.failure = answer.failure;
      this.#tell("state");
      await new Promise((done) => setTimeout(done, 4 * PAUSE_MS));
    }
  }

  /** Take in what others have changed, unless the user has started on a cell meanwhile. */
  refresh(isIdle) {
    this.#inLine(async () => {
      const { sheet } = await send(`${this.#labels.url}sheet/?page=${this.page}`);
      if (sheet && isIdle() && Object.keys(sheet).some((name) => JSON.stringify(sheet[name]) !== JSON.stringify(this[name]))) this.#show(sheet);
    });
  }

  #show(sheet) {
    Object.assign(this, sheet);
    if (!this.changes.size) this.failure = undefined;
    this.#tell("page");
  }

  #inLine(task) {
    const done = this.#line.then(task);
    this.#line = done.catch(reportError);
    return done;
  }

  #tell(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  #saveSoon(change) {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#inLine(() => this.#save());
    }, this.#waitMs);
    if (change) this.#tell("cell", change);
  }

  async #save() {
    for (;;) {
      const waiting = [...this.changes.values()].filter((change) => !change.problem);
      if (!waiting.length) return;
      // What may have arrived is sent again unchanged. Otherwise one's own text would look like someone else's.
      const outgoing = (change) => change.sent ?? change.value;
      const texts = waiting.filter((change) => typeof outgoing(change) === "string").slice(0, CHANGES_AT_ONCE);
      const batch = texts.length ? texts : [waiting[0]];
      for (const change of batch) change.sent = outgoing(change);
      const answer = await (texts.length ? this.#sendTexts(batch) : this.#sendFile(batch[0]));
      this.failure = isPassing(answer.failure) ? answer.failure : undefined;
      if (this.failure !== undefined) {
        this.#waitMs = Math.min(this.#waitMs * 2, LONGEST_WAIT_MS);
        this.#saveSoon();
        return this.#tell("state");
      }
      this.#waitMs = PAUSE_MS;
      Object.assign(this.files, answer.files);
      const problem = answer.problem ?? (answer.failure === 404 ? this.#labels.gone : this.#labels.tooLarge);
      batch.forEach((change, index) => this.#settle(change, answer.outcomes?.[index] ?? { problem, now: null, isConflict: false }));
    }
  }

  #sendTexts(batch) {
    return send(`${this.#labels.url}cells/`, { changes: batch.map(({ row, column, was, sent }) => ({ row, column, was, value: sent })) });
  }

  async #sendFile({ row, column, was, sent: file }) {
    if (!(await file.slice(0, 1).arrayBuffer().catch(() => null))) return { problem: this.#labels.unreadable };
    const body = new FormData();
    body.append("dataset", this.#labels.id);
    body.append("change", JSON.stringify({ row, column, was, name: file.name }));
    body.append("file", file, "upload");
    return send(this.#labels.fileUrl, body);
  }

  #settle(change, outcome) {
    const isLatest = change.value === change.sent;
    const row = this.rows.find(({ id }) => id === change.row);
    const index = this.columns.findIndex(({ key }) => key === change.column);
    if (row && index >= 0 && outcome.now !== null) row.cells[index] = outcome.now;
    change.sent = undefined;
    if (!outcome.problem) change.was = outcome.now;
    else if (isLatest || outcome.isConflict) Object.assign(change, outcome);
    if (isLatest && !outcome.problem) this.discard(change);
    else this.#tell("cell", change);
  }
}
