// Saves review decisions in place, and moves on to the next card.
"use strict";

const cards = all(".card");
const nextBatch = document.getElementById("next-batch");
/** The decided cards, the latest last. */
const decided = [];
// Keys can come faster than replies, so changes wait in line: an undo follows what it undoes.
let saving = Promise.resolve();
const saved = new Set();

async function post(action, card, fields) {
  const { id, archive } = card.dataset;
  const reply = await fetch(`/api/${action}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ id: decodeURIComponent(id), archive, ...fields }),
    keepalive: true,
  }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  const answer = await reply.json().catch(() => ({ error: `The server said ${reply.status}.` }));
  if (!reply.ok) throw new Error(answer.error);
  return answer;
}

function tell(card, message, isFault = false) {
  const status = card.querySelector("[role=status]");
  status.textContent = message;
  status.classList.toggle("fault", isFault);
}

function setDecided(card, isDecided) {
  if (decided.includes(card)) decided.splice(decided.indexOf(card), 1);
  if (isDecided) decided.push(card);
  card.classList.toggle("decided", isDecided);
  card.querySelector(".undo").hidden = !isDecided;
  document.getElementById("decided").textContent = decided.length;
  const address = new URL(nextBatch.href);
  address.searchParams.set("skip", Number(nextBatch.dataset.skip) + cards.length - decided.length);
  nextBatch.href = address;
}

function decide(card, category) {
  setDecided(card, true);
  tell(card, "Saving…");
  focusOn(cards.slice(cards.indexOf(card)).find((each) => !decided.includes(each)) ?? nextBatch);
  saving = saving
    .then(() => post("correct", card, { category }))
    .then((article) => {
      saved.add(card);
      tell(card, `✓ ${[article.topic].flat().join(", ")}`);
    })
    .catch((error) => {
      setDecided(card, false);
      tell(card, `Not saved. ${error.message}`, true);
      card.scrollIntoView({ block: "nearest" });
    });
}

function undo(card) {
  setDecided(card, false);
  focusOn(card);
  saving = saving.then(async () => {
    if (!saved.has(card)) return;
    try {
      await post("undo", card);
      saved.delete(card);
      tell(card, "");
    } catch (error) {
      setDecided(card, true);
      tell(card, `Not undone. ${error.message}`, true);
    }
  });
}

for (const card of cards) {
  const prose = card.querySelector(".prose");
  const more = card.querySelector(".more");
  prose.classList.add("clipped");
  more.hidden = prose.scrollHeight <= prose.clientHeight + 2;
  more.addEventListener("click", () => {
    more.setAttribute("aria-expanded", !prose.classList.toggle("clipped"));
  });
  card.querySelector(".undo").addEventListener("click", () => undo(card));
  card.addEventListener("submit", (event) => {
    event.preventDefault();
    decide(card, new FormData(event.target).getAll("category"));
  });
}

document.addEventListener("keydown", (event) => {
  if (commandKey(event) !== "u" || event.repeat || !decided.length) return;
  undo(event.target.closest(".card.decided") ?? decided.at(-1));
});

nextBatch?.addEventListener("click", async (event) => {
  event.preventDefault();
  const expected = decided.length;
  await saving;
  // Stay where a decision has just failed, so that its message is seen.
  if (decided.length === expected) location.assign(nextBatch.href);
});

cards[0]?.focus({ preventScroll: true });
