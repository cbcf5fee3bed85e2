// The search page: completion, searching a facet's list, and the date chart's keys.
"use strict";

const PAUSE_MS = 120;

/** Once typing pauses, shows the answer for the address that `addressOf` gives. Late ones are dropped. */
function whileTyping(field, addressOf, show) {
  let timer, asking;
  const stop = () => {
    clearTimeout(timer);
    asking?.abort();
  };
  field.addEventListener("input", () => {
    stop();
    const { signal } = (asking = new AbortController());
    // Where this fails, the form itself still works, and says what is wrong.
    const ask = () =>
      fetch(addressOf(), { signal })
        .then((reply) => (reply.ok ? reply.text().then(show) : null))
        .catch(() => {});
    timer = setTimeout(ask, PAUSE_MS);
  });
  return stop;
}

function offerCompletions(form) {
  const field = form.elements.q;
  const list = document.getElementById("completions");
  let at = -1;

  function highlight(number) {
    at = number;
    [...list.children].forEach((each, place) => each.setAttribute("aria-selected", place === at));
    if (at < 0) field.removeAttribute("aria-activedescendant");
    else field.setAttribute("aria-activedescendant", list.children[at].id);
  }
  function show(queries) {
    const option = (textContent, number) =>
      Object.assign(document.createElement("li"), { id: `completion-${number}`, role: "option", textContent });
    list.replaceChildren(...queries.map(option));
    list.hidden = !queries.length;
    highlight(-1);
  }
  function address() {
    const asked = new URL(form.dataset.complete, location);
    asked.searchParams.set("q", field.value);
    return asked;
  }
  const stop = whileTyping(field, address, (text) => show(JSON.parse(text).queries));
  function close() {
    stop();
    show([]);
  }

  field.setAttribute("aria-autocomplete", "list");
  field.setAttribute("aria-controls", list.id);
  field.addEventListener("input", () => highlight(-1));
  field.addEventListener("blur", close);
  field.addEventListener("keydown", (event) => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = list.children.length + 1;
    if (list.hidden) return;
    if (by || event.key === "Escape") event.preventDefault();
    if (by) highlight(((at + 1 + by + stops) % stops) - 1);
    else if (event.key === "Escape") close();
    else if (event.key === "Enter" && at >= 0) field.value = list.children[at].textContent;
  });
  // Or the field would lose the focus, and the list be gone, before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", (event) => {
    if (event.target === list) return;
    field.value = event.target.textContent;
    form.requestSubmit();
  });
  form.addEventListener("submit", close);
}

function narrowList(field) {
  const section = field.closest(".column");
  const address = () => `/?${new URLSearchParams(new FormData(field.form))}`;
  whileTyping(field, address, (html) => {
    const same = all(".column", parsed(html)).find((each) => each.dataset.column === section.dataset.column);
    section.querySelector(".values").replaceWith(same.querySelector(".values"));
  });
}

/** One stop for Tab, and the arrows go from bar to bar. */
function steerChart(chart) {
  const bars = all("a", chart);
  const rest = (bar) => bars.forEach((each) => (each.tabIndex = each === bar ? 0 : -1));
  rest(bars[0]);
  chart.addEventListener("focusin", (event) => bars.includes(event.target) && rest(event.target));
  chart.addEventListener("keydown", (event) => {
    const at = bars.indexOf(event.target);
    const next = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1, Home: 0, End: bars.length - 1 };
    if (!(commandKey(event) in next)) return;
    event.preventDefault();
    bars[next[event.key]]?.focus();
  });
}

all(".search").forEach(offerCompletions);
all(".column [name=facet_search]").forEach(narrowList);
all(".histogram").forEach(steerChart);
