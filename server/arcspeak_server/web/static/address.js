// Where the user is, as the URL holds it: #café?revision=3&target=café-en&sentence=Un+thé
// A `revision` of 0 is the latest. A `target` of null is left to the page, and a `meaning` is there only to be spoken.

export const TABS = ["networks", "lessons", "verdicts", "tests", "settings"];
export const START = { revision: 0, target: null, sentence: "", meaning: null, lenient: false, tab: TABS[0] };

export function placeIn(hash) {
  const [, name, query] = hash.match(/^#?([^?]*)\??(.*)$/s);
  const given = new URLSearchParams(query);
  return {
    grammar: new URLSearchParams(`name=${name}`).get("name").normalize(), // unlike decodeURIComponent, it never throws
    revision: /^\d{1,15}$/.test(given.get("revision")) ? Number(given.get("revision")) : 0,
    target: given.get("target"),
    sentence: given.get("sentence") ?? "",
    meaning: given.get("meaning"),
    lenient: given.get("lenient") === "true",
    tab: TABS.includes(given.get("tab")) ? given.get("tab") : START.tab,
  };
}

export function hashOf({ grammar, ...rest }) {
  const query = new URLSearchParams(Object.entries(rest).filter(([key, value]) => value !== START[key]));
  return `#${encodeURIComponent(grammar)}${query.size ? `?${query}` : ""}`;
}
