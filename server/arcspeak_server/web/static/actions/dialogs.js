// A dialog is about the grammar and the revision that were shown when it opened, whatever has happened since.

import { latestOf, pause, state, update } from "../state.js";
import { showIn, write } from "../writing.js";

export function openDialog(id, details = {}) {
  const grammar = details.grammar ?? state.place.grammar;
  update({ dialog: { id, grammar, expected: latestOf(grammar), ...details }, error: null });
}

export function closeDialog() {
  update({ dialog: null, error: null });
}

/** The dialog stays open, with what was typed, until the write is made. `done` is told whether it still was open. */
export function submitDialog(name, given, doing, done) {
  const { dialog } = state;
  write(name, given, {
    doing,
    done(reply) {
      const isOpen = state.dialog === dialog;
      if (isOpen) closeDialog();
      done?.(reply, isOpen);
    },
    failed(message, { latest }) {
      const isOutdated = latest !== undefined && dialog.id === "confirming"; // what it described is no longer so
      if (state.dialog !== dialog) return showIn("error")(message);
      update({ dialog: isOutdated ? null : { ...dialog, expected: latest || dialog.expected } });
      showIn(isOutdated ? "error" : `${dialog.id}-error`)(message);
    },
  });
}

/** Asks a `title` and explains it in `text`. The button, a `verb`, makes the `call` if any, and `then` runs. */
export function askFirst(details) {
  openDialog("confirming", details);
  pause();
}

export function confirm() {
  const { call, grammar, expected, given, then } = state.dialog;
  if (call) return submitDialog(call, { grammar, expected, ...given }, `Changing ${grammar}…`, then);
  closeDialog();
  then();
}
