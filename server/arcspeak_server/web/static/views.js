// Turns the server's replies into elements. Text is only ever appended as text, never parsed as HTML.

const SMALLEST_SCALE = 0.8; // a drawing shrinks this far to fit, and then scrolls

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const text = (tag, className, ...children) => element(tag, { className, dir: "auto" }, ...children);
const button = (className, label, onclick) => element("button", { className, type: "button", onclick }, label);

function tint(target, node) {
  target.dataset.node = node;
  target.style.setProperty("--hue", (215 + node * 137.5) % 360);
}

function drawing(source, name) {
  const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  const figure = element("figure", { role: "img", ariaLabel: name }, svg);
  for (const title of svg.querySelectorAll("title")) title.remove();
  for (const part of svg.querySelectorAll("[id]")) {
    if (part.id.startsWith("node-")) tint(part, Number(part.id.slice("node-".length)));
    part.removeAttribute("id");
  }
  const width = parseFloat(svg.getAttribute("width"));
  svg.style.width = `${width}px`;
  svg.style.minWidth = `${width * SMALLEST_SCALE}px`;
  return figure;
}

export function picture({ networks, classes, remarks }) {
  const members = ({ texts, marked, hidden }) => [
    ...texts.flatMap((word, place) => [place && ", ", text("bdi", marked.includes(word) ? "new" : "", word)]),
    hidden && text("span", "faint", ` and ${hidden} more`),
  ];
  return [
    ...networks.map(({ name, svg }) => drawing(svg, `The network ${name}`)),
    ...(classes.length ? [element("h3", {}, "Word classes")] : []),
    element("dl", {}, ...classes.flatMap((it) => [text("dt", "", it.name), element("dd", {}, ...members(it))])),
    ...remarks.map((remark) => text("p", "faint", remark)),
  ];
}

export function failure({ message, before, culprit, after, expected }, attempt) {
  const gap = culprit || !before || /\s$/.test(before) ? "" : " ";
  const isDescription = (word) => /^\(.+\)$/.test(word); // such as "(the end)"
  const offer = (word) =>
    isDescription(word) ? text("span", "faint", word) : button("small", word, () => attempt(before + gap + word + after));
  return [
    text("p", "large", before + gap, element("mark", {}, culprit || "…"), after),
    text("p", "wrong", message),
    ...(expected.length ? [element("h3", {}, "What could come there")] : []),
    element("div", { className: "row", id: "expected" }, ...expected.map(offer)),
  ];
}

let chosenNotation = "Graph";

function meaning(notations) {
  const box = element("div", { className: "column", id: "meaning" });
  const choose = (name) => {
    chosenNotation = name;
    const chosen = notations.find((it) => it.name === name) ?? notations[0];
    for (const tab of tabs) tab.ariaPressed = tab.textContent === chosen.name;
    box.replaceChildren(chosen.svg && drawing(chosen.svg, "The meaning"), element("pre", {}, chosen.text));
  };
  const tabs = notations.map(({ name }) => button("small", name, () => choose(name)));
  choose(chosenNotation);
  return [element("div", { className: "row" }, element("h3", { className: "grow" }, "Meaning"), ...tabs), box];
}

function word({ text: written, node, gives }) {
  const made = element("div", { className: "word" }, text("span", "", written), text("small", "", gives));
  if (node !== null) tint(made, node);
  return made;
}

function translation({ sentence, back, error }) {
  if (error) return text("p", "wrong", error);
  const outcome = text("span", back.survived ? "right" : "wrong", `(the meaning ${back.survived ? "survived" : "changed"})`);
  const returned = text("p", "faint", "Back: ", back.sentence || "nothing", " ", outcome);
  return element("div", { id: "translation" }, text("p", "large", sentence), returned);
}

export function reading(found, attempt) {
  const others = found.paraphrases.map((it) => text("li", "", button("link", it, () => attempt(it))));
  return [
    element("div", { className: "words", dir: "auto" }, ...found.words.map(word)),
    ...(found.translation ? [element("h3", {}, "Translation"), translation(found.translation)] : []),
    ...(others.length ? [element("h3", {}, "In other words"), element("ul", { id: "paraphrases" }, ...others)] : []),
    ...meaning(found.notations),
    element("ul", { className: "faint" }, ...found.remarks.map((remark) => text("li", "", remark))),
  ];
}

export function probe({ sentence, meaning: written, doubt }) {
  return [text("p", "large", sentence), element("pre", {}, written), text("p", "faint", `This tests: ${doubt}`)];
}

export function lesson({ sentence, meaning: written }, attempt, forget) {
  const pair = text("div", "grow", button("link", sentence, () => attempt(sentence)), element("pre", {}, written));
  return element("li", {}, pair, forget && button("small", "Forget", forget));
}
