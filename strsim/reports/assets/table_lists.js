// The lists, which grow as they are scrolled. A list keeps to the result that it began with until it is updated.
const PAGE = 25, MOST_REDRAWN = 1000;
const NOUNS = {
  patterns: ["group of like cases", "groups of like cases", "most errors first. Read the sample, mark any exceptions, and answer the rest at once"],
  taken: [...(isJoin ? ["match", "matches"] : ["cluster of two or more", "clusters of two or more"]), "least certain first"],
  values: ["cluster or lone value", "clusters and lone values", "most rows first. Give two the same spelling to merge them"],
  misses: ["near miss", "near misses", "closest first"],
  marks: ["mark", "marks", "latest first"],
};
let list = null;

function drawMark(own) {
  const current = () => own.map(({ a, b }) => markOf(a, b)).filter((mark) => mark?.action === own[0].action);
  const button = make("button", { "aria-label": `Undo: ${describe(own)}`, click: once(() => current().length && undo(current())) });
  return updated(make("section", { class: "card mark stop", tabindex: -1 }, make("span", {}, describe(own)), button), () => {
    button.textContent = current().length ? "Undo" : "Undone";
    button.setAttribute("aria-disabled", !current().length);
  });
}

async function fetchMarks(own, start, count) {
  const cards = (own.actions ??= actions()).slice(start, start + count);
  await needRows(cards.flatMap((all) => [all[0], all.at(-1)]).map(({ a, b }) => [a, b]));
  return { cards, inAll: own.actions.length, learnt: data.learnt };
}

function statusOf({ name, inAll, found }) {
  if (name === "search") return `${counted(found, "row")} found. ${absentRows(0)}`;
  const [one, many, order] = NOUNS[name], omitted = data.live || name === "marks" ? 0 : data.counts[name] - inAll;
  const rest = omitted ? `The last ${number(omitted)} are left out of this page; the output file has every row.` : "";
  return `${counted(inAll + omitted, one, many)}, ${order}. ${rest}`;
}

function showMore(count = PAGE) {
  const own = list;
  if (!own || own.isFetching || own.shown >= own.inAll) return;
  own.isFetching = true;
  return busyWith(async () => {
    const fetching = (own.name === "marks" ? fetchMarks : fetchCards)(own, own.shown, count);
    const { cards, inAll, found, learnt } = await fetching.finally(() => (own.isFetching = false));
    if (own !== list) return;
    if (!own.shown) byId("groups").replaceChildren();
    Object.assign(own, { inAll, found, learnt, shown: own.shown + cards.length });
    byId("groups").append(...cards.map((card) => ({ marks: drawMark, patterns: drawPattern }[own.name] ?? drawCard)(card, own)));
    byId("status").textContent = statusOf(own);
    Object.assign(byId("more"), { hidden: own.shown >= inAll, textContent: `Show more (${number(inAll - own.shown)} left)` });
    showSaving();
  });
}

function openList(name, search = "", count = PAGE) {
  list = { name, search, learnt: 0, shown: 0 };
  return showMore(count);
}

async function updateList() {
  if (!list) return;
  const place = stops().indexOf(document.activeElement.closest(".stop")), height = scrollY;
  await openList(list.name, list.search, Math.min(Math.max(list.shown, PAGE), MOST_REDRAWN));
  scrollTo(0, height);
  stops()[place]?.focus({ preventScroll: true });
}

const stops = () => [...byId(list ? "groups" : "question").querySelectorAll(".stop")];

// The next or the previous row, or card. From a row that has been scrolled away, the first one in sight.
async function step(by, byCard) {
  const cardOf = (stop) => stop?.closest(".card"), places = () => stops().filter((stop, at, all) => !byCard || cardOf(stop) !== cardOf(all[at - 1]));
  const own = document.activeElement.closest(".stop"), isOwn = (stop) => (byCard ? cardOf(stop) === cardOf(own) : stop === own);
  const next = own && isOnScreen(own) ? places().findIndex(isOwn) + by : Math.max(places().findIndex(isOnScreen), 0);
  if (next >= places().length) await showMore();
  const stop = places()[next];
  stop?.focus({ preventScroll: true });
  stop?.scrollIntoView({ block: byCard || stop.matches("header") ? "start" : "nearest" });
}

byId("more").onclick = () => showMore();
new IntersectionObserver(([more]) => more.isIntersecting && showMore(), { rootMargin: "600px" }).observe(byId("more"));
