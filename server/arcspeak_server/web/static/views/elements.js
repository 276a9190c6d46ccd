// Making and changing elements. Text is only ever set as text, never parsed as HTML.

import { same } from "../state.js";

export const $ = (id) => document.getElementById(id);

const present = (children) => [children].flat(Infinity).filter(Boolean);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

export const text = (tag, className, ...children) => element(tag, { className, dir: "auto" }, ...children);
export const row = (...children) => element("div", { className: "row" }, ...children);
export const heading = (title) => element("h3", {}, title);
export const options = (pairs) => pairs.map(([value, label]) => new Option(label, value));
export const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** A click runs the action of that name on the argument. */
export function button(className, label, action, argument) {
  const made = element("button", { className, type: "button", argument }, label);
  made.dataset.action = action;
  return made;
}

/** Leaves alone what is right already, and with it a field's caret and selection. */
export function set(id, properties) {
  for (const [name, value] of Object.entries(properties)) if ($(id)[name] !== value) $(id)[name] = value;
}

const filledFrom = new Map();

/** Makes the element hold `view(...data)`. While the data stay the same, so do its children, and the focus in them. */
export function fill(id, view, ...data) {
  if (same(filledFrom.get(id), [view, data])) return;
  filledFrom.set(id, [view, data]);
  $(id).replaceChildren(...present(view(...data)));
}
