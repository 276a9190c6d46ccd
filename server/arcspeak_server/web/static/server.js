// Calls the page's server, and keeps watch on it and on the list of grammars.

import { latestOf, same, state, update } from "./state.js";

const WATCH_TIMEOUT_MS = 15_000;
const STOPPED = "The workbench's server does not answer. If `arcspeak web` has stopped, start it again.";

/** An error may be `unreachable`, or give the `latest` revision of a grammar that has moved on. */
export async function call(name, given = {}, signal = undefined) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(given),
    signal,
  };
  const reply = await fetch(`api/${name}`, request)
    .then((response) => response.json())
    .catch(() => ({ error: STOPPED, unreachable: true }));
  if (reply.unreachable) update({ offline: reply.error });
  if (reply.error) throw Object.assign(new Error(reply.error), reply);
  return reply;
}

export const listGrammars = async () => (await call("grammars", {}, AbortSignal.timeout(WATCH_TIMEOUT_MS))).grammars;

/** So that each of their questions is asked again. */
export function forgetErrors() {
  update({ answers: Object.fromEntries(Object.entries(state.answers).filter(([, it]) => !it.error)) });
}

let looking = false;

/** Notices other people's writes, and a server that has gone or come back. */
export async function look() {
  if (looking || state.writing) return;
  looking = true;
  const before = state.grammars;
  try {
    const grammars = await listGrammars();
    if (state.writing || state.grammars !== before) return; // the list may be older than a write of our own
    if (state.offline) forgetErrors();
    const known = latestOf();
    update({ offline: "", grammars: same(grammars, before) ? before : grammars });
    if (known && latestOf() && latestOf() !== known) {
      update({ notice: `${state.place.grammar} has changed, and is now at revision ${latestOf()}.` });
    }
  } catch (error) {
    update({ offline: error.message });
  } finally {
    looking = false;
  }
}
