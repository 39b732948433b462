// Shows what agrees with the filters in the address.
// `data-facts` is like "draft=core-04&section=4.1,4.2", and has to agree with each filter that it names. Alternatives
// can follow it after spaces, and then one of those has to agree too. A ".row" is counted, and its ".about" parts are
// searched. A ".group" is hidden when all its rows are. A column follows its heading. The filters `status` and `result`
// ask for a row with a cell of that class.

// With more rows than this left, a family of rows stays folded.
const FEW = 40;
const parsedFacts = new WeakMap();
const searchedText = new WeakMap();

function cached(cache, element, make) {
  if (!cache.has(element)) cache.set(element, make());
  return cache.get(element);
}

function agrees(element) {
  const parse = (text) => [...new URLSearchParams(text)].map(([name, values]) => [name, values.split(",")]);
  const [always, ...alternatives] = cached(parsedFacts, element, () => element.dataset.facts.split(" ").map(parse));
  const holds = ([name, values]) => !state.get(name) || state.get(name).split(",").some((each) => values.includes(each));
  return always.every(holds) && (alternatives.length === 0 || alternatives.some((each) => each.every(holds)));
}

function isWanted(row, words, cell) {
  const read = () => all(".about", row).map((each) => each.textContent.toLowerCase()).join(" ");
  const hasCell = !cell || [...(row.cells ?? [])].some((each) => !each.hidden && each.classList.contains(cell));
  return hasCell && words.every((word) => cached(searchedText, row, read).includes(word));
}

function filter() {
  const view = currentView();
  const words = (state.get("search") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const cell = (state.get("status") ?? state.get("result"))?.replaceAll("~", "-");
  for (const each of all(".row, .group", view)) each.hidden = false;
  for (const each of [...all("[data-facts]", view), ...all("#bar [data-facts]")]) each.hidden = !agrees(each);
  for (const heading of all("thead th[data-facts]", view)) {
    for (const row of heading.closest("table").rows) row.cells[heading.cellIndex]?.toggleAttribute("hidden", heading.hidden);
  }
  const rows = all(".row", view);
  for (const row of rows) row.hidden ||= !isWanted(row, words, cell);
  const shown = new Set(rows.filter((row) => !row.closest("[hidden]")));
  const isNarrowed = filtersInAddress().some(([name]) => name !== "of");
  for (const group of all(".group", view)) {
    const own = all(".row", group);
    const count = own.filter((row) => shown.has(row)).length;
    group.hidden ||= isNarrowed && count === 0;
    if (!group.matches("details")) continue;
    group.querySelector(".share")?.replaceChildren(count < own.length ? `${count} of ` : "");
    const isAskedFor = group.matches(".family") ? isNarrowed && shown.size <= FEW : filtersInAddress().length > 0;
    group.open = isAskedFor || group.matches(".unfolded");
  }
  showScope(`${shown.size.toLocaleString("en")} of ${rows.length.toLocaleString("en")} ${view.dataset.noun ?? "rows"}`);
}

// Sets the controls, and says in words what is left out. A printout keeps those words.
function showScope(count) {
  const controls = all("#bar [name]");
  for (const control of controls) control.value = state.get(control.name) ?? "";
  const inWords = filtersInAddress().map(([name, value]) => {
    const control = controls.find((each) => each.name === name);
    return `${(control?.ariaLabel ?? name).toLowerCase()}: ${control?.selectedOptions?.[0]?.text ?? value}`;
  });
  byId("scope").hidden = inWords.length === 0;
  byId("scope").firstElementChild.textContent = `Filtered to ${count} (${inWords.join("; ")}).`;
}

function clearFilters() {
  for (const [name] of filtersInAddress()) setInAddress(name, null);
  filter();
}

addEventListener("input", ({ target: control }) => {
  setInAddress(control.name, control.value || null);
  filter();
  // A row that the filters hide is shut, so that a reload does not clear them to show it.
  for (const row of rowsInAddress().filter((each) => each.closest("[hidden]") || !each.open)) {
    setInAddress(row.id, null);
    row.open = false;
  }
  scrollTo(0, Math.min(scrollY, document.querySelector("nav").offsetTop));
});
