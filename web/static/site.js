// Keys and small comforts. Every page also works without scripts.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
const isTyping = (element) => element.matches("input:not([type=checkbox]), textarea, select");

/** The key that was pressed, unless it belongs to a field or to the browser. */
function commandKey(event) {
  return isTyping(event.target) || event.ctrlKey || event.metaKey || event.altKey ? null : event.key;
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

/** The control that stands for `place`, in a page or a part that has been made anew. */
function controlAt(place, within = document) {
  const found = all("[data-place]", within).find((each) => each.dataset.place === place);
  return found?.matches("form") ? found.querySelector("input:not([type=hidden]), select") : found;
}

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented) return;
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
});

// What stands beside the text on a wide screen is folded away above it on a phone.
const narrow = matchMedia("(max-width: 52rem)");
const fold = () => all(".folds").forEach((each) => (each.open = !narrow.matches));
narrow.addEventListener("change", fold);
fold();
