// Lessons, verdicts, tests and settings, as lists and tables.

import { button, counted, element, row, text } from "./elements.js";

const PREVIEWED = 3;
const CHARACTERS_OPEN = 300;

export const problem = (message) => message && text("p", "wrong", message);
export const lines = (all) => all.map((line) => text("li", "", line));

/** The first few lines, with the rest behind a click. */
export function folded(all) {
  const first = all.filter((_, place) => all.slice(0, place).join().length < CHARACTERS_OPEN);
  const rest = all.slice(first.length);
  return [
    first.length && element("ul", {}, lines(first)),
    rest.length && element("details", {}, element("summary", {}, "More"), element("ul", {}, lines(rest))),
  ];
}

export const tabLabel = (name, count) => [name, count && text("small", "", ` ${count}`)];

export const pair = (sentence, meaning, ...more) => text("div", "grow", sentence, element("pre", {}, meaning), more);
const tryable = ({ sentence }) => button("link", sentence, "trySentence", sentence);

function listing({ found, items }, noun, item) {
  const cut = items.length < found;
  return [
    text("p", "faint", counted(found, noun), cut && `; these are the latest ${items.length}`),
    element(
      "ul",
      { className: "listing" },
      items.map((it) => element("li", {}, item(it))),
    ),
    cut && row(button("small", "Show more", "listMore")),
  ];
}

export function lessons(found, isLatest) {
  return listing(found, "lesson", (it) => [
    pair(tryable(it), it.meaning),
    isLatest && [button("small", "Edit", "editLesson", it), button("small", "Forget", "askToForget", it)],
  ]);
}

export function verdicts(found, isLatest) {
  return listing(found, "verdict", (it) => [
    text("strong", it.correct ? "right" : "wrong", it.impossible ? "Impossible" : it.correct ? "Yes" : "No"),
    pair(it.impossible ? "" : tryable(it), it.meaning),
    isLatest && button("small", "Withdraw", "askToWithdraw", it),
  ]);
}

/** Changed answers come first, then wrong ones. */
export function trial({ previous, rows }) {
  const states = ["wrong", "refused", "understood", "right"];
  const rank = (it) => states.indexOf(it.now.state) - (it.was ? states.length : 0);
  const count = (state) => rows.filter((it) => it.now.state === state).length;
  const totals = states
    .toReversed()
    .filter((it) => it !== "understood" || count(it))
    .map((it) => `${count(it)} ${it}`);
  const changed =
    previous && ` ${counted(rows.filter((it) => it.was).length, "answer")} changed since revision ${previous}.`;
  const outcome = ({ state, got }) => [text("strong", state, state), element("pre", {}, got)];
  const line = (it) =>
    element(
      "tr",
      { className: it.was ? "changed" : "" },
      element("td", {}, pair(tryable(it), it.now.state !== "right" && it.wanted)),
      element("td", {}, outcome(it.now)),
      element("td", {}, it.was && outcome(it.was)),
      element("td", {}, Object.assign(button("small", "×", "askToRemoveTest", it.sentence), { ariaLabel: "Remove" })),
    );
  const headings = ["Sentence", "Now", "Before, if changed", ""].map((it) => element("th", {}, it));
  return [
    text("p", "", `${totals.join(", ")}.`, changed),
    element(
      "table",
      {},
      element("thead", {}, element("tr", {}, headings)),
      element("tbody", {}, rows.toSorted((a, b) => rank(a) - rank(b)).map(line)),
    ),
  ];
}

export function preview({ count, rows }) {
  const items = rows.slice(0, PREVIEWED).map((it) => element("li", {}, pair(it.sentence, it.meaning)));
  return [
    element("ul", { className: "listing" }, items),
    count > PREVIEWED && text("p", "faint", `and ${count - PREVIEWED} more`),
  ];
}

export function settings(grammar) {
  if (!grammar) return [];
  const { learner, options, language, schema, bundled } = grammar;
  const facts = {
    Origin: bundled && "It came with Arcspeak. Once you have changed it, deleting it puts it back as it came.",
    Learner: [learner, ...options].join(", "),
    Language: language,
    Schema: schema && element("pre", {}, schema),
  };
  return Object.entries(facts).map(([name, fact]) => fact && [element("dt", {}, name), text("dd", "", fact)]);
}
