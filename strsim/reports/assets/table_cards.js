// One card: a row, and the rows that it is compared with. A card is drawn once, so nothing moves under the pointer.
// Its parts that show marks have an `update`.
const MOST_COLUMNS_AT_FIRST = 6, PARTNERS_SHOWN = 8, MORE_LINES = 100;
const twoPlaces = (score) => (Math.floor(score * 100 + 1e-6) / 100).toFixed(2);

function updated(element, update) {
  element.classList.add("updated");
  (element.update = () => update(element))();
  return element;
}

// The second click of a double click is not an answer. It is known by its count. Some pointers count no clicks, so it
// is also known by the pause from the end of the first one's work to its press, which slow work cannot stretch.
const DOUBLE_CLICK_MILLISECONDS = 400;
let pressedAt = -Infinity;
addEventListener("mousedown", (event) => (pressedAt = event.timeStamp), true);
function once(work) {
  let doneAt = -Infinity;
  return (event) => {
    if (event.detail > 1 || (event.detail === 1 && pressedAt - doneAt < DOUBLE_CLICK_MILLISECONDS)) return;
    work(event);
    if (event.detail) doneAt = performance.now();
  };
}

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

// Stray spaces are shown, or two values would look the same.
function drawText(text, other) {
  const shown = (own) => own?.replace(/^ +| +$| {2,}/g, (spaces) => "␣".repeat(spaces.length));
  return make("bdi", {}, differences(shown(text), shown(other)));
}

function shareBar(percent) {
  const bar = make("i");
  bar.style.width = `${percent * 0.6}px`;
  return make("span", { class: "share", title: "This column's share of the score" }, bar, `${percent}%`);
}

// In a join, a row has one match, so a new "same" replaces an earlier one.
function marking(a, b, text) {
  const isReplaced = (mark) => (isJoin ? mark.a === a && mark.text === "yes" : mark.b === b && kindOf(mark) === "eject");
  const replaced = text === "yes" ? [...marks.values()].filter(isReplaced) : [];
  return [...replaced.map((mark) => asChange(mark, "")), [a, b, "decision", text]];
}

function ejecting(row, rest) {
  const ties = [...marks.values()].filter((mark) => mark.text === "yes" && mark.column === "decision" && [mark.a, mark.b].includes(row.id));
  const kept = rest.filter((other) => !ejectionOf(other, rest));
  return [...ties.map((mark) => asChange(mark, "")), ...(kept.length ? kept : rest).map((other) => [other.id, row.id, "decision", "no"])];
}

const ejectionOf = (row, rest) => rest.map((other) => markOf(other.id, row.id)).find((mark) => kindOf(mark) === "eject" && mark.b === row.id);

// A button that is pressed already does nothing, so a key that is hit twice counts once.
function actionCell(anchor, row, rows) {
  const rest = () => (isJoin ? [] : rows.filter((other) => other.id !== row.id)), isPair = row !== anchor && (isJoin || row.id !== anchor.id);
  const button = (label, style, isPressed, work) => updated(
    make("button", { class: style, "aria-label": `${label}: ${contentOf(row)}`, click: once(() => isPressed() || work()) }, label),
    (element) => element.setAttribute("aria-pressed", Boolean(isPressed())),
  );
  const answer = (label, text) => {
    const isPressed = () => markOf(anchor.id, row.id)?.text === text && kindOf(markOf(anchor.id, row.id)) !== "eject";
    return button(label, text, isPressed, () => act("mark", marking(anchor.id, row.id, text)));
  };
  return make(
    "td",
    { class: "actions" },
    isPair && [answer("Same", "yes"), answer("Different", "no")],
    rest().length > 1 && button("Eject", "eject", () => ejectionOf(row, rest()), () => act("eject", ejecting(row, rest()))),
  );
}

// `cardRows` are those that the row can be ejected from. Without them, it has no buttons.
function drawRow(anchor, row, columns, cardRows) {
  const isAnchor = row === anchor, other = isAnchor ? anchor.beside : anchor;
  const cell = (at) => make(
    "td",
    { class: "cell", "data-label": data.columns[at] },
    row.cells[at] !== "" && drawText(row.cells[at], other?.cells[at]),
    data.columns.length > 1 && row.shares?.[at] > 0 && shareBar(row.shares[at]),
  );
  const where = !row.isValue ? `row ${number(row.at + 1)}` : row.count ? counted(row.count, "row") : "in the mapping";
  const hasScore = typeof row.score === "number", buttons = cardRows && actionCell(anchor, row, cardRows);
  return make(
    "tr",
    { class: (isAnchor ? "anchor" : "other") + (buttons?.children.length ? " stop" : ""), tabindex: -1 },
    make("th", { class: "where", scope: "row", title: `id ${row.id}` }, where, make("small", {}, row.role ?? "")),
    columns.map(cell),
    make("td", { class: "score", "data-label": hasScore ? "score" : "", title: row.reason ?? "" }, hasScore ? twoPlaces(row.score) : ""),
    buttons ?? null,
  );
}

function tableOf(columns, bodies, hasButtons = true) {
  const head = (name, isShown = true) => make("th", { scope: "col" }, make("span", { class: isShown ? "" : "unseen" }, name));
  const heads = [head("row", false), ...columns.map((at) => head(data.columns[at])), head("score"), hasButtons && head("answer", false)];
  return make("table", {}, make("thead", { class: data.byValue ? "unseen" : "" }, make("tr", {}, heads)), bodies.map((rows) => make("tbody", {}, rows)));
}

const drawTable = (anchor, rows, columns, cardRows) => tableOf(columns, [rows.map((row) => drawRow(anchor, row, columns, cardRows))], Boolean(cardRows));

// Columns in which filled cells differ come first, and are never hidden.
function orderedColumns(rows) {
  const filled = data.columns.map((_, at) => at).filter((at) => rows.some((row) => row.cells[at] !== ""));
  const differs = (at) => new Set(rows.map((row) => searchable(row.cells[at]).trim()).filter(Boolean)).size > 1;
  const weight = (at) => rows.reduce((sum, row) => sum + (row.shares?.[at] ?? 0), 0);
  const differing = filled.filter(differs), rest = filled.filter((at) => !differs(at)).sort((a, b) => weight(b) - weight(a));
  return { all: [...differing, ...rest], atFirst: Math.max(differing.length + 1, MOST_COLUMNS_AT_FIRST) };
}

// The live server finds the cluster that has a spelling. The report looks among its own rows.
function mergedBySpelling(rows, text) {
  if (data.live) return [];
  const valuesOf = (card) => [card.anchor, ...card.others.map((other) => other.row)].map((at) => rowAt(0, at));
  const typedFor = (own) => own.map((row) => markOf(row.id, row.id)).findLast(Boolean)?.text;
  const clusters = [...data.lists.taken.map(valuesOf), ...[...rowsAt[0].values()].filter((row) => row.outcome === "No duplicate").map((row) => [row])];
  const isOther = (own) => !own.some((row) => row.id === rows[0].id) && (typedFor(own) ? typedFor(own) === text : own.some((row) => row.cells[0] === text));
  const others = clusters.filter(isOther).flat(), isTied = (row) => row.id !== rows[0].id && implied(rows[0].id, row.id) !== "no";
  return others.length ? [...rows.filter(isTied), ...others].map((row) => [rows[0].id, row.id, "decision", "yes"]) : [];
}

function spellingInput(card, rows) {
  const [anchor] = rows, typed = () => rows.map((row) => markOf(row.id, row.id)).filter(Boolean).sort((x, y) => (stampOf(x) < stampOf(y) ? -1 : 1));
  const untyped = typed().length ? anchor.cells[0] : card.spelling ?? anchor.cells[0];
  const input = make("input", { class: "spelling", list: "spellings", autocomplete: "off", "aria-label": `Spelling of ${contentOf(anchor)}` });
  const show = () => (input.value = input.shown = typed().at(-1)?.text ?? untyped);
  const commit = () => {
    if (input.value === input.shown) return;
    const text = input.value.trim(), cleared = typed().map((mark) => asChange(mark, ""));
    if (text || cleared.length) act("spell", [...cleared, ...(text ? mergedBySpelling(rows, text) : []), [anchor.id, anchor.id, "spelling", text]]);
    show();
  };
  // Leaving the window keeps the field active, and half a spelling must not merge clusters.
  input.onblur = () => document.activeElement === input || commit();
  input.onkeydown = (event) => {
    if (event.key === "Escape") show();
    // A choice from the list reaches the field only after this key.
    if (event.key === "Enter" && !event.isComposing) setTimeout(() => document.activeElement === input && input.closest(".group").focus());
  };
  input.oninput = async () => {
    const query = input.value, { best } = await fetchPartners(anchor, query, PARTNERS_SHOWN).catch(() => ({ best: [] }));
    if (query === input.value) byId("spellings").replaceChildren(...best.map((at) => make("option", { value: rowAt(0, at).cells[0] })));
  };
  return make("label", { class: "soft spelled" }, "Spell as ", updated(input, () => document.activeElement === input || show()));
}

function partnerSearch(anchor) {
  const results = make("div", { class: "scroll" }), said = make("p", { class: "soft", role: "status" });
  const input = make("input", { type: "search", placeholder: "Words to look for", "aria-label": `Find a match for ${contentOf(anchor)}` });
  const look = (count) => busyWith(async () => {
    const query = input.value, { best, inAll, isClose } = await fetchPartners(anchor, query, count);
    if (query !== input.value) return;
    const rows = [anchor, ...best.map((at) => ({ ...rowAt(RIGHT, at), role: isJoin ? "" : rowAt(0, at).outcome }))];
    said.textContent = `${isClose ? "No row has those words. " : ""}${counted(inAll, isClose ? "near row" : "row")}, most like this one first. ${absentRows(RIGHT)}`;
    const more = best.length === count && inAll > count && make("button", { click: () => look(count * 4) }, "Show more");
    results.replaceChildren(best.length ? drawTable(anchor, rows, orderedColumns(rows).all, []) : "", more || "");
  });
  input.oninput = () => look(PARTNERS_SHOWN);
  const toggle = (event) => event.target.open && !said.textContent && look(PARTNERS_SHOWN);
  return make("details", { class: "partners", toggle }, make("summary", {}, isJoin ? "Search the right table" : "Find another duplicate"), input, said, results);
}

// A question has no `list`, and its buttons are outside the card.
function drawCard(card, list = null) {
  const isCluster = !isJoin && card.size > 0, isValue = isCluster && data.byValue;
  const asRow = (other) => ({ ...other, ...rowAt(RIGHT, other.row), isValue, role: !isJoin ? "" : other.chosen ? "match" : "candidate" });
  const others = card.others.map(asRow), role = isJoin ? "left" : isCluster && others.length && !isValue ? "canonical" : "";
  const anchor = { ...rowAt(0, card.anchor), isValue, count: card.copies + 1, role, beside: isCluster ? null : others[0] };
  const rows = [anchor, ...others], { all, atFirst } = orderedColumns(isJoin ? rows.slice(0, 2) : rows);
  let columns = all.slice(0, atFirst);
  const holder = make("div", { class: "scroll" }), draw = () => holder.replaceChildren(drawTable(anchor, rows, columns, list && rows));
  const widen = (event) => draw(columns = event.target.open ? all : all.slice(0, atFirst));
  const hidden = () => card.lines - rows.length + 1, more = make("button", { class: "lines" }, `Show the other ${number(hidden() || 0)}`);
  more.onclick = once(() => busyWith(async () => {
    const start = rows.length - 1, { cards } = await ask("/lines", { name: list.name, search: list.search, learnt: list.learnt, group: card.group, start, count: MORE_LINES });
    if (start !== rows.length - 1) return;
    rows.push(...cards[0].others.map(asRow));
    draw();
    holder.querySelectorAll("tbody tr")[start + 1].focus();
    Object.assign(more, { hidden: !hidden(), textContent: `Show the other ${number(hidden())}` });
  }));
  if (!isValue || others.length) draw();
  const title = isValue ? anchor.cells[0] || "A blank" : card.label;
  return make(
    "section",
    { class: `card group${list && (isValue || !others.length) ? " stop" : ""}`, tabindex: -1, "aria-label": isValue ? title : `${title}: ${contentOf(anchor)}` },
    make(
      "header",
      {},
      make("h3", {}, title),
      isCluster && make("span", { class: "soft" }, counted(card.size, "row") + (hidden() > 0 && !data.live ? `; only the ${others.length} least certain are shown` : "")),
      !isValue && make("span", { class: "soft" }, others[0]?.reason ?? ""),
      isValue && spellingInput(card, rows),
    ),
    holder,
    make(
      "footer",
      {},
      data.live && hidden() > 0 && more,
      all.length > atFirst && make("details", { toggle: widen }, make("summary", {}, counted(all.length - atFirst, "more column"))),
      (list || isJoin) && partnerSearch(anchor),
    ),
  );
}
