// What each button does, by its id or class, and what is opened for a printout.
const BUTTONS = {
  clear() {
    clearFilters();
    focusOn(currentView());
  },
  more(button) {
    button.ariaExpanded = button.ariaExpanded !== "true";
  },
  theme() {
    const isDark = state.get("theme") ? state.get("theme") === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    setInAddress("theme", isDark ? "light" : "dark");
    showTheme();
  },
  async copy(button) {
    const text = button.previousElementSibling;
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP may not write to the clipboard.
      getSelection().selectAllChildren(text);
      button.textContent = "Selected";
    }
    button.addEventListener("blur", () => (button.textContent = "Copy"), { once: true });
  },
  save(button) {
    const href = URL.createObjectURL(new Blob([button.previousElementSibling.textContent]));
    Object.assign(document.createElement("a"), { href, download: button.value }).click();
  },
};

addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button) BUTTONS[button.id || button.className]?.(button);
});

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = all("details:not(.row, .family, [open])", currentView());
  for (const each of openedForPrint) each.open = true;
});
addEventListener("afterprint", () => openedForPrint.forEach((each) => (each.open = false)));
