// Probes and verdicts. The probe on the screen stays there until this page has answered it or taught the grammar.

import { current } from "../questions.js";
import { canAnswer, canSkip, correction, focus, keyOf, latestOf, pause, shownProbe, state, update } from "../state.js";
import { showIn, write } from "../writing.js";
import { askFirst } from "./dialogs.js";

function show(probe) {
  update({ probe: probe && { ...probe, grammar: state.place.grammar } });
  if (probe) pause();
}

export function showNextProbe() {
  const probes = current("probes")?.probes;
  if (!probes || state.writing || (shownProbe() && !state.probe.spent)) return;
  const key = (it) => keyOf({ ...it, grammar: state.place.grammar });
  const next = probes.find((it) => state.corrections[key(it)]) ?? probes.find((it) => !state.skipped.includes(key(it)));
  if (next || state.probe) show(next ?? null);
}

/** Puts a reading or a guess in the probe's place. */
export function judgeThis(pair) {
  show(pair);
  focus("probe");
}

export function typeCorrection(text) {
  update({ corrections: { ...state.corrections, [keyOf(state.probe)]: text } });
}

function answer(correct) {
  const { sentence } = state.probe;
  const wording = correction().trim();
  if (wording === sentence)
    return showIn("probe-error")("That is the same wording. If it is right, clear it and say yes.");
  send("judge", { sentence, correct, correction: wording });
}

function send(call, given) {
  const { grammar, meaning } = state.probe;
  const [key, expected] = [keyOf(state.probe), latestOf()];
  write(
    call,
    { grammar, expected, meaning, ...given },
    {
      doing: `Teaching ${grammar}…`,
      done({ revision }) {
        update({ corrections: { ...state.corrections, [key]: "" } });
        if (revision === expected) update({ skipped: [...state.skipped, key] }); // or it would be asked again
        if (state.probe && keyOf(state.probe) === key) update({ probe: { ...state.probe, spent: true } });
      },
      failed: showIn("probe-error"),
    },
  );
}

export const sayYes = () => canAnswer() && !correction().trim() && answer(true);
export const sayNo = () => canAnswer() && answer(false);
export const sayImpossible = () => canAnswer() && !correction().trim() && send("rule_out", {});

export function correct() {
  if (!correction().trim()) return showIn("probe-error")("Type the right wording, or say no without one.");
  if (!canAnswer()) return;
  answer(false);
  focus("probe");
}

export function skip() {
  if (!canSkip() || correction().trim()) return;
  update({ skipped: [...state.skipped, keyOf(state.probe)], probe: { ...state.probe, spent: true }, error: null });
}

export const askSkippedAgain = () => update({ skipped: [] });

export function askToWithdraw({ id, sentence, meaning, correct: isYes, impossible }) {
  askFirst({
    title: `Withdraw this ${impossible ? "verdict" : isYes ? "yes" : "no"}?`,
    pair: { sentence, meaning },
    text: "The grammar is learned again as if it had never been given.",
    verb: "Withdraw",
    call: "withdraw",
    given: { verdict: id, sentence },
    expected: state.answers.verdicts.asked.details.revision,
  });
}
