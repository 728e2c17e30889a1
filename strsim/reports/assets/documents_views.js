const UNCOUNTED = -2;
const EVIDENCE = {
  strong: "Strong evidence", moderate: "Some evidence", weak: "Weak evidence: many have the same", "not compared": "Not compared",
};
let opened = null;

const sentence = (note) => note && `${note[0].toUpperCase()}${note.slice(1)}.`;
// For prose the share says enough, unless there is none to give.
function drawEvidence(document, evidence) {
  const isSaid = data.documents[document].isCode ? evidence !== "none" : evidence === "not compared";
  return isSaid ? make("b", { class: `evidence ${evidence.split(" ").pop()}` }, EVIDENCE[evidence]) : null;
}

function drawShare(document, share, evidence = "none") {
  const { name, path, isSource } = data.documents[document];
  const label = isSource ? make("bdi", {}, name, make("small", {}, " source")) : make("a", { href: `#document-${document}`, title: path }, make("bdi", {}, name));
  return make("div", {}, label, drawEvidence(document, evidence),
    evidence === "not compared" ? null : make("div", { class: "meter" }, make("meter", { value: share, "aria-label": "Share" }), percent(share)));
}

function choose(passage, scrolled = [0, 1]) {
  const { starts, passages, left, right } = opened.pair;
  opened.passage = passage = (passage + starts.length) % starts.length;
  const pages = [pageOf(left, starts[passage][0]), pageOf(right, starts[passage][1])];
  const where = pages.map((page, side) => (page ? `, ${page} on the ${side ? "right" : "left"}` : "")).join("");
  const cut = passages > starts.length ? `; the first ${number(starts.length)} are marked` : "";
  byId("about").textContent = `Passage ${passage + 1} of ${number(passages)}: ${starts[passage][2]}${where}${cut}`;
  document.querySelectorAll(".text").forEach((pane, side) => {
    for (const mark of pane.querySelectorAll(".current")) mark.classList.remove("current");
    const marks = pane.querySelectorAll(`[data-passages~="${passage}"]`);
    for (const mark of marks) mark.classList.add("current");
    if (marks.length && scrolled.includes(side)) pane.scrollTop += marks[0].getBoundingClientRect().top - pane.getBoundingClientRect().top - 40;
  });
}

function showPair(pair, from) {
  opened = { pair, passage: 0 };
  const sides = [[pair.left, pair.left_share], [pair.right, pair.right_share]].map(([document, share], side) => {
    const numbered = new Set();
    const drawMark = (piece, inside) => {
      const go = () => choose(inside[(inside.indexOf(opened.passage) + 1) % inside.length], [1 - side]);
      const label = numbered.has(inside[0]) ? {} : { "data-label": inside[0] + 1 };
      numbered.add(inside[0]);
      return coloured(make("mark", { ...pressable(go), ...label, "data-passages": inside.join(" ") }, piece), inside[0]);
    };
    return make("section", { class: "card" }, drawShare(document, share, pair.evidence), drawText(document, pair.marks[side], drawMark));
  });
  byId("sides").className = "two";
  byId("sides").replaceChildren(...sides);
  const [side, start] = from ?? [0, 0];
  choose(pair.marks[side].find((mark) => mark[0] <= start && start < mark[1])?.[2] ?? 0);
}

function showStudent(student) {
  const own = student.document, places = new Map(student.credited.map(([other], place) => [other, place]));
  const shareIn = (pair) => (pair.left === own ? pair.left_share : pair.right_share);
  let last = null;
  const drawMark = (piece, [other], from) => {
    if (other === UNCOUNTED) return make("span", { class: "uncounted", title: "Many have this, so it is not counted" }, piece);
    const pair = pairOf(own, other);
    const go = pair ? pressable(() => (location.hash = `${addressOf(pair)}-${pair.left === own ? 0 : 1}-${from}`)) : {};
    const label = other === last ? {} : { "data-label": places.get(other) + 1 };
    last = other;
    return coloured(make("mark", { ...go, ...label, title: nameOf(other) }, piece), places.get(other));
  };
  const link = (other) => (pairOf(own, other) ? make("a", { href: `#${addressOf(pairOf(own, other))}` }, nameOf(other)) : nameOf(other));
  const legend = student.credited.map(([other, share], place) => {
    const whole = pairOf(own, other) && shareIn(pairOf(own, other));
    const more = whole && percent(whole) !== percent(share) ? `; ${percent(whole)} with overlaps` : "";
    return make("li", {}, coloured(make("mark", {}, String(place + 1)), place), make("div", {}, make("bdi", {}, link(other)),
      make("br"), make("small", {}, `${percent(share)}, ${data.documents[other].isSource ? "a source" : "a classmate"}${more}`)));
  });
  const others = data.pairs.flatMap((pair) => (pair.left === own ? [pair.right] : pair.right === own ? [pair.left] : [])).filter((other) => !places.has(other));
  const also = others.length ? make("details", {}, make("summary", {}, "Others with some of the same text"),
    make("ul", {}, others.map((other) => make("li", {}, link(other), ` ${percent(shareIn(pairOf(own, other)))}`)))) : null;
  const { name, path } = data.documents[own];
  byId("sides").className = "one";
  byId("sides").replaceChildren(
    make("section", { class: "card" }, make("h2", {}, make("bdi", {}, name)), path === name ? null : make("p", { class: "soft" }, path),
      drawEvidence(own, student.evidence),
      student.evidence === "not compared" ? null : make("p", {}, make("b", {}, percent(student.share)),
        ` of its ${number(student.words)} ${data.documents[own].isCode ? "tokens" : "words"} count as shared with other documents.`),
      student.note && make("p", { class: "note" }, sentence(student.note)),
      make("ol", { id: "legend" }, legend),
      student.uncounted_share ? make("p", { class: "soft" }, make("span", { class: "uncounted" }, "Dotted"), " text matches too, but many have it.") : null,
      data.documents[own].leftOut.length ? make("p", { class: "soft" }, "Struck text was left out of the comparison.") : null, also),
    make("section", { class: "card" }, drawText(own, student.marks, drawMark)));
  byId("about").textContent = "";
}
