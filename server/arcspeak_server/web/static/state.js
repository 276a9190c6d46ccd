// All that the page knows. Actions change it through `update`, and everything on the screen is drawn from it.

const PAUSE_MS = 700; // longer than a slow double click

export let state = {
  place: null, // what the URL holds: see address.js
  grammars: null, // the latest list, which gives each grammar's latest revision
  offline: "", // why the server cannot be reached
  answers: {}, // by call: the last question asked, with its `value` or `error`
  asking: {}, // by call: whether a question is on its way
  fields: { learner: "corpus" }, // typed text, by the field's id
  file: null, // the chosen lesson file: its name, and its bytes in base64
  dialog: null, // the open one's id, and the grammar and revision that it was opened on
  probe: null, // the one on the screen; it is `spent` once the grammar has been taught since
  corrections: {}, // by probe, so that one can never answer another
  skipped: [],
  outbox: [], // lessons that are waiting, being saved, or have an `error`
  writing: null, // the write under way: its call's `name`, and what it is `doing`
  paused: 0, // not 0 just after something new has come under the pointer
  report: null, // what the last write did, and how to undo it
  notice: "", // what happened elsewhere
  error: null, // a message, and the id of the place to show it
  tests: [],
  showing: "all", // "all", "path", "changed", or ":" and a network's name
  zoom: 0, // 0 fits each drawing to the width
  enlarged: "", // a network that is at full size even so
  notation: "Graph",
  listed: 50, // how many lessons or verdicts to list
};

let watcher;
let due = false;

/** The watcher runs once after any number of updates in a row. */
export function watch(callback) {
  watcher = callback;
}

export function update(changes) {
  state = { ...state, ...changes };
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    watcher();
  });
}

export const setFields = (changes) => update({ fields: { ...state.fields, ...changes } });

/** Disables the buttons that write at one click, so that the second half of a double click does nothing. */
export function pause() {
  clearTimeout(state.paused);
  update({ paused: setTimeout(() => update({ paused: 0 }), PAUSE_MS) });
}

/** Moves the focus once the page has been drawn. */
export const focus = (id, options) => queueMicrotask(() => document.getElementById(id).focus(options));

export const field = (id) => state.fields[id] ?? "";
export const listing = (name = state.place.grammar) => state.grammars?.find((it) => it.name === name);
export const latestOf = (name) => listing(name)?.revision ?? 0;
export const shownRevision = () => state.place.revision || latestOf();
export const isLatest = () => Boolean(listing()) && shownRevision() === latestOf();
export const keyOf = (probe) => JSON.stringify([probe.grammar, probe.sentence, probe.meaning]);
export const shownProbe = () => (isLatest() && state.probe?.grammar === state.place.grammar ? state.probe : null);
export const correction = () => (state.probe && state.corrections[keyOf(state.probe)]) ?? "";
export const canSkip = () => Boolean(shownProbe()) && !state.probe.spent && !state.writing;
export const canAnswer = () => canSkip() && (!state.paused || Boolean(correction().trim()));

/** Only while the write is the grammar's latest, so that nobody else's work is undone with it. */
export const isUndoable = ({ report } = state) =>
  Boolean(report?.before) && report.revision === latestOf(report.grammar);

/** Equality of plain data. */
export function same(one, other) {
  if (one === other) return true;
  if (!(one && other && typeof one === "object" && typeof other === "object")) return false;
  const keys = Object.keys(one);
  return keys.length === Object.keys(other).length && keys.every((key) => same(one[key], other[key]));
}
