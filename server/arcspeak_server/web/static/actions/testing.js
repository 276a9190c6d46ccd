// Test sentences. The service has no place for them, so each grammar's are kept in the browser.

import { state, update } from "../state.js";
import { showIn } from "../writing.js";
import { askFirst, openDialog } from "./dialogs.js";
import { saveFile } from "./files.js";

const MOST_TESTS = 1000;

export const storedTests = (grammar) => JSON.parse(localStorage.getItem(`tests of ${grammar}`)) ?? [];

/** Says whether they were kept. */
function keep(tests) {
  try {
    if (tests.length > MOST_TESTS) throw new Error(`that is past the limit of ${MOST_TESTS}`);
    localStorage.setItem(`tests of ${state.place.grammar}`, JSON.stringify(tests));
    update({ tests });
    return true;
  } catch (error) {
    showIn("error")(`The tests were not added: ${error.message}`);
    return false;
  }
}

/** A sentence has one test, its latest. */
export const addTests = (tests) =>
  keep([...new Map([...state.tests, ...tests].map((it) => [it.sentence, it])).values()]);

export const keepAsTest = ({ sentence, meaning = "" }) => addTests([{ sentence, meaning }]);

export function askToRemoveTest(sentence) {
  const then = () => keep(state.tests.filter((it) => it.sentence !== sentence));
  askFirst({
    title: "Remove this test?",
    pair: state.tests.find((it) => it.sentence === sentence),
    verb: "Remove",
    then,
  });
}

export function askToClearTests() {
  askFirst({ title: "Remove all the tests?", text: "This cannot be undone.", verb: "Remove", then: () => keep([]) });
}

export function askForTests() {
  update({ file: null });
  openDialog("importing", { tests: true });
}

/** As a lesson file for `arcspeak evaluate`, which needs a meaning for each. The others go in a list of their own. */
export function downloadTests() {
  const [known, open] = [true, false].map((wanted) => state.tests.filter((it) => Boolean(it.meaning) === wanted));
  const name = `${state.place.grammar}-tests`;
  if (known.length) saveFile(`${name}.jsonl`, known.map((it) => `${JSON.stringify(it)}\n`).join(""));
  if (open.length) saveFile(`${name}.txt`, open.map((it) => `${it.sentence}\n`).join(""));
}
