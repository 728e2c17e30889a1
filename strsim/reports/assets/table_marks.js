// A person's marks. The live page keeps them on its server, and the offline report in the browser.
// A change is [left id, right id, column, text], as in the decisions file. An empty text takes a mark back.
const isJoin = data.job === "join";
const RIGHT = isJoin ? 1 : 0;
const pairKey = (a, b) => JSON.stringify(isJoin || a < b ? [a, b] : [b, a]);
const marks = new Map(), spellings = new Map();
const storagePrefix = `strsim ${location.pathname} ${data.key} `;
const unsaved = new Map(); // for browsers that give a local file no storage

async function ask(path, parameters = {}, body = undefined) {
  const query = new URLSearchParams({ token: new URLSearchParams(location.search).get("token"), ...parameters });
  const posted = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`${path}?${query}`, posted).catch(() => {
    throw new Error("strsim review is no longer running. Your earlier answers are saved; start it again to go on.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function applyChange([a, b, column, text]) {
  const [map, key] = column === "decision" ? [marks, pairKey(a, b)] : [spellings, a];
  map.delete(key);
  if (text) map.set(key, column === "decision" ? { a, b, same: text === "yes" } : text);
}

// Each change has its own entry, so two tabs never write over each other. An undone mark is stored too.
function storedChanges() {
  const entries = [...unsaved];
  try {
    entries.push(...Object.entries(localStorage).filter(([key]) => key.startsWith(storagePrefix)));
  } catch { /* no storage */ }
  return entries.map(([, text]) => JSON.parse(text)).sort((x, y) => x.order - y.order);
}

function storeChanges(changes) {
  let order = storedChanges().at(-1)?.order ?? 0;
  for (const change of changes) {
    const key = storagePrefix + change[2] + pairKey(change[0], change[1]), text = JSON.stringify({ order: ++order, change });
    try {
      localStorage.setItem(key, text);
    } catch {
      unsaved.set(key, text);
    }
  }
}

function readMarks() {
  marks.clear();
  spellings.clear();
  for (const [a, b, same] of data.decided) applyChange([a, b, "decision", same ? "yes" : "no"]);
  for (const [id, text] of data.spellings) applyChange([id, id, "spelling", text]);
  if (!data.live) for (const { change } of storedChanges()) applyChange(change);
}

const markOf = (a, b) => marks.get(pairKey(a, b))?.same;
const textOf = (same) => (same === undefined ? "" : same ? "yes" : "no");
const opposite = ([a, b, column]) => [a, b, column, column === "decision" ? textOf(markOf(a, b)) : spellings.get(a) ?? ""];

// The ids along a chain of "same" marks between two rows that are marked different, if the changes would make one.
function contradiction(changes) {
  const after = new Map(marks), linked = new Map();
  for (const [a, b, column, text] of changes.filter((change) => change[2] === "decision")) {
    text ? after.set(pairKey(a, b), { a, b, same: text === "yes" }) : after.delete(pairKey(a, b));
  }
  for (const { a, b } of [...after.values()].filter((mark) => mark.same)) {
    for (const [from, to] of [[a, b], [b, a]]) linked.set(from, [...(linked.get(from) ?? []), to]);
  }
  for (const { a, b } of [...after.values()].filter((mark) => !mark.same && linked.has(mark.b))) {
    const paths = new Map([[a, [a]]]);
    for (const [id, path] of paths) {
      if (id === b) return path;
      for (const next of linked.get(id) ?? []) if (!paths.has(next)) paths.set(next, [...path, next]);
    }
  }
  return null;
}

function download() {
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  // The apostrophe keeps a spreadsheet from running or changing the text. strsim takes it off again.
  const safe = (text) => (/^'*(\s*[=+\-@＝＋－＠]|[\t\r]|0\d+$)/.test(text) ? `'${text}` : text);
  const lines = [
    ["left_id", "right_id", "decision", "spelling"],
    ...[...marks.values()].map(({ a, b, same }) => [a, b, textOf(same), ""]),
    ...[...spellings].map(([id, text]) => [id, id, "", safe(text)]),
  ].map((cells) => cells.slice(0, spellings.size ? 4 : 3).map(quoted).join());
  const file = new Blob(["\ufeff" + [...lines, ""].join("\r\n")], { type: "text/csv" });
  make("a", { href: URL.createObjectURL(file), download: "decisions.csv" }).click();
}
