const MOST_GROUPS = 24, MOST_NAMED = 24, LONGEST_LABEL = 18;
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);
const nameOf = (document) => data.documents[document].name;
let opened = null;

function shortName(document) {
  const letters = [...nameOf(document).split(/[\\/]/).pop()];
  return letters.length > LONGEST_LABEL ? letters.slice(0, LONGEST_LABEL - 1).join("") + "…" : letters.join("");
}

function drawGroup(pairs) {
  const members = [...new Set(pairs.flatMap((pair) => [pair.left, pair.right]))];
  const named = members.length <= MOST_NAMED, radius = Math.min(18 + members.length * 6, 170);
  const [width, height] = [2 * radius + (named ? 250 : 20), 2 * radius + 30];
  const at = new Map(members.map((member, place) => {
    // Down one side and up the other, in even steps of height, so that no two labels meet.
    const rows = Math.ceil(members.length / 2), row = place < rows ? place : 2 * rows - 1 - place;
    const y = (2 * row + 1) / rows - 1;
    return [member, [(place < rows ? -radius : radius) * Math.sqrt(1 - y * y), radius * y]];
  }));
  const lines = pairs.map((pair) => {
    const [[x1, y1], [x2, y2]] = [at.get(pair.left), at.get(pair.right)];
    const thickness = (1.5 + 6 * Math.max(pair.left_share, pair.right_share)) / (pairs.length > 30 ? 4 : 1);
    return make("line", { x1, y1, x2, y2, "stroke-width": thickness, click: () => openPair(pair) },
      make("title", {}, `${nameOf(pair.left)} and ${nameOf(pair.right)}`));
  });
  const dots = members.flatMap((member) => {
    const [x, y] = at.get(member), kind = data.documents[member].isSource ? "source" : "";
    return [
      make("circle", { cx: x, cy: y, r: named ? 5 : 2, class: kind }, make("title", {}, nameOf(member))),
      named && make("text", { x: x + (x < 0 ? -10 : 10), y: y + 4, "text-anchor": x < 0 ? "end" : "start" }, shortName(member)),
    ];
  });
  const label = `A group of ${counted(members.length, "document")}`;
  const picture = make("svg", { viewBox: `${-width / 2} ${-height / 2} ${width} ${height}`, role: "img", "aria-label": label }, lines, dots);
  picture.style.width = `${width}px`;
  return picture;
}

function showGroups() {
  const groups = [...Map.groupBy(data.pairs, (pair) => data.documents[pair.left].group).values()];
  byId("picture").hidden = !groups.length;
  byId("groups").append(...groups.slice(0, MOST_GROUPS).map(drawGroup));
  if (groups.length > MOST_GROUPS) byId("picture").append(make("p", { class: "soft" }, `The ${MOST_GROUPS} most alike are drawn.`));
}

function drawShare(document, share) {
  return make("div", {}, make("bdi", {}, nameOf(document)),
    make("div", { class: "meter" }, make("meter", { value: share, "aria-label": "Share" }), percent(share)));
}

function drawPair(pair) {
  const figures = `Jaccard ${pair.jaccard.toFixed(2)}, cosine ${pair.cosine.toFixed(2)}`;
  return make("div", { class: "pair" }, drawShare(pair.left, pair.left_share), drawShare(pair.right, pair.right_share),
    make("div", {}, counted(pair.passages, "passage"), make("br"), make("small", {}, figures)),
    make("button", { click: () => openPair(pair) }, "Open"));
}

function showPairs() {
  const wanted = byId("search").value.trim().toLowerCase();
  const pairs = data.pairs.filter((pair) => `${nameOf(pair.left)}\n${nameOf(pair.right)}`.toLowerCase().includes(wanted));
  const rest = data.pairsInAll > data.pairs.length ? ` This report holds the first ${number(data.pairs.length)} of ${number(data.pairsInAll)}.` : "";
  byId("status").textContent = data.pairsInAll ? `${counted(pairs.length, "pair")}, most alike first.${rest}` : "No shared text was found.";
  showPaged(pairs, drawPair, byId("pairs"), 50);
}

// Passages can overlap, so the text is cut at every edge, and each piece knows all the passages that it is in.
function drawText(pair, side) {
  const { text, leftOut } = data.documents[side ? pair.right : pair.left];
  if (text === null) return [make("p", { class: "soft" }, "This text did not fit in the report. Compare the two files alone to see it.")];
  const letters = [...text], ranges = pair.ranges.map((range) => range.slice(2 * side, 2 * side + 2));
  const cuts = [...new Set([0, letters.length, ...ranges.flat(), ...leftOut.flat()])].sort((a, b) => a - b);
  let skipped = 0;
  return cuts.slice(1).map((end, place) => {
    const start = cuts[place], piece = letters.slice(start, end).join("");
    while (leftOut[skipped]?.[1] <= start) skipped++;
    if (leftOut[skipped]?.[0] <= start) return make("del", { title: "Left out of the comparison" }, piece);
    const inside = ranges.flatMap(([from, to], passage) => (from <= start && end <= to ? [passage] : []));
    if (!inside.length) return piece;
    const go = () => choose(inside[(inside.indexOf(opened.passage) + 1) % inside.length], [1 - side]);
    const mark = make("mark", { tabindex: 0, "data-passages": inside.join(" "), click: go, keydown: (event) => event.key === "Enter" && go() }, piece);
    mark.style.setProperty("--hue", (48 + inside[0] * 137) % 360);
    return mark;
  });
}

function choose(passage, scrolled = [0, 1]) {
  const { ranges, passages } = opened.pair;
  opened.passage = passage = (passage + ranges.length) % ranges.length;
  const cut = passages > ranges.length ? `; the first ${number(ranges.length)} are marked` : "";
  byId("about").textContent = `Passage ${passage + 1} of ${number(passages)}: ${ranges[passage][4]}${cut}`;
  document.querySelectorAll(".text").forEach((pane, side) => {
    for (const mark of pane.querySelectorAll(".current")) mark.classList.remove("current");
    const marks = pane.querySelectorAll(`[data-passages~="${passage}"]`);
    for (const mark of marks) mark.classList.add("current");
    if (marks.length && scrolled.includes(side)) pane.scrollTop = marks[0].offsetTop - 40;
  });
}

function openPair(pair) {
  opened = { pair, passage: 0, from: document.activeElement, top: scrollY };
  byId("sides").replaceChildren(...[[pair.left, pair.left_share], [pair.right, pair.right_share]].map(([document, share], side) =>
    make("section", { class: "card" }, drawShare(document, share), make("div", { class: "text", dir: "auto", tabindex: 0 }, drawText(pair, side)))));
  [byId("overview").hidden, byId("viewer").hidden] = [true, false];
  choose(0);
  byId("back").focus();
}

function closePair() {
  [byId("overview").hidden, byId("viewer").hidden] = [false, true];
  opened.from.focus();
  scrollTo(0, opened.top);
  opened = null;
}

showHeading("Shared text");
byId("attention").hidden = !data.warnings.length;
byId("warnings").append(...data.warnings.map((warning) => make("li", {}, warning)));
byId("crowd").hidden = !data.common.length;
byId("common").append(...data.common.map(({ documents, words, source, text }) => make("details", {},
  make("summary", {}, `${counted(documents, "document")} share ${counted(words, "word")}`, source === null ? "" : `, as in ${source}`),
  make("blockquote", { dir: "auto" }, text))));
byId("search").oninput = showPairs;
byId("back").onclick = closePair;
byId("next").onclick = () => choose(opened.passage + 1);
byId("previous").onclick = () => choose(opened.passage - 1);
document.addEventListener("keydown", (event) => {
  if (opened) ({ Escape: byId("back"), j: byId("next"), k: byId("previous") })[event.key]?.click();
});
showGroups();
showPairs();
