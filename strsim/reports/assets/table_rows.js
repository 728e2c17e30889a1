// Rows and lists of cards. The live page asks its server for them, and the offline report holds them.
// A row travels as [id, outcome, fingerprint, ...cells], under its position from 0.
const isJoin = data.job === "join";
const RIGHT = isJoin ? 1 : 0;
const FOLDED = { ß: "ss", æ: "ae", œ: "oe", þ: "th", ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ς: "σ" };
const rowsAt = [new Map(), new Map()], rowsById = [new Map(), new Map()];
const rowAt = (side, at) => rowsAt[side].get(at);
const cellsOf = (row) => `“${row.cells.filter(Boolean).slice(0, 3).join(", ").slice(0, 90) || "blank"}”`;
const contentOf = (row) => cellsOf(row) + (data.byValue ? "" : ` (row ${number(row.at + 1)})`);
const nameOf = (side, id) => (rowsById[side].has(id) ? contentOf(rowsById[side].get(id)) : `the row with the id ${id}`);

function keepRows(sides = []) {
  sides.forEach((rows, side) => Object.entries(rows).forEach(([at, [id, outcome, print, ...cells]]) => {
    const row = { at: Number(at), id, outcome, print, cells };
    rowsAt[side].set(row.at, row);
    if (!rowsById[side].has(id)) rowsById[side].set(id, row);
  }));
}

async function ask(path, parameters = {}, body = undefined) {
  const query = new URLSearchParams({ token: new URLSearchParams(location.search).get("token"), ...parameters });
  const posted = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`${path}?${query}`, posted).catch(() => {
    throw new Error("strsim review is no longer running. Run the same command again to go on.");
  });
  if (response.status === 403) throw new Error("strsim review has been started again. Go on at the address that it printed.");
  const answer = await response.json().catch(() => ({ error: "strsim review did not answer; see its terminal." }));
  if (answer.error) throw new Error(answer.error);
  keepRows(answer.rows);
  return answer;
}

// Fetches the rows of any of these pairs of ids that the page has not seen.
async function needRows(pairs) {
  const missing = [0, 1].map((end) => pairs.map((pair) => pair[end]).filter((id) => !rowsById[end && RIGHT].has(id)));
  if (data.live && missing.flat().length) await ask("/rows", {}, missing);
}

const searchable = (text) => text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'’‘ʼ`]/g, "")
  .replace(/./gu, (letter) => FOLDED[letter] ?? letter).replace(/[\p{P}\p{Sm}\s]+/gu, " ");
const textOf = (row) => (row.text ??= searchable(row.cells.join(" ")));

// The report's rows that hold every word.
function rowsHolding(side, query) {
  const words = searchable(query).split(" ").filter(Boolean);
  return [...rowsAt[side].values()].filter((row) => row.id === query.trim() || words.every((word) => textOf(row).includes(word)));
}

function absentRows(side) {
  const absent = data.live ? 0 : data.rowsInAll[side] - rowsAt[side].size;
  return absent ? `${counted(absent, "row is", "rows are")} not in this page, and so not searched; strsim review searches all.` : "";
}

function searchReport(query) {
  const found = rowsHolding(0, query), wanted = new Set(found.map((row) => row.at));
  const rowsOf = (card) => [card.anchor, ...(isJoin ? [] : card.others.map((other) => other.row))];
  const cards = [...data.lists.taken, ...data.lists.misses].filter((card) => rowsOf(card).some((at) => wanted.has(at)));
  const key = (at) => (data.byValue ? rowAt(0, at).cells[0] : at), listed = new Set(cards.flatMap(rowsOf).map(key));
  const loose = found.filter((row) => !listed.has(key(row.at)));
  return { found: found.length, all: [...cards, ...loose.map((row) => ({ label: row.outcome, anchor: row.at, size: 1, copies: 0, others: [] }))] };
}

// `list` has a name, a search, and the revision of the result that its earlier cards came from.
async function fetchCards(list, start, count) {
  if (data.live) return ask("/list", { name: list.name, search: list.search, learnt: list.learnt, start, count });
  const { all, found } = list.name === "search" ? searchReport(list.search) : { all: data.lists[list.name] };
  return { cards: all.slice(start, start + count), inAll: all.length, found };
}

// The rows that one row could be matched to, most alike first.
async function fetchPartners(anchor, query, count) {
  if (data.live) return ask("/partners", { row: anchor.at, search: query, count });
  const grams = (row) => (row.grams ??= new Set([...textOf(row)].map((_, at) => textOf(row).slice(at, at + 2))));
  const own = grams(anchor), likeness = (row) => [...grams(row)].filter((gram) => own.has(gram)).length / (own.size + grams(row).size + 1);
  const ranked = rowsHolding(RIGHT, query).filter((row) => isJoin || row.id !== anchor.id).map((row) => [likeness(row), row.at]);
  return { best: ranked.sort((x, y) => y[0] - x[0]).slice(0, count).map(([, at]) => at), inAll: ranked.length };
}
