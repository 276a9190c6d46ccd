// What the page has to ask the server follows from the state. An answer is kept with its question, and is shown only
// while that is still the question: never under another sentence, or for another grammar.

import { call } from "./server.js";
import { field, isLatest, latestOf, same, shownRevision, state, update } from "./state.js";

/** By call: what it is `about`, and the `details` that may change while the old answer stays up, dimmed. */
function questions() {
  const { place, dialog, file, tests, showing, listed } = state;
  const { grammar, sentence, meaning, lenient, target, tab } = place;
  if (!latestOf()) return {};
  const revision = shownRevision();
  const ask = (about = {}, details = {}, since = latestOf()) => ({
    about: { grammar, ...about },
    details: { revision, ...details },
    since,
  });
  const search = (id) => ask({}, { search: field(id), most: listed });
  const network = showing.startsWith(":") ? showing.slice(1) : "";
  const rows = dialog?.id === "importing" && (file || field("rows").trim()) && { details: {}, about: rowsGiven() };
  return {
    revision: ask(),
    read: meaning === null && sentence && ask({ sentence, lenient }),
    mend: meaning === null && sentence && state.answers.read?.value?.blamed && ask({ sentence }),
    complete: meaning === null && field("sentence") !== sentence && ask({}, { prefix: field("sentence") }),
    speak: meaning && ask({ meaning, lenient }),
    translate:
      meaning === null && ask({ sentence, lenient, target: target ?? "", choose: target === null }, {}, state.grammars),
    changes: ask(),
    networks: tab === "networks" && ask({}, { changed: showing === "changed", network }),
    lessons: tab === "lessons" && search("lesson-search"),
    verdicts: tab === "verdicts" && search("verdict-search"),
    trial:
      tests.length && ask({}, { sentences: tests.map((it) => it.sentence), meanings: tests.map((it) => it.meaning) }),
    probes: isLatest() && ask(),
    restoring: dialog?.call === "restore" && ask({ expected: dialog.expected, revision: dialog.given.revision }),
    preview: !dialog?.tests && rows,
    read_tests: dialog?.tests && rows,
  };
}

export function rowsGiven() {
  return { grammar: state.dialog.grammar, file: state.file?.name ?? "", text: state.file?.base64 ?? field("rows") };
}

/** The `value` or the `error`, and whether a newer one is `awaited`. */
export function answerTo(name) {
  const question = questions()[name];
  const { asked, value, error } = state.answers[name] ?? {};
  if (!question) return {};
  if (same(asked, question)) return { value, error };
  return { value: same(asked?.about, question.about) ? value : undefined, awaited: true };
}

/** The value, only if it answers the question as it now stands. */
export function current(name) {
  const { value, awaited } = answerTo(name);
  return awaited ? undefined : value;
}

/** Each call has one question on its way at most, so quick steps and typing skip those in between. */
export function askWhatIsMissing() {
  for (const [name, question] of Object.entries(questions())) {
    if (question && !state.asking[name] && !same(state.answers[name]?.asked, question)) ask(name, question);
  }
}

async function ask(name, asked) {
  update({ asking: { ...state.asking, [name]: true } });
  const outcome = await call(name, { ...asked.details, ...asked.about }).then(
    (value) => ({ value }),
    (error) => ({ error: error.unreachable ? "Waiting for the server." : error.message }),
  );
  update({ asking: { ...state.asking, [name]: false }, answers: { ...state.answers, [name]: { asked, ...outcome } } });
}
