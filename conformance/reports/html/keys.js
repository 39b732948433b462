// Moves through the rows by keyboard.

// Goes on from the focus, or from the top of the window if the focus is elsewhere.
function step(isForward) {
  const isShown = (each) => !each.closest("[hidden]") && !each.parentElement.closest("details:not([open])");
  const rows = all(".row, details.group", currentView()).filter(isShown);
  const focus = document.activeElement.closest("main *");
  const own = focus?.closest(".row") ?? (focus?.matches("summary") ? focus.parentElement : focus);
  const side = isForward ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const isBeyond = (row) =>
    own ? own.compareDocumentPosition(row) & side : row.getBoundingClientRect().top >= byId("bar").offsetHeight === isForward;
  const next = isForward ? rows.find(isBeyond) : rows.findLast(isBeyond);
  if (!next) return;
  focusOn(next);
  document.activeElement.scrollIntoView({ block: "nearest" });
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const search = document.querySelector("#bar input");
  const elsewhere = { "/": () => search.focus(), j: () => step(true), k: () => step(false) };
  const keys = event.target === search ? { Enter: elsewhere.j } : event.target.matches("select") ? {} : elsewhere;
  const action = event.key === "Escape" ? clearFilters : keys[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});
