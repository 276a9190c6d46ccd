// Makes the page show the state. Nothing else touches what is on the screen.

import { TABS } from "./address.js";
import { answerTo, current } from "./questions.js";
import {
  canAnswer,
  canSkip,
  correction,
  field,
  isLatest,
  isUndoable,
  latestOf,
  listing,
  shownProbe,
  shownRevision,
  state,
} from "./state.js";
import * as drawings from "./views/drawings.js";
import { $, counted, fill, options, set } from "./views/elements.js";
import * as lists from "./views/lists.js";
import * as readings from "./views/readings.js";
import * as teaching from "./views/teaching.js";

export function draw() {
  drawHeader();
  drawTrying();
  drawTeaching();
  drawProbe();
  drawPanel();
  drawNetworks();
  drawFooter();
  drawDialogs();
  for (const { id, type } of document.querySelectorAll("[data-field]")) {
    set(id, type === "checkbox" ? { checked: Boolean(field(id)) } : { value: field(id) });
  }
  for (const { id } of document.querySelectorAll("[id$=-error]")) {
    set(id, { textContent: state.error?.id === id ? state.error.message : "" });
  }
  const isBusy = state.writing || Object.values(state.asking).includes(true) || !(state.grammars || state.offline);
  document.body.ariaBusy = Boolean(isBusy);
}

/** Fills a box with the answer to a call, or its error. An answer that is about to be replaced is dimmed. */
function fillWithAnswer(id, name, view, ...more) {
  const { value, error, awaited } = answerTo(name);
  if (value) fill(id, view, value, ...more);
  else fill(id, lists.problem, error);
  set(id, { ariaBusy: String(Boolean(awaited)) });
}

function drawHeader() {
  const { grammar } = state.place;
  const names = state.grammars?.map((it) => it.name) ?? [];
  const isMissing = Boolean(state.grammars && grammar) && !listing();
  document.title = [grammar, "Arcspeak workbench"].filter(Boolean).join(" · ");
  fill(
    "grammar",
    options,
    (listing() ? names : [grammar, ...names]).map((it) => [it, it]),
  );
  set("grammar", { value: grammar });
  set("missing", {
    textContent: isMissing ? `There is no grammar “${grammar}”. Pick another, or make a new one.` : "",
  });

  const revisions = answerTo("revision").value?.revisions ?? [];
  const position = revisions.findLastIndex((it) => it <= shownRevision());
  set("revision", {
    max: String(Math.max(revisions.length - 1, 0)),
    value: String(position),
    disabled: revisions.length < 2,
  });
  set("revision", { ariaValueText: `Revision ${shownRevision()}` });
  set("earlier", { disabled: position < 1 });
  set("later", { disabled: position === revisions.length - 1 });
  set("place", { textContent: listing() ? `Revision ${shownRevision()} of ${latestOf()}` : "" });
}

function drawTrying() {
  const { sentence, meaning, lenient, target } = state.place;
  const isSpeaking = meaning !== null;
  const example = answerTo("revision").value?.example;
  set("to-understand", { ariaPressed: String(!isSpeaking) });
  set("to-speak", { ariaPressed: String(isSpeaking) });
  for (const id of ["try", "translating"]) set(id, { hidden: isSpeaking });
  set("say", { hidden: !isSpeaking });
  set("sentence", { placeholder: example?.sentence ?? "Give a lesson first" });
  set("said", { placeholder: example?.meaning ?? "Give a lesson first" });
  set("lenient", { checked: lenient });
  const next = answerTo("complete");
  fill("next", readings.nextWords, next.value);
  set("next", { hidden: isSpeaking, inert: Boolean(next.awaited) });

  const translating = answerTo("translate");
  const offered = translating.value ?? { able: [], untried: [], target: target ?? "" };
  fill("target", readings.targets, offered.able, offered.untried, offered.target);
  set("target", { value: offered.target });
  const can = { teach: isLatest(), lenient: !lenient, test: !state.tests.some((it) => it.sentence === sentence) };
  const offers = current("mend")?.offers ?? [];
  if (isSpeaking) fillWithAnswer("reading", "speak", readings.speech, meaning, can);
  else fillWithAnswer("reading", "read", readings.reading, sentence, { translating, offers }, state.notation, can);
}

function drawTeaching() {
  const about = answerTo("revision").value;
  set("teach-title", { textContent: listing() ? `Give ${state.place.grammar} a lesson` : "Give a lesson" });
  for (const id of ["learn", "import"]) set(id, { disabled: !isLatest() });
  fill("outbox", teaching.outbox, state.outbox, state.place.grammar);
  if (listing() && !isLatest()) fill("example", teaching.onlyTheLatest);
  else fill("example", teaching.example, about?.example, about?.grammar.learner);
}

function drawProbe() {
  const { value, error, awaited } = answerTo("probes");
  const probe = error && state.probe?.spent ? null : shownProbe();
  const hasCorrection = Boolean(correction().trim());
  if (probe) fill("probe", teaching.probe, probe);
  else if (!isLatest()) fill("probe", teaching.note, listing() && "Probes are asked of the latest revision.");
  else if (error) fill("probe", lists.problem, error);
  else if (awaited) fill("probe", teaching.note, "Looking for a question…");
  else fill("probe", teaching.noProbe, value.probes.length);
  set("probe", { ariaBusy: String(Boolean(probe?.spent)) });
  set("answers", { hidden: !probe });
  for (const id of ["yes", "impossible"]) set(id, { disabled: !canAnswer() || hasCorrection });
  set("no", { disabled: !canAnswer() });
  set("skip", { disabled: !canSkip() || hasCorrection });
  set("correction", { value: correction(), readOnly: Boolean(probe?.spent) || state.writing?.name === "judge" });
}

function drawPanel() {
  const { value: changes, error, awaited } = answerTo("changes");
  const about = answerTo("revision").value?.grammar;
  set("summary", { textContent: changes ? `Revision ${changes.revision}: ${changes.summary}` : (error ?? "") });
  fill("changes", lists.folded, changes?.changes ?? []);
  for (const id of ["summary", "changes"]) set(id, { ariaBusy: String(Boolean(awaited)) });
  set("description", { textContent: about?.description ?? "" });
  set("outdated", { hidden: !about?.outdated });
  set("past", { hidden: isLatest() || !listing() });

  for (const tab of TABS) {
    set(`${tab}-tab`, { ariaPressed: String(tab === state.place.tab) });
    set(`${tab}-part`, { hidden: tab !== state.place.tab });
  }
  const changed = current("trial")?.rows.filter((it) => it.was).length;
  fill("lessons-tab", lists.tabLabel, "Lessons", about?.lesson_count.toLocaleString("en"));
  fill("tests-tab", lists.tabLabel, "Tests", changed ? `${changed} changed` : "");
  fillWithAnswer("lessons", "lessons", lists.lessons, isLatest());
  fillWithAnswer("verdicts", "verdicts", lists.verdicts, isLatest());
  if (state.tests.length) fillWithAnswer("tests", "trial", lists.trial);
  else fill("tests", teaching.note, "Add sentences to see, at each revision, which answers changed.");
  fill("about", lists.settings, about);

  const isLoaded = Boolean(current("revision"));
  for (const id of ["download-csv", "download-jsonl", "replay"]) set(id, { disabled: !about?.lesson_count });
  for (const id of ["download-tests", "clear-tests"]) set(id, { disabled: !state.tests.length });
  set("add-tests", { disabled: !listing() });
  set("restore", { disabled: !isLoaded });
  set("generalize", { disabled: !isLatest() });
  set("declare", { disabled: !isLatest() || !isLoaded, hidden: about?.learner !== "corpus" });
  set("delete", { disabled: !isLatest() || listing().bundled });
}

function drawNetworks() {
  const path = answerTo("read").value?.path;
  const about = answerTo("revision").value;
  const drawn = answerTo("networks").value;
  const hasPath = Boolean(path?.networks.length);
  const isPath = hasPath && state.showing === "path";
  fill("showing", drawings.choices, hasPath, about?.revisions[0] < shownRevision(), about?.networks ?? []);
  const chosen = isPath ? "path" : state.showing === "path" ? "all" : state.showing;
  set("showing", { value: current("networks")?.showing === "all" && !isPath ? "all" : chosen });
  if (isPath) fillWithAnswer("networks", "read", drawings.path);
  else fillWithAnswer("networks", "networks", drawings.picture);
  const legend = isPath
    ? "Orange is the path of the sentence."
    : drawn?.marked
      ? "Orange is what this revision added."
      : "";
  set("legend", {
    textContent: `${legend} Click a network to see it at full size.`,
    hidden: !about?.grammar.lesson_count,
  });
  set("fit", { ariaPressed: String(!state.zoom) });
  for (const figure of $("networks").querySelectorAll("figure")) {
    figure.classList.toggle("zoomed", state.zoom > 0 || figure.argument === state.enlarged);
  }
  $("networks").style.setProperty("--zoom", state.zoom || 1);
}

function drawFooter() {
  const { report, writing, offline, error, notice } = state;
  set("offline", { textContent: offline && `${offline.replace(/\.?$/, ".")} The page keeps trying.` });
  fill("error", teaching.dismissible, error?.id === "error" && error.message, "dismissError");
  fill("notice", teaching.dismissible, notice, "dismissNotice");
  set("outcome", { hidden: !(report || writing) });
  set("headline", { textContent: writing?.doing ?? (report ? `${report.grammar}: ${report.headline}` : "") });
  set("undo", { hidden: !isUndoable(), disabled: Boolean(writing || state.paused) });
  set("dismiss", { hidden: !report });
  fill("report", teaching.report, report, latestOf(report?.grammar));
  set("report", { ariaBusy: String(Boolean(writing)) });
}

function drawDialogs() {
  const { dialog, file, writing } = state;
  const about = answerTo("revision").value;
  const rows = dialog?.tests ? "read_tests" : "preview";
  const restoring = answerTo("restoring");
  const isReady = {
    importing: current(rows)?.count > 0,
    confirming: !state.paused && (dialog?.call !== "restore" || current("restoring")),
  };
  for (const element of document.querySelectorAll("dialog")) {
    set(`${element.id}-submit`, { disabled: Boolean(writing) || (element.id in isReady && !isReady[element.id]) });
    set(`${element.id}-status`, { textContent: writing ? `${writing.doing} It goes on if you close this.` : "" });
    if (element.open && element.id !== dialog?.id) element.close();
  }
  set("declarations", { hidden: field("learner") !== "corpus" });
  if (dialog?.id === "editing") {
    set("editing-title", { textContent: dialog.lesson.id ? "Edit the lesson" : `Give ${dialog.grammar} a lesson` });
    fill("editing-example", teaching.example, about?.example, !dialog.lesson.meaning && about?.grammar.learner);
  }
  if (dialog?.id === "importing") {
    const noun = dialog.tests ? "test" : "lesson";
    const count = current(rows)?.count;
    set("importing-title", { textContent: `Add ${noun}s to ${dialog.grammar}` });
    set("importing-submit", {
      textContent: [dialog.tests ? "Add" : "Learn", count && counted(count, noun)].filter(Boolean).join(" "),
    });
    set("rows", { placeholder: dialog.tests ? teaching.TEST_ROWS : teaching.LESSON_ROWS, disabled: Boolean(file) });
    set("replacing-choice", { hidden: Boolean(dialog.tests) });
    fillWithAnswer("preview", rows, lists.preview);
  } else set("file", { value: "" });
  if (dialog?.id === "confirming") {
    set("confirming-title", { textContent: dialog.title });
    set("confirming-submit", { textContent: dialog.verb });
    fill("consequences", teaching.consequences, dialog.pair, dialog.text, restoring);
  }
  if (dialog && !$(dialog.id).open) $(dialog.id).showModal();
}
