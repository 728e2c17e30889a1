"use strict";
let data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun, plural = noun + "s") => `${number(count)} ${count === 1 ? noun : plural}`;
const SVG_TAGS = new Set(["svg", "rect", "line", "text", "circle", "g", "title"]);

// The only way in which this page makes elements. Children that are strings become text, never markup.
function make(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child !== null && child !== false) element.append(child);
  return element;
}

function showHeading(heading) {
  document.title = data.title ? `${heading}: ${data.title}` : heading;
  byId("heading").textContent = heading;
  byId("title").textContent = data.title;
  byId("totals").replaceChildren();
  for (const [name, count] of Object.entries(data.totals)) {
    byId("totals").append(make("div", { class: "card" }, make("b", {}, number(count)), make("span", { class: "soft" }, name)));
  }
  byId("notes").replaceChildren(...data.notes.map((note) => make("li", {}, note[0].toUpperCase() + note.slice(1))));
}

// Draws a long list a page at a time, so that the browser never holds more than has been asked for.
function showPaged(items, draw, container, size, first = size) {
  const more = byId("more");
  let shown = 0;
  more.onclick = () => {
    const added = items.slice(shown, shown + (shown ? size : first)).map(draw);
    container.append(...added);
    if (shown) added[0]?.querySelector("button:not([hidden])")?.focus();
    shown += added.length;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
  };
  container.replaceChildren();
  more.onclick();
}

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target.tagName !== "INPUT") {
    event.preventDefault();
    byId("search").focus();
  }
});
