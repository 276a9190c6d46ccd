// Lessons: giving, editing, forgetting, and many at once from a file.

import { current, rowsGiven } from "../questions.js";
import { call } from "../server.js";
import { field, focus, isLatest, latestOf, setFields, shownRevision, state, update } from "../state.js";
import { showIn, write } from "../writing.js";
import { askFirst, closeDialog, openDialog, submitDialog } from "./dialogs.js";
import { base64Of, saveFile } from "./files.js";
import { addTests } from "./testing.js";

const FILE_MIB = 16;

const typedLesson = () => ({ sentence: field("lesson-sentence").trim(), meaning: field("lesson-meaning").trim() });
const without = (lesson) => state.outbox.filter((it) => it !== lesson);

/** The lesson moves to the outbox at once, which frees the fields for the next one. */
export function giveLesson() {
  if (!isLatest()) return;
  const lesson = { grammar: state.place.grammar, ...typedLesson(), waited: Boolean(state.writing) };
  update({ outbox: [...state.outbox, lesson] });
  setFields({ "lesson-sentence": "", "lesson-meaning": "" });
  focus("lesson-sentence");
}

export function sendNextLesson() {
  const lesson = state.outbox.find((it) => !it.error);
  if (!lesson || state.writing) return;
  const { grammar, sentence, meaning, waited } = lesson;
  if (!latestOf(grammar)) return giveBack(lesson, `${grammar} has been deleted.`);
  const unread = waited && state.report?.grammar === grammar ? state.report.notes : [];
  const given = { grammar, expected: latestOf(grammar), sentence, meaning };
  write("learn", given, {
    doing: `Teaching ${grammar}…`,
    done: ({ notes }) => update({ outbox: without(lesson), report: { ...state.report, notes: [...unread, ...notes] } }),
    failed: (message) => giveBack(lesson, message),
  });
}

/** To its fields if they are still free and still its grammar's. Otherwise it stays in the outbox, to be edited. */
function giveBack(lesson, error) {
  if (typedLesson().sentence || typedLesson().meaning || lesson.grammar !== state.place.grammar) {
    return update({ outbox: state.outbox.map((it) => (it === lesson ? { ...it, error } : it)) });
  }
  update({ outbox: without(lesson) });
  setFields({ "lesson-sentence": lesson.sentence, "lesson-meaning": lesson.meaning });
  showIn("teach-error")(error);
}

export const discardLesson = (lesson) => update({ outbox: without(lesson) });

/** A lesson of the grammar, which has an `id`; one from the outbox; or a sentence that was just tried. */
export function editLesson(lesson) {
  setFields({ "edited-sentence": lesson.sentence, "edited-meaning": lesson.meaning ?? "" });
  openDialog("editing", { lesson, grammar: lesson.grammar ?? state.place.grammar });
  focus("edited-meaning");
}

export function saveLesson() {
  const { grammar, expected, lesson } = state.dialog;
  if (!expected) return showIn("editing-error")(`${grammar} has been deleted.`);
  const given = { grammar, expected, sentence: field("edited-sentence").trim(), meaning: field("edited-meaning") };
  const [name, old] = lesson.id ? ["edit", { lesson: lesson.id, was: lesson.sentence }] : ["learn", {}];
  submitDialog(name, { ...given, ...old }, `Teaching ${grammar}…`, () => discardLesson(lesson));
}

/** A lesson in a report brings its own grammar, and the revision in which it had that id. */
export function askToForget({ id, sentence, meaning, ...from }) {
  const given = { lesson: id, sentence };
  const expected = from.expected ?? state.answers.lessons.asked.details.revision;
  const text = "The grammar is learned again without it.";
  askFirst({
    title: "Forget this lesson?",
    pair: { sentence, meaning },
    text,
    verb: "Forget",
    call: "forget",
    given,
    ...from,
    expected,
  });
}

export function askForLessons() {
  update({ file: null });
  openDialog("importing");
}

export async function pickFile(file) {
  update({ file: null, error: null });
  if (!file) return;
  try {
    if (file.size > FILE_MIB * 2 ** 20)
      throw new Error(`it is past the page's limit of ${FILE_MIB} MiB; use \`arcspeak learn\``);
    const base64 = await base64Of(file);
    update({ file: { name: file.name, base64 } });
  } catch (error) {
    showIn("importing-error")(`${file.name}: ${error.message}`);
  }
}

export function takeRows() {
  const { grammar, expected, tests } = state.dialog;
  const clear = () => state.file || setFields({ rows: "" });
  if (tests) {
    const { rows } = current("read_tests");
    closeDialog();
    return addTests(rows) && clear();
  }
  const given = { ...rowsGiven(), expected, replacing: Boolean(field("replacing")) };
  submitDialog("learn_rows", given, `Teaching ${grammar}…`, (_, wasOpen) => wasOpen && clear());
}

export async function downloadLessons(extension) {
  const { grammar } = state.place;
  try {
    saveFile(
      `${grammar}.${extension}`,
      (await call("download", { grammar, revision: shownRevision(), extension })).text,
    );
  } catch (error) {
    showIn("error")(error.message);
  }
}
