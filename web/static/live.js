// While work is under way, the page fetches itself and swaps in its new <main>, until that no longer says data-live.

const INTERVAL_MS = 1500;

export async function reloadMain() {
  const response = await fetch(location.href);
  if (response.redirected || response.status === 404) location.reload();
  else if (response.ok) swap(new DOMParser().parseFromString(await response.text(), "text/html"));
}

async function refresh() {
  try {
    if (!document.hidden) await reloadMain();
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
