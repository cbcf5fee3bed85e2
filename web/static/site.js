// Keys and small comforts. Every page also works without this file.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

/** The key that was pressed, unless it belongs to a field or to the browser. */
function commandKey(event) {
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
  return isTyping || event.ctrlKey || event.metaKey || event.altKey ? null : event.key;
}

/** Move the focus through the hits or the review cards. */
function step(by) {
  const stops = all("[data-stop]");
  const at = stops.indexOf(document.activeElement.closest("[data-stop]"));
  focusOn(stops[Math.max(at + by, 0)]);
}

function focusOn(element) {
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target.matches("input")) {
    event.preventDefault();
    event.target.blur();
    event.target.closest(".card")?.focus();
  }
  const key = commandKey(event);
  const scope = event.target.closest(".card");
  const field = {
    "/": document.querySelector(".search input"),
    o: scope?.querySelector(".other input"),
  }[key];
  if (field) {
    event.preventDefault();
    field.focus();
    field.select();
  } else if (key === "/") {
    event.preventDefault();
    location.assign("/#search");
  } else if (key === "j" || key === "k") {
    step(key === "j" ? 1 : -1);
  } else if (key === " " && event.target.matches("[role=checkbox]")) {
    event.preventDefault();
    event.target.click();
  } else if (scope && !event.repeat) {
    // A held key must not label one article after another.
    all("[data-key]", scope).find((each) => each.dataset.key === key && each.offsetParent)?.click();
  }
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-back]") && history.length > 1) {
    event.preventDefault();
    history.back();
  }
  const place = event.target.closest("[data-place]");
  if (place) sessionStorage.setItem("place", place.dataset.place);
});

// Choosing a filter loads a new page. Put the user back where they were on it.
const place = sessionStorage.getItem("place");
sessionStorage.removeItem("place");
const filters = document.querySelector(".filters");
if (filters) {
  const narrow = matchMedia("(max-width: 52rem)");
  filters.open = !narrow.matches || Boolean(place?.startsWith("facet"));
  narrow.addEventListener("change", () => (filters.open = !narrow.matches));
  all("[data-place]").find((each) => each.dataset.place === place)?.focus();
  if (location.hash === "#search") document.querySelector(".search input").focus();
  sessionStorage.setItem("results", location.search);
}

// Back to the very page of results, with its filters, even after a correction.
const results = document.querySelector("[data-results]");
const lastSearch = sessionStorage.getItem("results");
const wordsOf = (search) => new URLSearchParams(search).get("q") || "";
if (results && lastSearch && wordsOf(lastSearch) === wordsOf(location.search)) {
  results.search = lastSearch;
}
