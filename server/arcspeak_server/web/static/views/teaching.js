// What goes with teaching: an example, the outbox, the probe, what a write would do, and what it did.

import { button, element, row, text } from "./elements.js";
import { folded, lines, pair, problem } from "./lists.js";

const FIRST_LESSONS = {
  corpus: [
    { sentence: "turn on the lamp", meaning: '{"intent": "on", "device": "lamp"}' },
    { sentence: "the cat sleeps", meaning: "(s / sleep :agent (c / cat))" },
  ],
  las: [{ sentence: "The square is red.", meaning: "(p / red :subject (s / square))" }],
  synner: [
    {
      sentence: "The girl hit the boy.",
      meaning: "PROPEL: actor girl1, object hand1, to boy1, time 0, result hand1 contact boy1",
    },
  ],
};
export const LESSON_ROWS =
  'sentence, intent, minutes\nwait 5 minutes, Wait, 5\n\nor, with no headings:\nwait 5 minutes, {"minutes": 5}';
export const TEST_ROWS = "One sentence on each line, or rows with their meanings, as for lessons";

export const note = (message) => message && text("p", "faint", message);
export const onlyTheLatest = () =>
  row("Only the latest revision can be taught.", button("small", "Go to it", "toLatest"));

export function example(own, learner) {
  if (!learner) return [];
  const shown = (own ? [own] : FIRST_LESSONS[learner]).map((it) =>
    text("p", "", `“${it.sentence}” means `, element("code", {}, it.meaning)),
  );
  const refusing =
    learner === "corpus" && element("p", {}, "A sentence to be refused means ", element("code", {}, "null"), ".");
  return [element("p", {}, "For example:"), shown, refusing];
}

export function outbox(lessons, shownGrammar) {
  return lessons.map((it) => {
    const where = it.grammar === shownGrammar ? "" : ` to ${it.grammar}`;
    const status = it.error ? problem(`Not saved${where}: ${it.error}`) : note(`Saving${where}…`);
    const choices = it.error && [
      button("small", "Edit", "editLesson", it),
      button("small", "Discard", "discardLesson", it),
    ];
    return element("li", {}, pair(it.sentence, it.meaning, status), choices);
  });
}

export function probe({ sentence, meaning, doubt, wantsCorrection }) {
  return [
    text("p", "large", sentence),
    element("pre", {}, meaning),
    note(doubt && `This tests: ${doubt}`),
    note(wantsCorrection && "Other wordings were refused, so the right one would help more than a no."),
  ];
}

export function noProbe(skipped) {
  return skipped
    ? row(note("You have skipped every question."), button("small", "Ask again", "askSkippedAgain"))
    : note("There is nothing to ask for now.");
}

export function consequences(lesson, explanation, restoring) {
  const listed = restoring.value?.lines;
  return [
    lesson && pair(lesson.sentence, lesson.meaning),
    text("p", "", explanation),
    problem(restoring.error),
    listed &&
      element("ul", { className: "warning" }, lines(listed.length ? listed : ["The lessons stay as they are."])),
  ];
}

export function dismissible(message, action) {
  return message && [text("p", "grow", message), Object.assign(button("small", "×", action), { ariaLabel: "Dismiss" })];
}

/** A lesson's id holds only at the revision of the report, so its button goes when the grammar moves on. */
export function report(done, latest) {
  if (!done) return [];
  const { grammar, revision, notes, changes } = done;
  const forget = (rival) =>
    button("small", "Forget the old meaning…", "askToForget", { ...rival, grammar, expected: revision });
  return [
    notes.map((it) =>
      element(
        "div",
        { className: "row warning" },
        text("p", "grow", it.text),
        it.rival && revision === latest && forget(it.rival),
      ),
    ),
    folded(changes),
  ];
}
