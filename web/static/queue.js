// The queue: its search, its filters and its keys.

import { listenForKeys, neighbour } from "./keys.js";
import { search } from "./search.js";

const rows = () => document.querySelectorAll(".cases tbody a");
const step = (forwards) => () => neighbour(rows(), document.activeElement, forwards)?.focus();
listenForKeys({ actions: { j: step(true), k: step(false) } });

const searchForm = document.querySelector(".search");

async function showFound() {
  const sought = searchForm.q.value.trim();
  history.replaceState({ sought }, ""); // Back from a case returns to the same search
  if (sought) await search(searchForm.action, searchForm, document.querySelector("#found"));
  document.querySelector(".queue").classList.toggle("searching", Boolean(searchForm.q.value.trim()));
}

if (searchForm) {
  searchForm.addEventListener("input", showFound);
  searchForm.addEventListener("submit", async (event) => {
    event.preventDefault();
    await showFound();
    step(true)();
  });
  searchForm.q.value = history.state?.sought ?? "";
  showFound();

  document.querySelector(".filters").addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  });
}
