// Starts the page. Events run actions, actions update the state, and after every update the page is drawn again.

import * as dialogs from "./actions/dialogs.js";
import * as managing from "./actions/managing.js";
import * as moving from "./actions/moving.js";
import * as probing from "./actions/probing.js";
import * as teaching from "./actions/teaching.js";
import * as testing from "./actions/testing.js";
import { draw } from "./draw.js";
import { askWhatIsMissing } from "./questions.js";
import { look } from "./server.js";
import { setFields, state, update, watch } from "./state.js";
import { $ } from "./views/elements.js";

const ACTIONS = { ...dialogs, ...managing, ...moving, ...probing, ...teaching, ...testing };
const PROBE_KEYS = { y: probing.sayYes, n: probing.sayNo, s: probing.skip };
const STEPPER_KEYS = { ArrowLeft: moving.stepBack, ArrowRight: moving.stepOn };
const LOOK_EVERY_MS = 3000;

const run = (element, argument) => ACTIONS[element.dataset.action](argument);
const isPlain = (event) => !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing);

// The second half of a double click may land on another button, as when the first half has closed a dialog.
document.addEventListener("click", (event) => {
  const { target, detail } = event;
  if (detail > 1 && target.closest("button:not([data-repeats])")) return event.preventDefault();
  const button = target.closest(":is(button, figure)[data-action]");
  if (button) run(button, button.argument ?? button.value);
  if (button?.form?.id === "answers" && !detail) $("probe").focus(); // pressed from the keyboard, and now disabled
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  run(event.target);
});

document.addEventListener("input", ({ target }) => {
  const value = { checkbox: target.checked, file: target.files?.[0] ?? null }[target.type];
  if ("field" in target.dataset) setFields({ [target.id]: value ?? target.value });
  else run(target, value === undefined ? target.value : value);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !("enter" in event.target.dataset) || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  event.target.form.querySelector(".primary").click();
});

// Any other letter is the start of some text, so it goes to the correction, and the letters after it answer nothing.
$("probe").addEventListener("keydown", (event) => {
  if (event.target !== event.currentTarget || !isPlain(event) || [...event.key].length > 1) return;
  const key = event.key.toLowerCase();
  if (key in PROBE_KEYS) return event.repeat || PROBE_KEYS[key]();
  if (event.key === "c") event.preventDefault();
  if (key !== " ") $("correction").focus();
});

$("stepper").addEventListener("keydown", (event) => {
  if (!(event.key in STEPPER_KEYS && isPlain(event))) return;
  event.preventDefault();
  $("stepper").focus(); // an arrow's button is disabled at the end, and would drop the focus
  STEPPER_KEYS[event.key]();
});

for (const dialog of document.querySelectorAll("dialog")) dialog.addEventListener("cancel", dialogs.closeDialog);
addEventListener("hashchange", moving.followAddress);
addEventListener("storage", () => update({ tests: testing.storedTests(state.place.grammar) }));
addEventListener("beforeunload", (event) => state.outbox.length && event.preventDefault());
addEventListener("focus", look);
setInterval(() => document.hidden || look(), LOOK_EVERY_MS);

watch(() => {
  moving.openSomeGrammar();
  teaching.sendNextLesson();
  probing.showNextProbe();
  askWhatIsMissing();
  draw();
});
moving.followAddress();
look();
