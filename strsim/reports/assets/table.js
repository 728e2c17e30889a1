// The page as a whole: its sections, search, keys, and what happens when a mark is made.
const PAGE = 25, POLL_MILLISECONDS = 2000;
const NOUNS = {
  questions: ["question", "questions", "most informative first"],
  taken: [...(isJoin ? ["match", "matches"] : ["cluster of two or more", "clusters of two or more"]), "least certain first"],
  misses: ["near miss", "near misses", "closest first"],
  marks: ["mark", "marks", "latest first"],
};
const undoable = [];
let section = (data.live ? ["questions", "taken"] : ["taken", "misses"]).find((name) => data.sections[name].groups.length) ?? "taken";
let queue = Promise.resolve(), waiting = 0, positions = new Map();

function tell(style, ...content) {
  byId("message").className = `card ${style}`;
  byId("message").hidden = !content.length;
  byId("message").replaceChildren(...content.filter(Boolean), make("button", { "aria-label": "Close", click: () => tell("") }, "×"));
}

// Requests run one at a time, in order, so that a late answer never replaces a newer one.
function attempt(work) {
  document.body.setAttribute("aria-busy", ++waiting > 0);
  queue = queue.then(work).catch((error) => tell("refused", error.message[0].toUpperCase() + error.message.slice(1)));
  queue = queue.then(() => document.body.setAttribute("aria-busy", --waiting > 0));
}

function movedRows({ inAll, rows, were }) {
  if (!inAll) return "No other row moved.";
  const lines = Object.entries(rows).map(([at, row]) => make("li", {}, `${contentOf(asRow(at, row))}: was ${were[at].toLowerCase()}, now ${row[1].toLowerCase()}`));
  return make("details", {}, make("summary", {}, `${counted(inAll, "other row")} moved`), make("ul", {}, lines, inAll > lines.length && make("li", {}, "and more")));
}

function decide(changes, isUndo = false) {
  attempt(async () => {
    readMarks();
    const chain = isJoin ? null : contradiction(changes)?.map((id) => nameOf(0, id));
    if (chain) throw new Error(`Not saved: your marks would make ${chain.join(" = ")}, yet say that the first and the last differ. Undo one under Marks.`);
    const undoing = changes.map(opposite);
    let moved = "";
    if (data.live) {
      const answer = await ask("/decide", { search: byId("search").value }, changes);
      [data, moved] = [answer.state, movedRows(answer.moved)];
    } else storeChanges(changes);
    isUndo ? undoable.pop() : undoable.push(undoing);
    const undo = undoable.length > 0 && make("button", { id: "undo", click: () => decide(undoable.at(-1), true) }, "Undo");
    tell("saved", make("span", {}, isUndo ? "Undone." : data.live ? `Saved in ${data.file}.` : "Marked."), moved, undo);
    showAll(true);
  });
}

function searchResults(query) {
  const found = data.live ? data.found ?? [] : searchPage(0, query), wanted = new Set(found);
  const rowsOf = (group) => [group.anchor, ...(isJoin ? [] : group.others.map((other) => other.row))];
  const matching = (name) => data.sections[name].groups.filter((group) => rowsOf(group).some((at) => wanted.has(at)));
  const groups = [...matching("taken"), ...matching("misses")], listed = new Set(groups.flatMap(rowsOf));
  const valuesListed = new Set(data.byValue ? [...listed].map((at) => data.rows[0][at].slice(1).join()) : []);
  const loose = found.filter((at) => !listed.has(at) && !valuesListed.has(data.rows[0][at].slice(1).join()));
  const inAll = data.foundInAll ?? found.length;
  const said = `${counted(inAll, "row")} found${inAll > found.length ? `; the first ${found.length} are shown` : ""}. ${absentRows(0)}`;
  return [[...groups, ...loose.map((at) => ({ label: rowAt(0, at).outcome, anchor: at, size: 0, others: [], isFound: true }))], said];
}

function sectionItems() {
  const [one, many, order] = NOUNS[section];
  if (section === "marks") {
    const changes = [...[...spellings].map(([id, text]) => [id, id, "spelling", text]), ...[...marks.values()].map(({ a, b, same }) => [a, b, "decision", textOf(same)])];
    return [changes.reverse(), `${counted(changes.length, one, many)}, ${order}.`];
  }
  const { groups, inAll } = data.sections[section], omitted = inAll - groups.length;
  const rest = omitted ? `The last ${number(omitted)} are ${data.live ? "found by searching" : "left out of this page; the output file has every row"}.` : "";
  return [groups, `${counted(inAll, one, many)}, ${order}. ${rest}`];
}

// After a mark, cards keep their places and the focus stays, though their scores have changed.
function showItems(inPlace = false) {
  const query = byId("search").value.trim(), focused = document.activeElement, allRows = () => [...document.querySelectorAll("tr[data-row]")];
  let [items, said] = query ? searchResults(query) : sectionItems();
  const isMarks = section === "marks" && !query, place = (group) => positions.get(group.anchor) ?? positions.size;
  if (inPlace && section === "taken" && !query) items = items.toSorted((a, b) => place(a) - place(b));
  positions = new Map(items.map((group, at) => [group.anchor, at]));
  const focusedRow = focused.closest("tr[data-row]"), focusedAt = allRows().indexOf(focusedRow);
  byId("status").textContent = said;
  for (const name of Object.keys(NOUNS)) byId(`show-${name}`).setAttribute("aria-pressed", name === section && !query);
  showPaged(items, isMarks ? drawMark : drawGroup, byId("groups"), PAGE, inPlace ? Math.max(byId("groups").children.length, PAGE) : PAGE);
  if (inPlace && focusedRow) {
    const row = allRows().find((other) => other.dataset.row === focusedRow.dataset.row) ?? allRows()[focusedAt];
    (row?.querySelector(`[class="${focused.className}"]`) ?? row?.querySelector("button"))?.focus({ preventScroll: true });
  }
}

function showAll(inPlace = false) {
  readMarks();
  showHeading(`${isJoin ? "Match" : "Duplicate"} ${data.live ? "review" : "report"}`);
  const names = { questions: "Questions", taken: isJoin ? "Matches" : "Clusters", misses: "Near misses" }, count = marks.size + spellings.size;
  if (!data.found) for (const [name, label] of Object.entries(names)) byId(`show-${name}`).textContent = `${label} (${number(data.sections[name].inAll)})`;
  byId("show-marks").textContent = `Marks (${number(count)})`;
  byId("download").textContent = `Download ${counted(count, "decision")}`;
  byId("download").disabled = !count && !data.decided.length;
  showScores();
  showItems(inPlace);
}

function refresh(inPlace) {
  attempt(async () => {
    if (data.live) data = await ask("/state", { search: byId("search").value });
    showAll(inPlace);
  });
}

document.addEventListener("keydown", (event) => {
  if (event.target.tagName === "INPUT" || event.ctrlKey || event.metaKey || event.altKey) return;
  const row = event.target.closest("tr"), step = { j: 1, k: -1 }[event.key];
  const buttons = () => [...document.querySelectorAll(".actions .yes")];
  if (step) {
    const next = buttons().findIndex((button) => button.closest("tr") === row) + step;
    while (next >= buttons().length && !byId("more").hidden) byId("more").onclick();
    buttons()[next]?.focus();
  } else if (event.key === "y" || event.key === "n") {
    row?.querySelector(event.key === "y" ? ".yes" : ".no:not(.eject)")?.click();
  } else if (event.key === "u" && undoable.length) {
    decide(undoable.at(-1), true);
  }
});

for (const name of Object.keys(NOUNS)) {
  byId(`show-${name}`).onclick = () => {
    section = name;
    byId("search").value = "";
    data.found ? refresh(false) : showItems();
  };
}
byId("search").oninput = () => {
  const typed = byId("search").value;
  attempt(async () => {
    if (typed !== byId("search").value) return;
    if (data.live) data = await ask("/state", { search: typed });
    showAll();
  });
};
byId("download").onclick = download;
byId("export").onclick = () => attempt(async () => tell("saved", await ask("/export", {}, {})));
for (const id of data.live ? ["download", "offline-help"] : ["export", "live-help"]) byId(id).hidden = true;
// Another tab may have made marks.
addEventListener("storage", () => refresh(true));
const isTyping = () => document.activeElement.tagName === "INPUT";
const poll = () => ask("/version").then((version) => version !== data.version && !waiting && !isTyping() && refresh(true), () => {});
if (data.live) setInterval(poll, POLL_MILLISECONDS);
showAll();
