// Every filter loads a new page. This puts the reader back where they were on it.
"use strict";

const placeKey = `place ${location.search}`;
const stored = (key) => JSON.parse(sessionStorage.getItem(key));

function rememberControl(event) {
  const control = event.target.closest(event.type === "submit" ? "form[data-place]" : "a[data-place]");
  if (!control) return;
  const { place } = control.dataset;
  const meant = place === "new column" ? `find ${control.elements.column.value}` : place;
  const { top } = control.getBoundingClientRect();
  sessionStorage.setItem("control", JSON.stringify({ place: meant, top }));
}

/** The same control, at the same height in the window. Where it is gone, the results' heading. */
function returnToControl({ place, top }) {
  const control = place !== "results" && controlAt(place);
  if (!control) return document.getElementById("found")?.focus();
  for (const each of all("details")) each.open ||= each.contains(control);
  control.focus();
  scrollBy(0, control.getBoundingClientRect().top - top);
}

function returnToPlace({ open, scroll, stop }) {
  all("details").forEach((each, number) => (each.open = open[number] ?? each.open));
  all("[data-stop]")[stop]?.focus({ preventScroll: true });
  scrollTo(0, scroll);
}

document.addEventListener("click", rememberControl);
document.addEventListener("submit", rememberControl);

addEventListener("pagehide", () => {
  const open = all("details").map((each) => each.open);
  const stop = all("[data-stop]").indexOf(document.activeElement);
  sessionStorage.setItem(placeKey, JSON.stringify({ open, scroll: scrollY, stop }));
});

addEventListener("pageshow", (event) => {
  const control = stored("control");
  const place = stored(placeKey);
  sessionStorage.removeItem("control");
  const isRevisit = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  // A page that the browser kept whole is in its place, but has the words of the next search.
  if (event.persisted) all("form").forEach((form) => form.reset());
  else if (location.hash === "#search") document.querySelector(".search input").focus();
  else if (place && (isRevisit || location.hash.startsWith("#hit-"))) returnToPlace(place);
  else if (control) returnToControl(control);
});
