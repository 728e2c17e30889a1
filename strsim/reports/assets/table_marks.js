// A person's marks. A change is [left id, right id, column, text, action], as in the decisions file, and an empty text
// takes a mark back. The changes of one click share an action: its kind, a stamp that sorts by time, and any label.
const pairKey = (a, b) => (isJoin || a < b ? `${a}\0${b}` : `${b}\0${a}`);
const saved = new Map(); // the marks in the decisions file, by pair
const replacedBy = new Map(); // for each action, the marks that it wrote over
let marks = new Map(); // the saved marks, and then those that are on their way
let settledBy = null, lastTime = 0;

const markOf = (a, b) => marks.get(pairKey(a, b));
const kindOf = (mark) => mark?.action.split(" ")[0];
const stampOf = (mark) => mark.action.split(" ")[1] ?? "";
const asChange = (mark, text = mark.text) => [mark.a, mark.b, mark.column, text, mark.action];

function newStamp() {
  lastTime = Math.max(Date.now(), lastTime + 1);
  return lastTime.toString(36) + Math.random().toString(36).slice(2, 6);
}

function applyChanges(map, changes) {
  for (const [a, b, column, text, action] of changes) {
    map.delete(pairKey(a, b));
    if (text) map.set(pairKey(a, b), { a, b, column, text, action });
  }
  return map;
}

function noteReplaced(map, changes) {
  for (const [a, b, , , action] of changes) {
    const mark = map.get(pairKey(a, b));
    if (!replacedBy.has(action)) replacedBy.set(action, new Map());
    if (mark && mark.action !== action) replacedBy.get(action).set(pairKey(a, b), mark);
  }
}

function marksChanged() {
  marks = applyChanges(new Map(saved), unsaved.flatMap((request) => request.changes));
  settledBy = null;
  showMarks();
}

// The marks of each action, latest first.
function actions() {
  const found = Map.groupBy(marks.values(), (mark) => mark.action || mark);
  return [...found.values()].reverse().sort(([x], [y]) => (stampOf(x) < stampOf(y)) - (stampOf(x) > stampOf(y)));
}

// What some marks imply. Rows that are marked the same form a chain, and a "no" holds between two whole chains.
class Chains {
  #parents = new Map();
  #apart = new Map();

  constructor(map) {
    const all = [...map.values()].filter((mark) => mark.column === "decision");
    for (const { a, b } of all.filter((mark) => mark.text === "yes")) this.add(a, b, "yes");
    this.broken = all.find(({ a, b, text }) => text === "no" && !this.add(a, b, "no"));
  }

  #root(id) {
    const path = [];
    for (; this.#parents.has(id); id = this.#parents.get(id)) path.push(id);
    for (const step of path) this.#parents.set(step, id);
    return id;
  }

  #enemies(root) {
    return this.#apart.get(root) ?? this.#apart.set(root, new Set()).get(root);
  }

  // "yes", "no" or undefined. In a join, a left row has one match.
  implied(a, b) {
    if (isJoin) return this.#parents.get(a) === b ? "yes" : this.#parents.has(a) || this.#apart.get(a)?.has(b) ? "no" : undefined;
    return this.#root(a) === this.#root(b) ? "yes" : this.#apart.get(this.#root(a))?.has(this.#root(b)) ? "no" : undefined;
  }

  // Returns false if the answer goes against the others.
  add(a, b, text) {
    const known = this.implied(a, b);
    if (known) return known === text;
    if (isJoin) return Boolean(text === "yes" ? this.#parents.set(a, b) : this.#enemies(a).add(b));
    const [x, y] = [this.#root(a), this.#root(b)];
    for (const enemy of text === "no" ? [x] : this.#enemies(x)) {
      this.#enemies(y).add(enemy);
      this.#enemies(enemy).add(y);
    }
    if (text === "yes") this.#parents.set(x, y);
    return true;
  }
}

const implied = (a, b) => (settledBy ??= new Chains(marks)).implied(a, b);

// The ids along a chain of "same" marks between two rows that are marked different, if the changes would make one.
function contradiction(changes) {
  const after = applyChanges(new Map(marks), changes), { broken } = new Chains(after);
  if (!broken) return null;
  const steps = [...after.values()].filter((mark) => mark.column === "decision" && mark.text === "yes");
  const linked = Map.groupBy(steps.flatMap(({ a, b }) => [[a, b], [b, a]]), ([from]) => from), paths = new Map([[broken.a, [broken.a]]]);
  for (const [id, path] of paths) for (const [, next] of linked.get(id) ?? []) if (!paths.has(next)) paths.set(next, [...path, next]);
  return paths.get(broken.b);
}

function submit(kind, changes) {
  if (trouble) return void tell("refused", `Not saved. ${trouble}`);
  const chain = contradiction(changes);
  if (!chain) return send({ id: newStamp(), kind, changes });
  busyWith(async () => {
    await needRows(chain.map((id) => [id, id]));
    const names = chain.map((id) => nameOf(0, id)).join(" = ");
    tell("refused", `Not saved: your marks would make ${names}, yet say that the first and the last differ. Undo one under Marks.`);
  });
}

// From [left id, right id, column, text]. Returns the action, unless it was refused.
function act(kind, parts, label = "") {
  const action = `${kind} ${newStamp()} ${label}`.trim(), changes = parts.map((part) => [...part.slice(0, 4), action]);
  noteReplaced(marks, changes);
  if (!submit(kind, changes)) return null;
  const own = [...applyChanges(new Map(), changes).values()];
  tell("saved", own.length ? `${describe(own)}.` : "The spelling is taken back.");
  return action;
}

function undo(own = actions().find(([mark]) => mark.action)) {
  if (!own) return void tell("", "There is nothing to undo.");
  const { action } = own[0], isFree = ([key]) => !marks.has(key) || marks.get(key).action === action;
  const restored = [...replacedBy.get(action) ?? []].filter(isFree).map(([, mark]) => asChange(mark));
  if (!submit("undo", [...own.map((mark) => asChange(mark, "")), ...restored])) return;
  askAgain(action);
  const told = tell("saved", `Undone: ${describe(own)}.`);
  needRows(own.slice(-1).map(({ a, b }) => [a, b])).then(() => (told.textContent = `Undone: ${describe(own)}.`), () => {});
}

// One action's marks, in words.
function describe(own) {
  const { a, b, text, action } = own.at(-1), kind = kindOf(own[0]), spelled = own.find((mark) => mark.column === "spelling");
  if (spelled) return `${nameOf(0, spelled.a)} is spelled “${spelled.text}”${own.length > 1 ? ", and merged with the cluster that has that spelling" : ""}`;
  if (kind === "group") return `${action.split(" ").slice(2).join(" ")}: ${counted(own.length, "pair is", "pairs are")} ${text === "yes" ? "the same" : "different"}`;
  if (kind === "eject") return `${nameOf(0, b)} is ejected from its cluster`;
  return `${nameOf(0, a)} is ${text === "yes" ? "the same as" : "different from"} ${nameOf(RIGHT, b)}`;
}
