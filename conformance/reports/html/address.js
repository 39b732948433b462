"use strict";
// Keeps the state of the page in its address, as in #view=maintainer&harm=unsafe&theme=dark&ROW.
// A name without a value is the id of a row that is open. No script of the page ever writes markup.
const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const root = document.documentElement;
let state = new URLSearchParams(location.hash.slice(1));

const rowsInAddress = () => [...state].filter(([, value]) => !value).map(([id]) => byId(id)).filter(Boolean);
const filtersInAddress = () => [...state].filter(([name, value]) => value && name !== "view" && name !== "theme");
const currentView = () => document.querySelector(".view.current") ?? document.body;

function address() {
  const pair = ([name, value]) => encodeURIComponent(name) + (value && `=${encodeURIComponent(value).replaceAll("%2C", ",")}`);
  return "#" + [...state].map(pair).join("&");
}

function setInAddress(name, value) {
  if (value === null) state.delete(name);
  else state.set(name, value);
  history.replaceState(null, "", address());
}

function showTheme() {
  root.dataset.theme = state.get("theme") ?? "";
}

function showView(target) {
  const views = all(".view");
  const named = views.find((each) => each.id === state.get("view"));
  const view = target?.closest(".view") ?? named ?? document.querySelector(".view.first") ?? views[0];
  if (view) state.set("view", view.id);
  for (const each of views) each.classList.toggle("current", each === view);
  for (const tab of all("nav a")) tab.ariaCurrent = tab.dataset.view === view?.id ? "page" : null;
}

function focusOn(element) {
  const handle = element.matches("details") ? element.firstElementChild : element;
  if (handle.tabIndex < 0) handle.tabIndex = -1;
  handle.focus({ preventScroll: true });
}

// Makes the page match the state, and returns the row that the address leads to.
function show() {
  const rows = rowsInAddress();
  const target = rows.at(-1);
  showTheme();
  showView(target);
  filter();
  if (target?.closest("[hidden]")) clearFilters();
  for (const each of all("details.row[open]")) each.open = rows.includes(each);
  for (const row of rows) {
    for (let each = row.closest("details"); each; each = each.parentElement.closest("details")) each.open = true;
  }
  return target;
}

function arrive() {
  state = new URLSearchParams(location.hash.slice(1));
  const target = show();
  target?.scrollIntoView();
  if (target) focusOn(target);
  return target;
}

// A tab keeps the chosen implementation, and any other link brings all of its filters. The theme always stays.
function follow(link) {
  const kept = link.dataset.view ? ["theme", "of"] : ["theme"];
  const next = new URLSearchParams(link.dataset.view ? { view: link.dataset.view } : link.hash.slice(1));
  for (const name of kept) if (state.get(name)) next.set(name, state.get(name));
  state = next;
  history.pushState(null, "", address());
  if (arrive() || link.dataset.view) return;
  scrollTo(0, 0);
  focusOn(currentView());
}

addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  follow(link);
});
addEventListener("hashchange", arrive);
addEventListener(
  "toggle",
  ({ target: row }) => row.matches(".row[id]") && setInAddress(row.id, row.open ? "" : null),
  { capture: true },
);
addEventListener("DOMContentLoaded", () => {
  for (const link of all("a[data-to]")) link.setAttribute("href", `#${link.dataset.to}`);
  arrive();
  // Nothing that is scrolled to, by a link or by the Tab key, may end up behind the bar.
  const measure = () => root.style.setProperty("--bar", `${byId("bar").offsetHeight}px`);
  new ResizeObserver(measure).observe(byId("bar"));
  measure();
  rowsInAddress().at(-1)?.scrollIntoView();
});
root.classList.add("js");
showTheme();
