// Whole grammars: creating, declaring, replaying, restoring and deleting. And undoing the last write.

import { current } from "../questions.js";
import { field, focus, isUndoable, listing, setFields, shownRevision, state, update } from "../state.js";
import { showIn, write } from "../writing.js";
import { askFirst, openDialog, submitDialog } from "./dialogs.js";
import { pickGrammar, toLatest } from "./moving.js";

const nameIn = (id) => field(id).trim().normalize();

export const askToCreate = () => openDialog("creating");

export function create() {
  const [grammar, learner] = [nameIn("name"), field("learner")];
  const declared = (id) => (learner === "corpus" ? field(id).trim() : "");
  const given = {
    grammar,
    learner,
    dictionary: field("dictionary"),
    schema: declared("schema"),
    language: declared("language"),
  };
  submitDialog("create", given, `Creating ${grammar}…`, (_, wasOpen) => {
    if (!wasOpen) return;
    setFields({ name: "", dictionary: "", schema: "", language: "" });
    pickGrammar(grammar);
    focus("lesson-sentence");
  });
}

export function askToDeclare() {
  const { schema, language } = current("revision").grammar;
  setFields({ "new-schema": schema, "new-language": language });
  openDialog("declaring");
}

export function declare() {
  const { grammar, expected } = state.dialog;
  const schema = field("new-schema").trim() && field("new-schema");
  submitDialog(
    "declare",
    { grammar, expected, schema, language: field("new-language").trim() },
    `Changing ${grammar}…`,
  );
}

export function askToReplay() {
  let name = `${state.place.grammar}-replay`;
  for (let number = 2; listing(name); number++) name = `${state.place.grammar}-replay-${number}`;
  setFields({ "replay-name": name });
  openDialog("replaying", { revision: shownRevision() });
}

export function replay() {
  const { grammar, revision } = state.dialog;
  const name = nameIn("replay-name");
  submitDialog("replay", { grammar, revision, name }, `Teaching ${name}, a lesson at a time…`, ({ first }, wasOpen) => {
    if (!wasOpen) return;
    pickGrammar(name, { revision: first, tab: "networks" });
    focus("stepper");
    document.getElementById("panel").scrollIntoView();
  });
}

export function askToGeneralize() {
  const text = "The grammar is learned again from all its lessons. Synner forms its loops at this step.";
  askFirst({ title: `Generalize ${state.place.grammar}?`, text, verb: "Generalize", call: "generalize" });
}

export function askToRestore() {
  const { grammar, revision } = state.place;
  askFirst({
    title: `Restore revision ${revision} of ${grammar}?`,
    text: "A new revision gets the lessons of that one. Verdicts stand.",
    verb: "Restore",
    call: "restore",
    given: { revision },
    then: (_, wasOpen) => wasOpen && toLatest(),
  });
}

export function askToDelete() {
  const { name, lesson_count: lessons } = listing();
  askFirst({
    title: `Delete ${name}?`,
    text:
      `Its lessons (${lessons}), its verdicts and its whole history are deleted. This cannot be undone. ` +
      "A grammar that came with Arcspeak goes back to how it came.",
    verb: "Delete",
    call: "delete",
    then: () => update({ probe: null }),
  });
}

export function undo() {
  if (!isUndoable() || state.paused) return;
  const { grammar, revision, before, headline } = state.report;
  write(
    "undo",
    { grammar, expected: revision, revision: before },
    {
      doing: `Changing ${grammar}…`,
      done: () => update({ report: { ...state.report, headline: `Undone: ${headline}` } }),
      failed: showIn("error"),
    },
  );
}

export const dismiss = () => update({ report: null });
export const dismissNotice = () => update({ notice: "" });
export const dismissError = () => update({ error: null });
