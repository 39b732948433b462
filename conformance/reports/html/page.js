"use strict";
// Adds search, filters and keys to a page that is whole without them. It never writes markup.
const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [search, implementation, state] = ["search", "implementation", "state"].map(byId);
// With more matches than this, the sections open and what is in them stays shut.
const FEW = 30;

function rowOf(element, inherited = "") {
  const own = all(":scope > summary > .title, :scope > .about, :scope > dl > .about", element);
  const text = [inherited, ...own.map((each) => each.textContent.toLowerCase())].join(" ");
  const kind = element.className;
  const marks = kind === "gap" ? [element] : all(":scope > summary [data-of]", element);
  const children = all(":scope > details", element).map((child) => rowOf(child, text));
  return { element, kind, text, marks: marks.map((mark) => mark.dataset), children };
}

let rows;
function filter() {
  rows ??= all("#tree > details").map((element) => rowOf(element));
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const isNarrowed = words.length > 0 || state.value !== "";
  const isChosen = (mark) => !implementation.value || mark.of === implementation.value;
  const found = { section: 0, requirement: 0, gap: 0 };
  const parents = [];

  function show(row, underMatch) {
    const hasState = (mark) => !state.value || underMatch || (row.kind !== "section" && mark.state === state.value);
    const matches = words.every((word) => row.text.includes(word)) && row.marks.some((m) => isChosen(m) && hasState(m));
    const shown = row.children.filter((child) => show(child, matches && row.kind === "requirement"));
    row.element.hidden = !matches && shown.length === 0;
    if (matches) found[row.kind] += 1;
    if (shown.length > 0) parents.push([row, matches]);
    return !row.element.hidden;
  }

  rows.forEach((row) => show(row, false));
  const areFew = found.requirement + found.gap <= FEW;
  for (const [row, matches] of parents) {
    row.element.open = isNarrowed && (row.kind === "section" || !matches || areFew);
  }
  for (const mark of all("#tree span[data-of], #tree li[data-of]")) mark.hidden = !isChosen(mark.dataset);
  const count = (noun) => `${found[noun]} ${noun}${found[noun] === 1 ? "" : "s"}`;
  byId("count").textContent = `${count("requirement")}, ${count("gap")}`;
}

function clear() {
  search.value = implementation.value = state.value = "";
  filter();
}

function reveal() {
  const target = byId(location.hash.slice(1));
  if (!target?.matches("details")) return;
  if (target.closest("[hidden]")) clear();
  for (let each = target; each; each = each.parentElement.closest("details")) each.open = true;
  target.scrollIntoView();
  target.firstElementChild.focus({ preventScroll: true });
}

function step(by) {
  const summaries = all("#tree summary").filter(
    ({ parentElement: row }) => !row.closest("[hidden]") && !row.parentElement.closest("details:not([open])"),
  );
  const next = summaries[Math.max(0, summaries.indexOf(document.activeElement) + by)];
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "center" });
}

let pending;
search.addEventListener("input", () => {
  clearTimeout(pending);
  pending = setTimeout(filter, 120);
});
implementation.addEventListener("change", filter);
state.addEventListener("change", filter);
addEventListener("hashchange", reveal);
// A link to the address that is already shown fires no event.
addEventListener("click", (event) => event.target.closest("a")?.hash === location.hash && reveal());

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const elsewhere = { "/": () => search.focus(), j: () => step(1), k: () => step(-1) };
  const inSearch = { Enter: () => (clearTimeout(pending), filter(), step(1)) };
  const keys = event.target === search ? inSearch : event.target.matches("select") ? {} : elsewhere;
  const action = event.key === "Escape" ? clear : keys[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});

byId("theme").addEventListener("click", () => {
  const root = document.documentElement.dataset;
  const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = isDark ? "light" : "dark";
});

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = all("details.section:not([open]), details.requirement:has(.gap):not([open]), .claims:not([open])");
  openedForPrint.forEach((each) => (each.open = true));
});
addEventListener("afterprint", () => openedForPrint.forEach((each) => (each.open = false)));

byId("filters").hidden = byId("theme").hidden = false;
filter();
reveal();
