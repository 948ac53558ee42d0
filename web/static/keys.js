// A key does what a click does on the element that names it in data-key.

export const isShown = (element) => element.checkVisibility();

function press(element) {
  element.focus();
  if (!element.matches("select, [type=search]")) element.click();
}

/** The one that follows `current` in the page, or comes before it. */
export function neighbour(elements, current, forwards) {
  const side = forwards ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const beyond = [...elements].filter((each) => isShown(each) && current.compareDocumentPosition(each) & side);
  return beyond.at(forwards ? 0 : -1);
}

/** `actions` has the keys that need more than a click. `find` gives the element for any other. */
export function listenForKeys({ actions = {}, find = (selector) => document.querySelector(selector) }) {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey !== event.altKey || event.metaKey || event.defaultPrevented) return; // both at once is AltGr
    if (document.querySelector("dialog[open]")) return;
    if (event.target.matches("input:not([type=checkbox], [type=radio]), select, textarea")) {
      if (event.key === "Escape") event.target.blur();
      return;
    }
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const element = find(`[data-key="${CSS.escape(key)}"]`);
    if (key in actions) {
      if (actions[key](event) === false) return;
    } else if (element && isShown(element) && !(event.repeat && element.form)) press(element);
    else return;
    event.preventDefault();
  });
}

addEventListener("click", ({ target }) => document.getElementById(target.closest("[data-opens]")?.dataset.opens)?.showModal());
