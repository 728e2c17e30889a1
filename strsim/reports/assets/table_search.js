// Rows, and finding them. A row travels as [id, outcome, ...cells], under its position from 0.
const MOST_FOUND = 200;
const FOLDED = { ß: "ss", æ: "ae", œ: "oe", þ: "th", ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ς: "σ" };
const asRow = (at, [id, outcome, ...cells]) => ({ at: Number(at), id, outcome, cells });
const rowAt = (side, at) => asRow(at, data.rows[side][at]);
const contentOf = (row) => `“${row.cells.filter(Boolean).slice(0, 3).join(", ").slice(0, 90) || "blank"}” (row ${number(row.at + 1)})`;

function nameOf(side, id) {
  data.byId ??= data.rows.map((rows) => new Map(Object.entries(rows).reverse().map(([at, row]) => [row[0], at])));
  return data.byId[side].has(id) ? contentOf(rowAt(side, data.byId[side].get(id))) : `the row with the id ${id}`;
}

const searchable = (text) => text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f'’‘ʼ`]/g, "")
  .replace(/./gu, (letter) => FOLDED[letter] ?? letter).replace(/[\p{P}\p{Sm}\s]+/gu, " ");

// The positions of the page's rows that hold every word.
function searchPage(side, query) {
  data.texts ??= data.rows.map((rows) => Object.entries(rows).map(([at, [id, , ...cells]]) => [Number(at), searchable([id, ...cells].join(" "))]));
  const words = searchable(query).split(" ").filter(Boolean);
  return data.texts[side].filter(([, text]) => words.every((word) => text.includes(word))).map(([at]) => at);
}

function absentRows(side) {
  const absent = data.live ? 0 : data.rowsInAll[side] - Object.keys(data.rows[side]).length;
  return absent ? `${counted(absent, "row is", "rows are")} not in this page, and so not searched; strsim review searches all.` : "";
}

async function findPartners(query) {
  if (!data.live) {
    const found = searchPage(RIGHT, query);
    return { rows: found.slice(0, MOST_FOUND).map((at) => rowAt(RIGHT, at)), inAll: found.length };
  }
  const { rows, inAll } = await ask("/rows", { search: query });
  return { rows: Object.entries(rows).map(([at, row]) => asRow(at, row)), inAll };
}
