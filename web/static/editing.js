// Saves changes to labels in place. Each `data-edit` element is one article's, and is told
// `saving` when a change sets out, and `settled` when the server has answered them all.
"use strict";

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PIXELS = 8;

/** By article, the changes that have no answer yet. The first is on its way. */
const waiting = new Map();
/** The articles whose last change failed, or waits for the editor's answer. */
const unsaved = new Set();

const partOf = (within, name) => within.querySelector(`[data-part=${name}]`);
const message = (name) =>
  document.getElementById("messages").content.querySelector(`[data-message=${name}]`).cloneNode(true);

/** A message from this script takes the place of the server's last. */
function showProgress(editor, note) {
  editor.querySelector("[data-progress]").replaceChildren(note ?? "");
  partOf(editor, "outcome").hidden = Boolean(note);
}

function showParts(editor, answer) {
  const focused = document.activeElement;
  const typed = editor.querySelector("[name=typed]");
  for (const part of all("[data-part]", answer)) partOf(editor, part.dataset.part)?.replaceWith(part);
  // What was typed while the change was on its way.
  editor.querySelector("[name=typed]").value = typed.value;
  if (focused.isConnected) return;
  (controlAt(focused.dataset.place, editor) ?? editor.querySelector("[data-rest]") ?? editor).focus({ preventScroll: true });
}

/** Gives the kind of outcome that the server names, or "failed". */
async function send(editor, { action, body }) {
  const address = new URL(action);
  // As of now, since this editor's own earlier changes may have moved it on.
  address.searchParams.set("seen", partOf(editor, "outcome").dataset.seen);
  address.searchParams.set("part", editor.dataset.edit);
  address.searchParams.delete("back");
  let reason = message("silent");
  try {
    const reply = await fetch(address, { method: "POST", body, keepalive: true });
    const answer = parsed(await reply.text());
    const kind = partOf(answer, "outcome")?.dataset.kind;
    if (kind) {
      const typed = editor.querySelector("[name=typed]");
      if (kind !== "asked" && typed.value === body.get("typed")) typed.value = "";
      showParts(editor, answer);
      return kind;
    }
    reason = reply.status === 401 ? message("signed-out") : (answer.querySelector("[data-fault]") ?? reason);
  } catch {
    // No answer, which is the reason already chosen.
  }
  const note = message("failed");
  note.append(reason);
  showProgress(editor, note);
  return "failed";
}

async function work(editor, changes) {
  let kind, change;
  // Later changes counted on the earlier ones, so they end with the first that is not saved.
  do {
    [change] = changes;
    showProgress(editor, message("saving"));
    kind = await send(editor, change);
    changes.shift();
  } while ((kind === "saved" || kind === "same") && changes.length);
  waiting.delete(editor);
  if (kind === "failed" || kind === "asked") unsaved.add(editor);
  if (kind !== "failed") showProgress(editor, null);
  editor.dispatchEvent(new CustomEvent("settled", { detail: { kind, isUndo: change.isUndo } }));
  if (kind === "asked") focusOn(partOf(editor, "outcome").querySelector("button") ?? editor.querySelector("[name=typed]"));
}

for (const editor of all("[data-edit]")) {
  editor.addEventListener("submit", (event) => {
    event.preventDefault();
    const { action } = event.target;
    const body = new URLSearchParams(new FormData(event.target, event.submitter));
    const isUndo = new URL(action).pathname.endsWith("/undo");
    if (!isUndo && !["category", "typed", "remove"].some((name) => body.get(name)?.trim())) {
      return event.target.elements.typed.focus();
    }
    const changes = waiting.get(editor) ?? [];
    waiting.set(editor, changes);
    unsaved.delete(editor);
    editor.dispatchEvent(new CustomEvent("saving", { detail: { isUndo } }));
    if (changes.push({ action, body, isUndo }) === 1) work(editor, changes);
  });
}

// A change moves the page, so the second half of a double click would land on something unread.
let lastClick = null;
document.addEventListener("click", (event) => {
  if (!event.detail) return; // a key, or a script
  const isSecond =
    lastClick &&
    (event.detail > 1 || event.timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MS) &&
    Math.hypot(event.clientX - lastClick.clientX, event.clientY - lastClick.clientY) < DOUBLE_CLICK_PIXELS;
  if (isSecond) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastClick = event.target.closest("[data-edit] button:not(.more)") && event;
  }
}, true);

addEventListener("beforeunload", (event) => {
  if (waiting.size || unsaved.size) event.preventDefault();
});
