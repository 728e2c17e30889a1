// How many errors probably remain, whether more answers are worth giving, and what the last ones taught.
const NEXT = 20; // answers, as in questions.py
const WORTHWHILE = 0.1; // the least share of answers that should change the result
const SMALL_SHARE = 0.002; // of the rows
const about = (count, noun, plural) => counted(Math.round(count), noun, plural);
const errorsLeft = () => data.errors.wrong + data.errors.missed;
const headline = () => (!errorsLeft() ? "Probably no error remains" : `About ${about(errorsLeft(), "error remains", "errors remain")}`);

// The estimate alone never says to stop while the person's own answers are still finding errors.
function advice(recent) {
  const corrected = recent.filter((kind) => kind === "correct").length, isFinding = corrected >= WORTHWHILE * Math.max(recent.length, NEXT);
  const seen = recent.length ? ` Of your last ${counted(recent.length, "answer")}, ${corrected} changed the result.` : "";
  if (!data.counts.questions) return ["stop", "No question is left. Export the result."];
  const isBarren = recent.length >= 2 * NEXT && !isFinding;
  if (!data.errors) return isBarren ? ["stop", `You can stop: more answers are no longer worth it.${seen}`] : ["", `Go on until fewer than 1 answer in 10 changes the result.${seen}`];
  const { likeliest, next, nextRows } = data.errors, asked = Math.min(NEXT, data.counts.questions);
  if (likeliest < WORTHWHILE * asked) {
    return isFinding ? ["", `Go on: the estimate seems too low.${seen}`] : ["stop", `You can stop: fewer than 1 answer in 10 would change anything.${seen}`];
  }
  if (isBarren) return ["", `Single questions are no longer worth it.${seen} Look for the errors that remain under Like cases and ${SECTIONS.taken}.`];
  const gain = `The next ${counted(asked, "answer")} should mend ${next < 0.5 ? "at most one error" : `about ${about(next, "error")}, in ${about(nextRows, "row")}`}.`;
  const isSmall = nextRows < SMALL_SHARE * data.totals.rows && data.counts.questions > 10 * NEXT;
  return ["", `${isSmall ? "Go on only if every row matters." : "Worth going on."} ${gain}${seen}`];
}

function drawHistory() {
  const [width, height, margin] = [300, 80, 6], points = data.history, last = points.at(-1);
  if (points.length < 2) return "";
  const most = Math.max(1, ...points.map(([, errors]) => errors));
  const x = (answers) => margin + (answers / last[0]) * (width - 2 * margin), y = (errors) => height - (errors / most) * (height - margin);
  const said = `From ${number(points[0][1])} to ${number(last[1])}, after ${counted(last[0], "decided pair")}`;
  const lines = points.slice(1).map(([answers, errors], at) => make("line", { class: "curve", x1: x(points[at][0]), y1: y(points[at][1]), x2: x(answers), y2: y(errors) }));
  const axis = make("line", { x1: margin, x2: width - margin, y1: height, y2: height });
  return make("svg", { viewBox: `0 0 ${width} ${height + 20}`, role: "img", "aria-label": said }, axis, lines, make("text", { x: margin, y: height + 16 }, said));
}

function showAdvice(all) {
  const [style, words] = advice(all.map(([mark]) => kindOf(mark)).filter((kind) => ["confirm", "correct"].includes(kind)).slice(0, 2 * NEXT));
  Object.assign(byId("advice"), { className: style && "done", textContent: words });
}

function moveLine({ row, count, left, joined }) {
  const name = (at) => contentOf(rowAt(RIGHT, at)), more = count > 1 ? ` and ${counted(count - 1, "more row")}` : "";
  const words = isJoin
    ? [left >= 0 && `lost its match ${name(left)}`, joined >= 0 && `now matches ${name(joined)}`]
    : [left >= 0 && `parted from ${name(left)}`, joined >= 0 && `joined ${name(joined)}`];
  return make("li", {}, `${contentOf(rowAt(0, row))}${more} ${words.filter(Boolean).join(", and ")}`);
}

function showProgress() {
  const { errors, moves } = data, [wrong, missed] = isJoin ? [["wrong match", "wrong matches"], ["missed one"]] : [["wrong merge"], ["missed duplicate"]];
  byId("remaining").textContent = errors ? headline() : "No estimate of errors";
  byId("estimate").textContent = errors
    ? `${about(errors.wrong, ...wrong)} and ${about(errors.missed, ...missed)}, which may include some that no question asks about.`
    : "These scores are similarities, not chances of a match.";
  byId("history").replaceChildren(errors ? drawHistory() : "");
  byId("moves").hidden = !moves;
  if (!moves) return;
  keepRows(moves.rows);
  const rest = moves.inAll - moves.lines.reduce((sum, line) => sum + line.count, 0);
  byId("moved").textContent = `Your latest answers moved ${moves.inAll ? counted(moves.inAll, "other row") : "no other row"}`;
  byId("moved-rows").replaceChildren(...moves.lines.map(moveLine), rest ? make("li", {}, `and ${number(rest)} more`) : "");
}
