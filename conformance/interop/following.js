// Loads the page again every few seconds. A page in a file cannot ask whether it has changed.
// The address keeps the view and the open rows, and the history keeps how far everything is scrolled.
const PAUSE = 5000;
let timer;
const scrollers = () => [document.scrollingElement, ...all("details[open] > dl pre")];

function reload() {
  if (!getSelection().isCollapsed) return postpone();
  const scrolled = scrollers().map((each) => each.scrollTop);
  history.replaceState({ scrolled }, "");
  location.reload();
}

// Whoever is using the page is not interrupted.
function postpone() {
  clearTimeout(timer);
  timer = setTimeout(reload, PAUSE);
}

const kept = history.state?.scrolled;
history.scrollRestoration = "manual";
for (const name of ["pointerdown", "keydown", "wheel"]) addEventListener(name, postpone, { passive: true });
addEventListener("DOMContentLoaded", () => {
  if (kept) scrollers().forEach((each, index) => (each.scrollTop = kept[index] ?? 0));
  postpone();
});
