// Moves through the review cards as they are decided. editing.js saves the decisions.
"use strict";

const cards = all(".card");
const nextBatch = document.getElementById("next-batch");
/** The cards whose decision this editor can take back, the latest last. */
let undoable = [];
let isLeaving = false;

const isDecided = (card) => card.classList.contains("decided");

function setState(card, decided, canUndo) {
  // A card keeps its turn when the server's answer confirms what was expected.
  if (!canUndo) undoable = undoable.filter((each) => each !== card);
  else if (!undoable.includes(card)) undoable.push(card);
  card.classList.toggle("decided", decided);
  card.querySelector(".undo").hidden = !canUndo;
  document.getElementById("decided").textContent = cards.filter(isDecided).length;
}

function onSaving(card, { isUndo }) {
  setState(card, false, false);
  if (isUndo) return focusOn(card);
  setState(card, true, true);
  focusOn(cards.slice(cards.indexOf(card)).find((each) => !isDecided(each)) ?? nextBatch);
}

function onSettled(card, { kind, isUndo }) {
  const { corrected, canUndo } = partOf(card, "outcome").dataset;
  if (kind === "failed" || kind === "asked") setState(card, isUndo, isUndo);
  else if (kind === "saved") setState(card, corrected !== undefined, canUndo !== undefined);
  else setState(card, true, false); // someone else's decision
  if (kind === "saved" || kind === "same") {
    card.querySelector(".card-choices").reset();
  } else {
    isLeaving = false;
    // Back to the first that is not saved, so that the same key tries the same article again.
    if (!isTyping(document.activeElement)) focusOn(cards.find((each) => unsaved.has(each) || each === card));
  }
  leaveOnceSaved();
}

function leaveOnceSaved() {
  if (!isLeaving || waiting.size) return;
  isLeaving = false;
  location.assign(nextBatch.href);
}

for (const card of cards) {
  const prose = card.querySelector(".prose");
  const more = card.querySelector(".more");
  prose.classList.add("clipped");
  more.hidden = prose.scrollHeight <= prose.clientHeight + 2;
  more.addEventListener("click", () => {
    more.setAttribute("aria-expanded", !prose.classList.toggle("clipped"));
  });
  card.addEventListener("saving", (event) => onSaving(card, event.detail));
  card.addEventListener("settled", (event) => onSettled(card, event.detail));
  card.addEventListener("click", (event) => {
    if (!event.target.closest(".reopen")) return;
    setState(card, false, undoable.includes(card));
    focusOn(card);
  });
}

document.addEventListener("keydown", (event) => {
  const button = { u: ".undo", a: ".reopen" }[commandKey(event)];
  if (!button || event.repeat) return;
  const card = event.target.closest(".card.decided") ?? undoable.at(-1);
  const found = card?.querySelector(button);
  if (found?.offsetParent) found.click();
});

nextBatch?.addEventListener("click", (event) => {
  event.preventDefault();
  isLeaving = true;
  leaveOnceSaved();
});

cards[0]?.focus({ preventScroll: true });
