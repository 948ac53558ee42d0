// Loads scans as they come near, and ties together everything that stands for one mark on a scan.

const nearby = new IntersectionObserver(
  (views) => {
    for (const { target } of views.filter((view) => view.isIntersecting)) {
      const image = document.getElementById(target.dataset.shows);
      if (!image.hasAttribute("href")) image.setAttribute("href", image.dataset.href);
      nearby.unobserve(target);
    }
  },
  { rootMargin: "800px" },
);

function watchScans() {
  for (const view of document.querySelectorAll("[data-shows]")) nearby.observe(view);
}

function highlight(className, id) {
  for (const element of document.querySelectorAll(`.${className}`)) element.classList.remove(className);
  if (!id) return;
  for (const element of document.querySelectorAll(`[data-mark="${CSS.escape(id)}"]`)) element.classList.add(className);
}

function jumpTo(id, { scroll = true } = {}) {
  const sheet = document.getElementById(id)?.closest(".sheet");
  if (!sheet) return;
  if (!sheet.offsetParent) document.querySelector("#only-evidence").checked = false;
  highlight("chosen", id);
  if (scroll) sheet.scrollIntoView();
}

addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#page-"]');
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const hash = link.getAttribute("href");
  history.replaceState(null, "", hash); // Back still leads to the queue
  jumpTo(hash.slice(1), { scroll: !link.closest(".sheet") });
});
addEventListener("pointerover", ({ target }) => highlight("pointed", target.closest("a[data-mark]")?.dataset.mark));
addEventListener("refreshed", watchScans);

watchScans();
jumpTo(location.hash.slice(1));
