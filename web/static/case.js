// Ties together everything that stands for one mark on a scan, and gives the case page its keys.

import "./editing.js";
import { isShown, listenForKeys, neighbour } from "./keys.js";
import { centreOn, enlarge, enlargedSheet, render, viewerKeys, watchScans } from "./viewer.js";

const all = (selector) => [...document.querySelectorAll(selector)];
const standingFor = (id) => `[data-mark="${CSS.escape(id)}"]`;
const chosenReading = () => document.querySelector(".readings .chosen");

function highlight(className, id) {
  for (const element of all(`.${className}`)) element.classList.remove(className);
  if (id) for (const element of all(standingFor(id))) element.classList.add(className);
}

function jumpTo(id, { scroll = true } = {}) {
  const mark = document.getElementById(id);
  const sheet = mark?.closest(".sheet");
  if (!sheet) return;
  history.replaceState(null, "", `#${id}`); // Back still leads to the queue
  if (!isShown(sheet)) document.querySelector("#only-evidence").checked = false;
  if (enlargedSheet() && enlargedSheet() !== sheet) enlarge(sheet);
  highlight("chosen", id);
  (chosenReading() ?? sheet).focus({ preventScroll: true });
  if (scroll) sheet.scrollIntoView();
  chosenReading()?.parentElement.scrollIntoView({ block: "nearest" });
  centreOn(mark);
}

/** The one that keys act on: that of the chosen mark while it is on the screen, or else the first that is. */
function currentSheet() {
  const onScreen = all(".sheet").filter((sheet) => {
    const { top, bottom } = sheet.getBoundingClientRect();
    return bottom > 120 && top < innerHeight;
  });
  const chosen = onScreen.find((sheet) => sheet.matches(".chosen, :has(.chosen)"));
  return enlargedSheet() ?? chosen ?? onScreen[0] ?? document.querySelector(".sheet");
}

function currentReading() {
  return currentSheet()?.querySelector(".readings .chosen");
}

const stepReading = (forwards) => () => {
  const next = currentSheet() && neighbour(all(".readings [data-mark]"), currentReading() ?? currentSheet(), forwards);
  if (next) jumpTo(next.dataset.mark, { scroll: !currentSheet().contains(next) });
};

const stepSheet = (forwards) => () => {
  const next = currentSheet() && neighbour(all(".sheet"), currentSheet(), forwards);
  if (next) jumpTo(next.id);
};

function stepEvidence({ shiftKey }) {
  const ids = [...new Set(all(".evidence [data-mark]").map((link) => link.dataset.mark))];
  const at = ids.indexOf(location.hash.slice(1));
  jumpTo(shiftKey ? ids.at(Math.max(at, 0) - 1) : ids[(at + 1) % ids.length]);
}

listenForKeys({
  actions: {
    ...viewerKeys,
    f: stepEvidence,
    j: stepReading(true),
    k: stepReading(false),
    "]": stepSheet(true),
    "[": stepSheet(false),
  },
  find: (selector) =>
    currentReading()?.parentElement.querySelector(selector) ??
    currentSheet()?.querySelector(`header ${selector}`) ??
    document.querySelector(`${selector}:not(.sheet *)`),
});

addEventListener("click", (event) => {
  // A verdict given by key or by pointer leads on to the note. Arrow keys, which also click, stay in the group.
  if (event.target.name === "verdict" && !(event.isTrusted && event.detail === 0 && event.target.matches(":focus-visible"))) {
    enlarge(null);
    event.target.form.note.focus();
  }
  const link = event.target.closest('a[href^="#page-"]');
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  jumpTo(link.getAttribute("href").slice(1), { scroll: !link.closest(".sheet") });
});
addEventListener("focusin", ({ target }) => {
  const reading = target.closest(".readings > li")?.querySelector("[data-mark]");
  if (reading) highlight("chosen", reading.dataset.mark);
});
addEventListener("pointerover", ({ target }) => highlight("pointed", target.closest("a[data-mark]")?.dataset.mark));
addEventListener("refreshed", () => {
  watchScans();
  render();
  jumpTo(location.hash.slice(1), { scroll: false });
});

watchScans();
jumpTo(location.hash.slice(1));
