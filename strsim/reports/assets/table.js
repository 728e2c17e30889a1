const isJoin = data.job === "join";
const MOST_COLUMNS_AT_FIRST = 6;
let section = data.taken.length || !data.misses.length ? "taken" : "misses";

// Decisions: those that the run was given, then those marked here, which the browser keeps if it can.
const pairKey = (a, b) => JSON.stringify(isJoin || a < b ? [a, b] : [b, a]);
const decisions = new Map(data.decided.map(([a, b, same]) => [pairKey(a, b), same]));
const storageKey = `strsim ${location.pathname} ${JSON.stringify([data.title, data.totals, data.decided.length])}`;
try {
  for (const [key, same] of JSON.parse(localStorage.getItem(storageKey) ?? "[]")) decisions.set(key, same);
} catch { /* storage is off for local files in some browsers */ }

function decide(keys, same) {
  const undo = keys.every((key) => decisions.get(key) === same);
  for (const key of keys) undo ? decisions.delete(key) : decisions.set(key, same);
  try {
    localStorage.setItem(storageKey, JSON.stringify([...decisions]));
  } catch { /* as above */ }
  showDecisions();
}

function showDecisions() {
  for (const button of document.querySelectorAll(".actions button")) button.refresh();
  byId("download").textContent = `Download ${counted(decisions.size, "decision")}`;
  byId("download").disabled = !decisions.size;
}

function download() {
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  const lines = [...decisions].map(([key, same]) => [...JSON.parse(key).map(quoted), same ? "yes" : "no"].join());
  const file = new Blob(["\ufeff" + ["left_id,right_id,decision", ...lines, ""].join("\r\n")], { type: "text/csv" });
  make("a", { href: URL.createObjectURL(file), download: "decisions.csv" }).click();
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

function shareBar(percent) {
  const bar = make("i");
  bar.style.width = `${percent * 0.6}px`;
  return make("span", { class: "share", title: "This column's share of the score" }, bar, `${percent}%`);
}

function actions(group, row) {
  const button = (label, style, keys, same) => {
    const made = make("button", { class: style, "aria-label": `${label}: row ${row.row}`, click: () => decide(keys, same) }, label);
    made.refresh = () => made.setAttribute("aria-pressed", keys.every((key) => decisions.get(key) === same));
    return made;
  };
  const distinct = (other) => other !== row && (isJoin || other.id !== row.id);
  const pair = [pairKey(group.anchor.id, row.id)];
  const rest = [group.anchor, ...group.others].filter(distinct).map((other) => pairKey(other.id, row.id));
  return [
    distinct(group.anchor) && button("Same", "yes", pair, true),
    distinct(group.anchor) && button("Different", "no", pair, false),
    !isJoin && group.others.length > 1 && rest.length > 0 && button("Eject", "no eject", rest, false),
  ];
}

function rowRole(group, row) {
  if (row === group.anchor) return isJoin ? "left" : section === "taken" ? "canonical" : "";
  return !isJoin ? "" : row.chosen ? "match" : section === "taken" ? "runner-up" : "nearest";
}

function drawRow(group, row, columns) {
  const isAnchor = row === group.anchor;
  const cell = (at) => make(
    "td",
    { class: "cell", "data-label": data.columns[at] },
    row.cells[at] !== "" && make("bdi", {}, isAnchor ? row.cells[at] : differences(row.cells[at], group.anchor.cells[at])),
    data.columns.length > 1 && row.shares?.[at] > 0 && shareBar(row.shares[at]),
  );
  const score = isAnchor ? make("td") : make("td", { class: "score", "data-label": "score", title: row.reason }, twoPlaces(row.score));
  return make(
    "tr",
    { class: isAnchor ? "anchor" : "other" },
    make("td", { class: "where", title: `id ${row.id}` }, `row ${number(row.row)}`, make("small", {}, rowRole(group, row))),
    columns.map(cell),
    score,
    make("td", { class: "actions" }, actions(group, row)),
  );
}

const twoPlaces = (score) => (Math.floor(score * 100 + 1e-6) / 100).toFixed(2);

function drawGroup(group) {
  const rows = [group.anchor, ...group.others];
  const filled = data.columns.map((_, at) => at).filter((at) => rows.some((row) => row.cells[at] !== ""));
  const weight = (at) => rows.reduce((sum, row) => sum + (row.shares?.[at] ?? 0) + 12 * (row.cells[at] !== ""), 0);
  const weightiest = [...filled].sort((a, b) => weight(b) - weight(a)).slice(0, MOST_COLUMNS_AT_FIRST).sort((a, b) => a - b);
  const table = (columns) => make(
    "table",
    {},
    make("thead", {}, make("tr", {}, ["", ...columns.map((at) => data.columns[at]), "score", ""].map((name) => make("th", { scope: "col" }, name)))),
    make("tbody", {}, rows.map((row) => drawRow(group, row, columns))),
  );
  const holder = make("div", { class: "scroll" }, table(weightiest));
  const widen = (event) => {
    holder.replaceChildren(table(event.target.open ? filled : weightiest));
    showDecisions();
  };
  const size = group.size > rows.length ? `${counted(group.size, "row")}, the ${rows.length} least certain shown` : counted(group.size, "row");
  const card = make(
    "section",
    { class: "card group" },
    make("header", {}, make("h3", {}, group.label), group.size > 0 && make("span", { class: "soft" }, size), make("span", { class: "soft" }, group.others[0].reason)),
    holder,
    filled.length > weightiest.length && make("details", { toggle: widen }, make("summary", {}, counted(filled.length - weightiest.length, "more column"))),
  );
  for (const button of card.querySelectorAll(".actions button")) button.refresh();
  return card;
}

const searchable = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

function showGroups() {
  const words = searchable(byId("search").value).split(/\s+/).filter(Boolean);
  const textOf = (group) => (group.text ??= searchable([group.label, ...[group.anchor, ...group.others].flatMap((row) => [row.id, ...row.cells])].join(" ")));
  const found = data[section].filter((group) => words.every((word) => textOf(group).includes(word)));
  const [one, many] = section === "misses" ? ["near miss", "near misses"] : isJoin ? ["match", "matches"] : ["cluster", "clusters"];
  const omitted = section === "taken" ? data.groupsInAll - data.taken.length : 0;
  byId("status").textContent = [
    words.length ? `${counted(found.length, one, many)} found.` : `${counted(found.length, one, many)}, ${section === "taken" ? "least certain" : "closest"} first.`,
    omitted ? `The ${number(omitted)} most certain are left out of this report and its search; the output file has them all.` : "",
    section === "misses" ? "Only the closest are listed." : isJoin ? "" : "Rows with no duplicate are not listed.",
  ].join(" ");
  for (const name of ["taken", "misses"]) byId(`show-${name}`).setAttribute("aria-pressed", name === section);
  showPaged(found, drawGroup, byId("groups"), 25);
}

function showScores() {
  const [width, height, margin] = [560, 130, 14];
  const x = (score) => margin + ((score - data.low) / (1 - data.low)) * (width - 2 * margin);
  const step = (1 - data.low) / data.histogram.length, tallest = Math.max(1, ...data.histogram);
  const bars = data.histogram.map((count, at) => {
    const from = data.low + at * step, size = (height - 18) * Math.sqrt(count / tallest);
    const style = from + step / 2 >= (data.threshold ?? 0) ? "taken" : "left";
    const shape = { class: style, x: x(from), y: height - size, width: x(from + step) - x(from) - 1.5, height: size };
    return make("rect", shape, make("title", {}, `${from.toFixed(2)} to ${(from + step).toFixed(2)}: ${number(count)}`));
  });
  const label = (score, y, text) => make("text", { x: x(score), y, "text-anchor": "middle" }, text);
  const ticks = [0, 0.25, 0.5, 0.75, 1].map((share) => data.low + share * (1 - data.low));
  const marker = data.threshold === null ? [] : [
    make("line", { x1: x(data.threshold), x2: x(data.threshold), y1: 16, y2: height }),
    label(Math.min(data.threshold, 1 - 4 * step), 11, `threshold ${data.threshold}`),
  ];
  const frame = { viewBox: `0 0 ${width} ${height + 20}`, role: "img", "aria-label": "Histogram of scores" };
  byId("histogram").append(
    make("svg", frame, bars, marker, ticks.map((tick) => label(tick, height + 15, tick.toFixed(2)))),
    make("p", { class: "soft" }, make("small", {}, `One count for each ${isJoin ? "row's best candidate" : "possible merge"}; heights are square roots.`)),
  );
  if (!data.alternatives.length) return;
  const current = data.alternatives.find(([name]) => !name)[1];
  const line = (head, text) => make("tr", {}, make("th", { scope: "row" }, head), data.alternatives.map(([name, count]) => make("td", name ? {} : { class: "current" }, text(name, count))));
  byId("alternatives").append(make(
    "table",
    {},
    line("Threshold", (name) => name || String(data.threshold)),
    line(isJoin ? "Matches" : "Duplicates", (_, count) => number(count)),
    line("Change", (name, count) => (name ? (count > current ? "+" : "") + number(count - current) : "in use")),
  ));
}

document.addEventListener("keydown", (event) => {
  if (event.target.tagName === "INPUT" || event.ctrlKey || event.metaKey || event.altKey) return;
  const row = event.target.closest("tr"), step = { j: 1, k: -1 }[event.key];
  if (step) {
    const buttons = [...document.querySelectorAll(".actions .yes")];
    buttons[buttons.findIndex((button) => button.closest("tr") === row) + step]?.focus();
  } else if (event.key === "y" || event.key === "n") {
    row?.querySelector(event.key === "y" ? ".yes" : ".no:not(.eject)")?.click();
  }
});

showHeading(isJoin ? "Match report" : "Duplicate report");
byId("show-taken").textContent = `${isJoin ? "Matches" : "Clusters"} (${number(data.groupsInAll)})`;
byId("show-misses").textContent = `Near misses (${number(data.misses.length)})`;
for (const name of ["taken", "misses"]) byId(`show-${name}`).onclick = () => { section = name; showGroups(); };
byId("search").oninput = showGroups;
byId("download").onclick = download;
showScores();
showGroups();
showDecisions();
