// The page's state, and what each control does. Actions run one at a time, in order, so no reply is ever stale.

import * as views from "./views.js";

const $ = (id) => document.getElementById(id);
const state = { grammars: [], name: "", shown: null, latest: true, probes: [], skipped: new Set() };

async function call(name, given = {}) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/${name}`, { method: "POST", headers, body: JSON.stringify(given) });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

let queue = Promise.resolve();
let waiting = 0;

function act(action) {
  document.body.ariaBusy = ++waiting > 0;
  queue = queue
    .then(() => ($("error").hidden = true))
    .then(action)
    .catch((error) => Object.assign($("error"), { hidden: false, textContent: error.message }))
    .then(() => (document.body.ariaBusy = --waiting > 0));
}

function on(id, kind, action) {
  $(id).addEventListener(kind, (event) => {
    if (kind === "submit") event.preventDefault();
    act(action);
  });
}

async function open(name, revision = 0) {
  state.grammars = (await call("grammars")).grammars;
  const names = state.grammars.map((it) => it.name);
  state.name = names.includes(name) ? name : (names.find((it) => it === "shapes-en") ?? names[0]);
  state.skipped.clear();
  history.replaceState(null, "", `#${state.name}`);
  const others = names.filter((it) => it !== state.name);
  const family = (it) => it.replace(/-[^-]*$/, "");
  $("grammar").replaceChildren(...names.map((it) => new Option(it, it, false, it === state.name)));
  $("target").replaceChildren(new Option("nothing", ""), ...others.map((it) => new Option(it, it)));
  $("target").value = others.find((it) => it !== family(it) && family(it) === family(state.name)) ?? "";
  $("sentence").value = "";
  await show(revision);
}

async function show(revision, changes = []) {
  state.shown = await call("revision", { grammar: state.name, revision });
  const { grammar, revisions, lessons } = state.shown;
  const place = revisions.findIndex((it) => it.number === grammar.revision);
  state.latest = place === revisions.length - 1;
  $("about").textContent = grammar.description || `Taught to the ${grammar.learner} learner`;
  Object.assign($("revision"), { max: revisions.length - 1, value: place });
  $("stepper").hidden = revisions.length < 2;
  $("earlier").disabled = place === 0;
  $("later").disabled = $("restore").hidden = state.latest;
  $("generalize").hidden = !state.latest;
  $("summary").textContent = `Revision ${grammar.revision}: ${revisions[place].summary}`;
  $("changes").replaceChildren(...changes.map((change) => views.element("li", {}, change)));
  $("sentence").placeholder = lessons.at(-1)?.sentence ?? "Give a lesson first";
  showLessons(lessons, grammar.lesson_count);
  await understand(!changes.length);
  state.probes = state.latest ? (await call("probes", { grammar: state.name })).probes : [];
  showProbe();
}

function showLessons(lessons, count) {
  const forget = ({ id }) => state.latest && (() => act(() => change("forget", { lesson: id })));
  const cut = count > lessons.length ? ` (the last ${lessons.length} are listed)` : "";
  $("lesson-count").textContent = `${count} lesson${count === 1 ? "" : "s"}${cut}`;
  $("lessons").replaceChildren(...lessons.toReversed().map((it) => views.lesson(it, attempt, forget(it))));
}

function attempt(sentence) {
  $("sentence").value = sentence;
  $("sentence").focus();
  act(understand);
}

async function understand(withPath = true) {
  const { grammar, picture } = state.shown;
  const asked = { sentence: $("sentence").value, target: $("target").value, lenient: $("lenient").checked };
  const from = { grammar: grammar.name, revision: grammar.revision };
  const found = asked.sentence.trim() && (await call("read", { ...from, ...asked }));
  const parts = !found ? [] : found.failure ? views.failure(found.failure, attempt) : views.reading(found, attempt);
  $("reading").replaceChildren(...parts);
  const path = withPath && found.path?.networks.length && found.path;
  const whole = views.element("button", { className: "small", onclick: () => act(() => understand(false)) }, "Show all");
  $("networks").replaceChildren(...views.picture(path || picture));
  const added = $("networks").querySelector(".marked, .new") ? ["Orange is what this revision added."] : [];
  $("legend").replaceChildren(...(path ? ["Orange is the path of the sentence. ", whole] : added));
}

async function change(name, given = {}) {
  const { changes } = await call(name, { grammar: state.name, ...given });
  await show(0, changes.length ? changes : ["No rule had to change."]);
}

const keyOf = (probe) => `${probe.sentence}\n${probe.meaning}`;
const nextProbe = () => state.probes.find((it) => !state.skipped.has(keyOf(it)));

function showProbe() {
  const probe = nextProbe();
  const none = state.latest ? "There is nothing to ask for now." : "Probes are asked of the latest revision.";
  $("answers").hidden = !probe;
  $("probe").replaceChildren(...(probe ? views.probe(probe) : [views.element("p", { className: "faint" }, none)]));
}

// A key pressed while the page is busy would answer a probe that has not been seen yet, so it is dropped.
function answer(correct, correction = "") {
  const probe = nextProbe();
  if (!probe || waiting) return;
  act(async () => {
    state.skipped.add(keyOf(probe));
    if (correct === null) return showProbe();
    await change("judge", { sentence: probe.sentence, meaning: probe.meaning, correct, correction });
    $("correction").value = "";
    $("probe").focus({ preventScroll: true });
  });
}

function step(by) {
  const { revisions, grammar } = state.shown;
  const next = revisions[revisions.findIndex((it) => it.number === grammar.revision) + by];
  return next && show(next.number);
}

on("grammar", "change", () => open($("grammar").value));
on("try", "submit", () => {
  $("sentence").value ||= state.shown.lessons.at(-1)?.sentence ?? "";
  return understand();
});
on("target", "change", () => understand());
on("lenient", "change", () => understand());
on("earlier", "click", () => step(-1));
on("later", "click", () => step(1));
on("generalize", "click", () => change("generalize"));
on("restore", "click", () => change("restore", { revision: state.shown.grammar.revision }));
on("replay", "click", async () => {
  const { grammar, revision } = await call("replay", { grammar: state.name });
  await open(grammar, revision);
});
on("teach", "submit", async () => {
  await change("learn", { sentence: $("lesson-sentence").value, meaning: $("lesson-meaning").value });
  $("teach").reset();
  $("lesson-sentence").focus({ preventScroll: true });
});
on("create", "submit", async () => {
  $("creating").close();
  const settings = { grammar: $("name").value.trim(), learner: $("learner").value, dictionary: $("dictionary").value };
  await open((await call("create", settings)).grammar);
  $("create").reset();
  $("lesson-sentence").focus();
});
$("revision").onchange = () => {
  const { number } = state.shown.revisions[$("revision").value];
  act(() => show(number));
};
$("new").onclick = () => $("creating").showModal();
$("cancel").onclick = () => $("creating").close();
$("yes").onclick = () => answer(true);
$("no").onclick = () => answer(false);
$("skip").onclick = () => answer(null);
$("correct").onsubmit = (event) => {
  event.preventDefault();
  answer(false, $("correction").value);
};

const KEYS = {
  y: () => answer(true),
  n: () => answer(false),
  s: () => answer(null),
  c: () => $("correction").focus(),
  "/": () => $("sentence").focus(),
  arrowleft: () => act(() => step(-1)),
  arrowright: () => act(() => step(1)),
};

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return $("probe").focus({ preventScroll: true });
  const action = KEYS[event.key?.toLowerCase()];
  const typing = event.target.closest("input, select, textarea, dialog");
  if (!action || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});
window.addEventListener("hashchange", () => act(() => open(location.hash.slice(1))));

act(() => open(location.hash.slice(1)));
