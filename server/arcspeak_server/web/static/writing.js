// The one way that the page changes a grammar. Nothing on the page changes until the server has answered.

import { call, listGrammars } from "./server.js";
import { correction, pause, state, update } from "./state.js";

/**
 * Makes one write, unless another is under way. `given` names the grammar, and the revision that is `expected`.
 * `done` gets the reply, and `failed` a message and the error.
 */
export async function write(name, given, { doing, done, failed }) {
  if (state.writing) return;
  update({ writing: { name, doing }, error: null, notice: "" });
  const [reply, error] = await call(name, given).then(
    (found) => [found],
    (cause) => [null, cause],
  );
  const grammars = error?.unreachable ? state.grammars : await listGrammars().catch(() => state.grammars);
  update({ writing: null, grammars });
  if (error) return failed(explained(error, given.grammar), error);
  const isChange = reply.revision !== given.expected;
  const before = isChange && reply.revision && name !== "undo" ? given.expected : 0;
  update({ report: { grammar: given.name ?? given.grammar, before, notes: [], changes: [], ...reply } });
  if (isChange && state.probe && !correction()) update({ probe: { ...state.probe, spent: true } });
  if (isChange && given.grammar === state.place.grammar) update({ showing: "changed" });
  pause();
  done?.(reply);
}

/** A `failed` that shows the message in the element with that id. */
export const showIn = (id) => (message) => update({ error: { id, message } });

function explained({ message, latest, unreachable }, grammar) {
  if (unreachable) return "The server did not answer, so this may not have been saved. Check once it is back.";
  if (latest === undefined) return message;
  if (!latest) return `Nothing was changed: ${grammar} has been deleted.`;
  return `Nothing was changed: ${grammar} has meanwhile moved on to revision ${latest}. Look at it, and try again.`;
}
