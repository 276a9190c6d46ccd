// Moving about: grammars, revisions, sentences, tabs and drawings. None of these writes.

import { START, hashOf, placeIn } from "../address.js";
import { answerTo } from "../questions.js";
import { forgetErrors } from "../server.js";
import { field, focus, latestOf, setFields, shownRevision, state, update } from "../state.js";
import { storedTests } from "./testing.js";

const ZOOMS = [0.5, 0.75, 1, 1.5, 2];

function arrive(place) {
  const before = state.place ?? START;
  if (place.grammar !== before.grammar) {
    update({ tests: storedTests(place.grammar), showing: "all", notice: "", error: null });
    if (state.report?.grammar !== place.grammar) update({ report: null });
  }
  if (place.revision && place.revision !== before.revision) update({ showing: "changed" });
  if (place.sentence && place.sentence !== before.sentence) update({ showing: "path" });
  update({ place });
  forgetErrors();
}

export function go(changes, { replace = false } = {}) {
  const place = { ...state.place, ...changes };
  if (hashOf(place) !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", hashOf(place));
  arrive(place);
}

/** At the start, and after Back or Forward. */
export function followAddress() {
  const place = placeIn(location.hash);
  if (place.sentence !== state.place?.sentence) setFields({ sentence: place.sentence });
  if (place.meaning) setFields({ said: place.meaning });
  update({ dialog: null });
  arrive(place);
}

/** A URL that names no grammar opens a bundled one. One that names a missing grammar stays as it is. */
export function openSomeGrammar() {
  if (state.place.grammar || !state.grammars?.length) return;
  go({ grammar: (state.grammars.find((it) => it.name === "shapes-en") ?? state.grammars[0]).name }, { replace: true });
}

export function pickGrammar(grammar, changes = {}) {
  if (field("sentence") === state.place.sentence) setFields({ sentence: "" });
  go({ ...START, tab: state.place.tab, grammar, ...changes });
}

const revisions = () => answerTo("revision").value?.revisions ?? [];

function showRevision(number, options) {
  if (!number) return;
  go({ revision: number === latestOf() ? 0 : number }, options);
  update({ showing: "changed" });
}

export const stepBack = () => showRevision(revisions().findLast((it) => it < shownRevision()));
export const stepOn = () => showRevision(revisions().find((it) => it > shownRevision()));
export const slide = (position) => showRevision(revisions()[position], { replace: true });
export const toLatest = () => go({ revision: 0 });

const example = () => answerTo("revision").value?.example;

export function attempt(sentence) {
  setFields({ sentence });
  go({ sentence, meaning: null });
  update({ showing: "path" });
}

/** From a button that is about to go, or is far from the answer. */
/** Takes an offer for the next word. The typing goes on after it, as the language writes the next. */
export function carryOn(sentence) {
  setFields({ sentence });
  focus("sentence");
}

export function trySentence(sentence) {
  attempt(sentence);
  focus("sentence");
}

export function sayMeaning(meaning) {
  setFields({ said: meaning });
  go({ meaning });
  focus("said");
}

export const understand = () => attempt(field("sentence").trim() ? field("sentence") : (example()?.sentence ?? ""));
export const speak = () => sayMeaning(field("said").trim() || (example()?.meaning ?? ""));
export const toUnderstanding = () => go({ meaning: null });
export const toSpeaking = () => go({ meaning: state.place.meaning ?? "" });
export const pickTarget = (target) => go({ target });
export const setLenient = (lenient) => go({ lenient });
export const pickNotation = (notation) => update({ notation });
export const pickTab = (tab) => go({ tab }, { replace: true });
export const listMore = () => update({ listed: state.listed * 4 });

export const pickNetworks = (showing) => update({ showing });
export const fit = () => update({ zoom: 0, enlarged: "" });
export const enlarge = (name) => update({ enlarged: name === state.enlarged ? "" : name });
export const zoomIn = () => update({ zoom: state.zoom ? (ZOOMS.find((it) => it > state.zoom) ?? state.zoom) : 1 });
export const zoomOut = () => update({ zoom: ZOOMS.findLast((it) => it < (state.zoom || 1)) ?? state.zoom });
