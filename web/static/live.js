// While work is under way, the page fetches itself and swaps in its new <main>, until that no longer says data-live.

const INTERVAL_MS = 1500;

async function refresh() {
  try {
    const response = document.hidden ? null : await fetch(location.href);
    if (response?.redirected || response?.status === 404) return location.reload();
    if (response?.ok) swap(new DOMParser().parseFromString(await response.text(), "text/html"));
  } catch {
    // The server may be restarting; the next turn tries again.
  }
  if (document.querySelector("[data-live]")) setTimeout(refresh, INTERVAL_MS);
}

let shown = document.querySelector("main").innerHTML;

function swap(page) {
  const main = page.querySelector("main");
  if (main.innerHTML === shown) return;
  shown = main.innerHTML;
  const focused = document.activeElement.closest("main a")?.href;
  document.querySelector("main").replaceWith(main);
  [...main.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
  dispatchEvent(new Event("refreshed"));
}

if (document.querySelector("[data-live]")) setTimeout(refresh, INTERVAL_MS);
