// The answer to a sentence or a meaning. `can` says which further steps make sense: `teach`, `lenient` and `test`.

import { drawing, tint } from "./drawings.js";
import { button, element, heading, options, row, text } from "./elements.js";

const sentences = (id, all) =>
  element(
    "ul",
    { id },
    all.map((it) => text("li", "", button("link", it, "trySentence", it))),
  );

export function targets(able, untried, target) {
  const group = (label, names) => names.length && element("optgroup", { label }, options(names.map((it) => [it, it])));
  const isListed = !target || able.includes(target) || untried.includes(target);
  return [
    options([["", "nothing"], ...able.map((it) => [it, it])]),
    group("Chosen", isListed ? [] : [target]),
    group("Not tried", untried),
  ];
}

export function nextWords(found) {
  if (!found) return null;
  const notes = [...found.values, found.whole && "the sentence can end here"].filter(Boolean);
  return [
    found.offers.map((it) => Object.assign(button("small", it.text, "carryOn", it.sentence), { dir: "auto" })),
    found.more && text("span", "faint", "…"),
    notes.length && text("span", "faint", notes.join("; ")),
  ];
}

function guessed(guess, what) {
  if (!guess) return null;
  const percent = guess.confidence < 0.01 ? "under 1" : Math.floor(guess.confidence * 100);
  const title = element(
    "strong",
    {},
    `${what} ${guess.guesses.length ? "is a guess, with" : "has only"} ${percent}% confidence.`,
  );
  return element(
    "div",
    { className: "warning guess" },
    title,
    element(
      "ul",
      {},
      guess.guesses.map((it) => text("li", "", it)),
    ),
  );
}

function refusal({ kind, message, probe }, can, isSentence) {
  const mayGuess = can.lenient && (kind === "unsure" || (isSentence && kind !== "refuted"));
  const hint =
    kind === "unsure" ? "Lenient gives the best guess." : "This is read strictly. For free wording, Lenient guesses.";
  return [
    text("p", "wrong", message),
    probe && [heading("The best guess"), text("p", "", probe.sentence), element("pre", {}, probe.meaning)],
    probe && can.teach && row(button("small", "Say whether that is right", "judgeThis", probe)),
    mayGuess && row(text("span", "faint", hint), button("small", "Try Lenient", "setLenient", true)),
  ];
}

function refused({ failure, blamed }, sentence, offers, can) {
  const { before, culprit, after } = blamed ?? {};
  const gap = culprit || !before || /\s$/.test(before) ? "" : " ";
  return [
    text("p", "large", blamed ? [before + gap, element("mark", {}, culprit || "…"), after] : sentence),
    refusal(failure, can, true),
    row(
      can.teach && button("small", "Teach this sentence…", "editLesson", { sentence }),
      can.test && button("small", "Keep as a test", "keepAsTest", { sentence }),
    ),
    offers.length && [heading("It does understand"), sentences("expected", offers)], // last, as they come later
  ];
}

function word({ text: written, node, gives }) {
  const made = element("div", { className: "word" }, text("span", "", written), text("small", "", gives));
  if (node !== null) tint(made, node);
  return made;
}

/** A round trip only shows that the two grammars agree, so it is no good news about a guess. */
function roundTrip({ back, guess }) {
  const [style, outcome] = !back.survived
    ? ["wrong", "inconsistent"]
    : guess
      ? ["wrong", "this translates the reading above, which may not be what you meant"]
      : ["faint", "consistent, which does not prove it right"];
  return text("p", "faint", "Back: ", back.sentence || "nothing", " ", text("span", style, `(${outcome})`));
}

function translation({ value, error }, reading) {
  const { target, able, translation: said } = value ?? {};
  const problem = error ?? said?.error;
  if (!problem && !said) return null;
  const others = able?.map((it) => button("small", it, "pickTarget", it)) ?? [];
  const parts = problem
    ? [text("p", "wrong", problem), others.length && row(text("span", "faint", "These can say it:"), others)]
    : [
        said.guess?.confidence !== reading.guess?.confidence && guessed(said.guess, "The translation"),
        text("p", "large", said.sentence),
        roundTrip(said),
      ];
  return [heading(target ? `In ${target}` : "Translation"), element("div", { id: "translation" }, parts)];
}

function meaning(notations, name) {
  const chosen = notations.find((it) => it.name === name) ?? notations[0];
  const tab = (it) => Object.assign(button("small", it.name, "pickNotation", it.name), { ariaPressed: it === chosen });
  return [
    row(element("h3", { className: "grow" }, "Meaning"), notations.map(tab)),
    element(
      "div",
      { className: "stack", id: "meaning" },
      chosen.svg && drawing(chosen.svg, "The meaning"),
      element("pre", {}, chosen.text),
    ),
  ];
}

export function reading(found, sentence, { translating, offers }, notation, can) {
  if (found.failure) return refused(found, sentence, offers, can);
  return [
    guessed(found.guess, "This reading"),
    element("div", { className: "words", dir: "auto" }, found.words.map(word)),
    found.others.map((it) => text("p", "warning", "It can also mean ", element("code", {}, it))),
    translation(translating, found),
    found.paraphrases.length && [
      heading(found.guess?.guesses.length ? "The guess, in other words" : "In other words"),
      sentences("paraphrases", found.paraphrases),
    ],
    meaning(found.notations, notation),
    element(
      "ul",
      { className: "faint" },
      found.remarks.map((remark) => text("li", "", remark)),
    ),
    row(
      can.teach && button("small", "Teach a meaning for it…", "editLesson", found.pair),
      can.teach && button("small", "Judge it", "judgeThis", found.pair),
      can.test && button("small", "Keep as a test", "keepAsTest", found.pair),
      button("small", "Edit the meaning and speak", "sayMeaning", found.pair.meaning),
    ),
  ];
}

export function speech({ failure, wordings }, said, can) {
  if (failure) {
    return [
      refusal(failure, can, false),
      can.teach && row(button("small", "Teach a sentence for it…", "editLesson", { sentence: "", meaning: said })),
    ];
  }
  const wording = ({ sentence, guess, omitted }) => [
    guessed(guess, "This wording"),
    text("p", "large", button("link", sentence, "trySentence", sentence)),
    omitted.length && text("p", "faint", `Left out: ${omitted.join("; ")}`),
  ];
  return element("div", { id: "wordings", className: "stack" }, wordings.map(wording));
}
