// The questions, one at a time. Only the person changes the one on the screen; a new result changes those after it.
const QUESTIONS_FETCHED = 150, FEW_QUESTIONS = 50;
const GLANCE_MILLISECONDS = 300; // a key that comes sooner after a question has arrived by itself was not about it
const skipped = new Set(), questionOf = new Map(); // the question that each action answered
const comingBack = []; // questions that an undo put off
let question = null, arrivedAt = -Infinity, coming = null;

const idsOf = (card) => [rowAt(0, card.anchor).id, rowAt(RIGHT, card.others[0].row).id];
const isOpen = (card) => !implied(...idsOf(card)) && !skipped.has(pairKey(...idsOf(card)));

// `coming` holds the cards that have been fetched and not yet shown.
function fetchQuestions(list = { name: "questions", search: "", learnt: 0, start: 0, cards: [] }) {
  list.isFetching = true;
  busyWith(async () => {
    const { cards, inAll, learnt } = await fetchCards(list, list.start, QUESTIONS_FETCHED).finally(() => (list.isFetching = false));
    if (learnt < coming?.learnt) return;
    const isFirst = !coming;
    Object.assign(list, { learnt, inAll, start: list.start + QUESTIONS_FETCHED, cards: [...list.cards, ...cards].filter(isOpen) });
    // A result that is many answers behind begins with questions that are settled.
    if (list.cards.length < FEW_QUESTIONS && list.start < inAll) return fetchQuestions(list);
    coming = list;
    if (question) return;
    nextQuestion();
    if (!isFirst) arrivedAt = performance.now();
  });
}

function nextQuestion() {
  do question = comingBack.pop() ?? coming?.cards.shift();
  while (question && !isOpen(question));
  if (coming && !coming.isFetching && coming.cards.length < FEW_QUESTIONS && coming.start < coming.inAll) fetchQuestions(coming);
  showQuestion();
}

function showQuestion() {
  for (const button of byId("answers").querySelectorAll("button")) button.setAttribute("aria-disabled", !question);
  byId("prompt").textContent = question ? (isJoin ? "Do these rows match?" : "Are these the same?") : "";
  if (question) {
    const stake = question.rows > 1 ? `${counted(question.rows, "row")} would move if this is wrong.` : "";
    return byId("question").replaceChildren(drawCard(question), make("p", { class: "soft" }, stake));
  }
  const isWaiting = !coming || coming.isFetching || (data.live && (unsaved.length || data.isLearning));
  const again = () => fetchQuestions(void skipped.clear());
  byId("question").replaceChildren(
    make("p", { class: "card" }, isWaiting ? "Finding the next questions…" : "No question is left."),
    skipped.size && !isWaiting ? make("button", { click: again }, `Ask the ${number(skipped.size)} skipped again`) : "",
  );
}

// "yes", "no" or "skip".
function answer(text) {
  if (!question || performance.now() - arrivedAt < GLANCE_MILLISECONDS) return;
  if (!isOnScreen(byId("question").querySelector("tbody"))) return byId("asking").scrollIntoView();
  if (text === "skip") skipped.add(pairKey(...idsOf(question)));
  else {
    const action = act((text === "yes") === question.others[0].chosen ? "confirm" : "correct", marking(...idsOf(question), text));
    if (!action) return;
    questionOf.set(action, question);
  }
  nextQuestion();
}

function askAgain(action) {
  if (!questionOf.has(action)) return;
  if (question) comingBack.push(question);
  question = questionOf.get(action);
  showQuestion();
}
