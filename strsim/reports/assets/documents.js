const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : share < 1 && share >= 0.995 ? ">99%" : `${Math.round(share * 100)}%`);
const nameOf = (document) => data.documents[document].name;
const addressOf = (pair) => `pair-${pair.left}-${pair.right}`;
const pairsByAddress = new Map(data.pairs.map((pair) => [addressOf(pair), pair]));
const pairOf = (a, b) => pairsByAddress.get(addressOf({ left: Math.min(a, b), right: Math.max(a, b) }));
const overview = { listsPairs: false, top: 0, from: null, visited: false };

function drawPair(pair) {
  const figures = pair.explained ? "Only what a source has too" : pair.usual ? "Only what many others have too"
    : `Jaccard ${pair.jaccard.toFixed(2)}, cosine ${pair.cosine.toFixed(2)}`;
  return make("div", { class: "pair" }, drawShare(pair.left, pair.left_share), drawShare(pair.right, pair.right_share),
    make("div", {}, drawEvidence(pair.left, pair.evidence), counted(pair.passages, "passage"), make("br"), make("small", {}, figures)),
    make("button", { click: () => (location.hash = addressOf(pair)) }, "Open"));
}

function drawStudent({ document, share, credited, source_share, classmate_share, evidence, note }) {
  const main = credited.slice(0, 3).map(([other, part]) => make("div", {}, make("bdi", {}, nameOf(other)), make("small", {}, ` ${percent(part)}`)));
  const parts = data.totals.sources && share ? `${percent(source_share)} in sources, ${percent(classmate_share)} only in classmates' work` : "";
  return make("div", { class: "student" }, drawShare(document, share, evidence),
    make("div", {}, main, note && make("small", { class: "note" }, sentence(note))), make("small", {}, parts),
    make("button", { click: () => (location.hash = `document-${document}`) }, "Open"));
}

function showList(size = 50) {
  const wanted = byId("search").value.trim().toLowerCase().normalize(), { listsPairs } = overview;
  const fits = (...documents) => documents.some((document) => `${nameOf(document)}\n${data.documents[document].path}`.toLowerCase().includes(wanted));
  const items = listsPairs ? data.pairs.filter((pair) => fits(pair.left, pair.right)) : data.students.filter((own) => fits(own.document));
  const rest = data.pairsInAll > data.pairs.length ? ` This report holds ${number(data.pairs.length)} of ${number(data.pairsInAll)}.` : "";
  const hidden = data.pairsHidden ? ` ${counted(data.pairsHidden, "pair shares", "pairs share")} less than the least share asked for, and can't be opened.` : "";
  const unlisted = data.studentsInAll > data.students.length ? ` This report holds ${number(data.students.length)} of ${number(data.studentsInAll)}.` : "";
  const said = `${counted(items.length, listsPairs ? "pair" : "document")}, the strongest first.${listsPairs ? rest : unlisted}`;
  const isWhole = !data.totals["not compared"] && !data.warnings.length;
  const nothing = isWhole ? "No shared text was found." : "No shared text was found in what was compared. See the warnings above.";
  byId("status").textContent = data.pairsInAll + data.pairsHidden ? said + hidden : nothing;
  byId("show-students").setAttribute("aria-pressed", !listsPairs);
  byId("show-pairs").setAttribute("aria-pressed", listsPairs);
  showPaged(items, listsPairs ? drawPair : drawStudent, byId("list"), 50, size);
}

// Each view has its own address, so that the browser's Back button works.
function route() {
  const [kind, ...numbers] = location.hash.slice(1).split("-"), [a, b, ...from] = numbers.map(Number);
  const pair = kind === "pair" && pairOf(a, b), student = kind === "document" && data.students.find((own) => own.document === a);
  const wasOpen = byId("overview").hidden, isOpen = Boolean(pair || student);
  if (isOpen && !wasOpen) Object.assign(overview, { top: scrollY, from: document.activeElement });
  [byId("overview").hidden, byId("viewer").hidden, opened] = [isOpen, !isOpen, null];
  byId("next").hidden = byId("previous").hidden = !pair;
  if (pair) showPair(pair, from.length ? from : null);
  else if (student) showStudent(student);
  else overview.visited = true;
  if (isOpen || wasOpen) {
    (isOpen ? byId("back") : overview.from)?.focus();
    scrollTo(0, isOpen ? 0 : overview.top);
  }
}

showHeading("Shared text");
byId("attention").hidden = !data.warnings.length;
byId("about-run").hidden = !data.notes.length;
byId("warnings").append(...data.warnings.map((warning) => make("li", {}, warning)));
byId("crowd").hidden = !data.common.length;
byId("common").append(...data.common.map(({ documents, words, source, text }) => make("details", {},
  make("summary", {}, `${counted(documents, "document")} share ${counted(words, "word")}`, source === null ? "" : `, as in ${source}`),
  make("blockquote", { dir: "auto" }, text))));
byId("search").oninput = () => showList();
for (const [id, listsPairs] of [["show-students", false], ["show-pairs", true]]) byId(id).onclick = () => {
  overview.listsPairs = listsPairs;
  showList();
};
byId("back").onclick = () => (overview.visited ? history.back() : (location.hash = ""));
byId("print").onclick = () => print();
byId("next").onclick = () => choose(opened.passage + 1);
byId("previous").onclick = () => choose(opened.passage - 1);
document.addEventListener("keydown", (event) => {
  const button = { Escape: byId("back"), j: byId("next"), k: byId("previous") }[event.key];
  if (button && !byId("viewer").hidden && !button.hidden) button.click();
});
addEventListener("hashchange", route);
addEventListener("beforeprint", () => byId("overview").hidden || showList(Infinity));
showGroups();
showList();
route();
