// One card: a row, and the rows that it is compared with.
const MOST_COLUMNS_AT_FIRST = 6, MOST_PARTNERS_SHOWN = 8;
const twoPlaces = (score) => (Math.floor(score * 100 + 1e-6) / 100).toFixed(2);

// The text, with whatever is outside its longest common subsequence with the other marked. Case is ignored.
function differences(text, other) {
  if (!other || text === other) return [text];
  const characters = [...text], a = characters.map((c) => c.toLowerCase()), b = [...other].map((c) => c.toLowerCase());
  const table = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      table[i][j] = a[i] === b[j] ? table[i + 1][j + 1] + 1 : Math.max(table[i + 1][j], table[i][j + 1]);
    }
  }
  if (table[0][0] < 0.6 * Math.min(a.length, b.length)) return [make("mark", {}, text)];
  const runs = [];
  for (let i = 0, j = 0; i < a.length; ) {
    const same = a[i] === b[j];
    if (!same && j < b.length && table[i][j + 1] >= table[i + 1][j]) { j++; continue; }
    if (runs.at(-1)?.same !== same) runs.push({ same, text: "" });
    runs.at(-1).text += characters[i++];
    j += same;
  }
  // A letter or two in common between longer differences is chance.
  const isChance = (run, at) => run.text.length < 3 && runs[at - 1]?.text.length > 1 && runs[at + 1]?.text.length > 1;
  return runs.map((run, at) => ((run.same && !isChance(run, at)) || !run.text.trim() ? run.text : make("mark", {}, run.text)));
}

function shareBar(percent) {
  const bar = make("i");
  bar.style.width = `${percent * 0.6}px`;
  return make("span", { class: "share", title: "This column's share of the score" }, bar, `${percent}%`);
}

// In a join, a row has one match, so a new "same" replaces an earlier one.
function markSame(anchor, row) {
  const replaced = [...marks.values()].filter((mark) => isJoin && mark.same && mark.a === anchor.id && mark.b !== row.id);
  return [...replaced.map(({ a, b }) => [a, b, "decision", ""]), [anchor.id, row.id, "decision", "yes"]];
}

function actions(anchor, row, rows) {
  const button = (label, style, isPressed, changes) => {
    const attributes = { class: style, "aria-label": `${label}: row ${row.at + 1}`, "aria-pressed": isPressed };
    return make("button", { ...attributes, click: () => decide(changes) }, label);
  };
  const marking = (others, text) => others.map((other) => [other.id, row.id, "decision", text]);
  const rest = isJoin ? [] : rows.filter((other) => other.id !== row.id), mark = markOf(anchor.id, row.id);
  const isEjected = rest.length > 1 && rest.every((other) => markOf(other.id, row.id) === false);
  const isPair = row !== anchor && (isJoin || row.id !== anchor.id), unejected = isEjected ? marking(rest, "") : [];
  const otherMarks = rest.filter((other) => other !== anchor && row !== anchor && markOf(other.id, row.id) !== undefined);
  return [
    isPair && button("Same", "yes", mark === true, mark === true ? marking([anchor], "") : [...unejected, ...markSame(anchor, row)]),
    isPair && button("Different", "no", mark === false, [...unejected, ...marking([anchor], mark === false ? "" : "no")]),
    rest.length > 1 && button("Eject", "no eject", isEjected, marking(rest, isEjected ? "" : "no")),
    ...otherMarks.map((other) => make("small", { class: "marked" }, `${markOf(other.id, row.id) ? "same as" : "not"} row ${number(other.at + 1)}`)),
  ];
}

function drawRow(anchor, row, rows, columns) {
  const isAnchor = row === anchor;
  const cell = (at) => make(
    "td",
    { class: "cell", "data-label": data.columns[at] },
    row.cells[at] !== "" && make("bdi", {}, isAnchor ? row.cells[at] : differences(row.cells[at], anchor.cells[at])),
    data.columns.length > 1 && row.shares?.[at] > 0 && shareBar(row.shares[at]),
  );
  const where = !row.isValue ? `row ${number(row.at + 1)}` : row.count ? counted(row.count, "row") : "in the mapping";
  const hasScore = row.score !== undefined && row.score !== null;
  return make(
    "tr",
    { class: isAnchor ? "anchor" : "other", "data-row": `${anchor.at} ${isAnchor ? "" : row.at}` },
    make("td", { class: "where", title: `id ${row.id}` }, where, make("small", {}, row.role)),
    columns.map(cell),
    make("td", { class: "score", "data-label": hasScore ? "score" : "", title: row.reason ?? "" }, hasScore ? twoPlaces(row.score) : ""),
    make("td", { class: "actions" }, actions(anchor, row, rows)),
  );
}

function drawTable(anchor, rows, columns, cardRows = rows) {
  const heads = ["", ...columns.map((at) => data.columns[at]), "score", ""].map((name) => make("th", { scope: "col" }, name));
  return make("table", {}, make("thead", {}, make("tr", {}, heads)), make("tbody", {}, rows.map((row) => drawRow(anchor, row, cardRows, columns))));
}

// Columns in which filled cells differ come first, and are never hidden.
function orderedColumns(rows) {
  const filled = data.columns.map((_, at) => at).filter((at) => rows.some((row) => row.cells[at] !== ""));
  const differs = (at) => new Set(rows.map((row) => searchable(row.cells[at]).trim()).filter(Boolean)).size > 1;
  const weight = (at) => rows.reduce((sum, row) => sum + (row.shares?.[at] ?? 0), 0);
  const differing = filled.filter(differs), rest = filled.filter((at) => !differs(at)).sort((a, b) => weight(b) - weight(a));
  return { all: [...differing, ...rest], atFirst: Math.max(differing.length + 1, MOST_COLUMNS_AT_FIRST) };
}

function spellingInput(anchor, rows, spelling) {
  const earlier = rows.map((row) => row.id).filter((id) => spellings.has(id));
  const input = make("input", { class: "spelling", "aria-label": `Canonical spelling of row ${anchor.at + 1}` });
  input.value = spellings.get([...spellings.keys()].findLast((id) => earlier.includes(id))) ?? spelling;
  input.onchange = () => decide([...earlier.map((id) => [id, id, "spelling", ""]), [anchor.id, anchor.id, "spelling", input.value.trim()]]);
  return make("label", { class: "soft spelled" }, "Spell as ", input);
}

function partnerSearch(anchor) {
  const results = make("div", { class: "scroll" }), input = make("input", { type: "search", "aria-label": `Find a match for row ${anchor.at + 1}` });
  input.oninput = () => attempt(async () => {
    const query = input.value, { rows, inAll } = query.trim() ? await findPartners(query) : { rows: [], inAll: 0 };
    if (query !== input.value) return;
    const shown = rows.filter((row) => isJoin || row.id !== anchor.id).slice(0, MOST_PARTNERS_SHOWN);
    const said = query.trim() && `${counted(inAll, "row")} found${inAll > MOST_PARTNERS_SHOWN ? "; type more to narrow them" : ""}. ${absentRows(RIGHT)}`;
    results.replaceChildren(make("p", { class: "soft" }, said), shown.length ? drawTable(anchor, shown, orderedColumns(shown).all, [anchor]) : "");
  });
  return make("details", { class: "partners" }, make("summary", {}, isJoin ? "Search the right table" : "Find another duplicate"), input, results);
}

function drawGroup(group) {
  const isCluster = group.size > 0, isValue = isCluster && data.byValue;
  const anchor = { ...rowAt(0, group.anchor), isValue, count: group.copies + 1, role: isJoin ? "left" : isCluster ? "canonical" : "" };
  const others = group.others.map((other) => ({ ...other, ...rowAt(RIGHT, other.row), isValue, role: !isJoin ? "" : other.chosen ? "match" : "candidate" }));
  const rows = [anchor, ...others], { all, atFirst } = orderedColumns(isJoin ? rows.slice(0, 2) : rows);
  const holder = make("div", { class: "scroll" }, drawTable(anchor, rows, all.slice(0, atFirst)));
  const widen = (event) => holder.replaceChildren(drawTable(anchor, rows, event.target.open ? all : all.slice(0, atFirst)));
  const size = counted(group.size, "row") + (group.lines > others.length ? `; only the ${others.length} least certain are shown` : "");
  return make(
    "section",
    { class: "card group" },
    make(
      "header",
      {},
      make("h3", {}, group.label),
      isCluster && make("span", { class: "soft" }, size),
      make("span", { class: "soft" }, others[0]?.reason ?? ""),
      data.byValue && (isCluster || group.isFound) && spellingInput(anchor, rows, group.spelling ?? anchor.cells[0]),
    ),
    holder,
    make("footer", {}, all.length > atFirst && make("details", { toggle: widen }, make("summary", {}, counted(all.length - atFirst, "more column"))), partnerSearch(anchor)),
  );
}

function drawMark([a, b, column, text]) {
  const words = column === "spelling" ? `${nameOf(0, a)} is spelled “${text}”` : `${nameOf(0, a)} is ${text === "yes" ? "the same as" : "different from"} ${nameOf(RIGHT, b)}`;
  return make("section", { class: "card mark" }, make("span", {}, words), make("button", { click: () => decide([[a, b, column, ""]]) }, "Undo"));
}
