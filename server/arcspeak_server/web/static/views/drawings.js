// Networks and meanings, from the SVG that the server drew.

import { element, heading, options, text } from "./elements.js";

/** Gives a word and its node in the meaning one colour. */
export function tint(target, node) {
  target.dataset.node = node;
  target.style.setProperty("--hue", (215 + node * 137.5) % 360);
}

export function drawing(source, name) {
  const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  const figure = element("figure", { role: "img", ariaLabel: name }, svg);
  for (const title of svg.querySelectorAll("title")) title.remove();
  for (const part of svg.querySelectorAll("[id]")) {
    if (part.id.startsWith("node-")) tint(part, Number(part.id.slice("node-".length)));
    part.removeAttribute("id");
  }
  svg.style.setProperty("--width", `${parseFloat(svg.getAttribute("width"))}px`);
  return figure;
}

function network({ name, svg }) {
  const figure = Object.assign(drawing(svg, `The network ${name}`), { title: name, argument: name });
  figure.dataset.action = "enlarge";
  return figure;
}

export function picture({ networks, classes, remarks }) {
  const members = ({ texts, marked, hidden }) => [
    texts.map((word, place) => [place && ", ", text("bdi", marked.includes(word) ? "new" : "", word)]),
    hidden && text("span", "faint", ` and ${hidden} more`),
  ];
  return [
    networks.map(network),
    classes.length && heading("Word classes"),
    element(
      "dl",
      {},
      classes.map((it) => [text("dt", "", it.name), element("dd", {}, members(it))]),
    ),
    remarks.map((remark) => text("p", "faint", remark)),
    !networks.length && !classes.length && text("p", "faint", "There are no networks yet."),
  ];
}

export const path = (reading) => picture(reading.path);

export function choices(hasPath, hasEarlier, names) {
  const views = [
    hasPath && ["path", "The sentence's path"],
    hasEarlier && ["changed", "What changed"],
    ["all", "All networks"],
  ];
  const each = element("optgroup", { label: "One network, whole" }, options(names.map((it) => [`:${it}`, it])));
  return [options(views.filter(Boolean)), names.length && each];
}
