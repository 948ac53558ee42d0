// Editors in the dialog, and the sending of every change. See web/review.py for what the server answers.

import { reloadMain } from "./live.js";
import { search } from "./search.js";
import { watchScans } from "./viewer.js";

const TOAST_MS = 5000;

const dialog = document.body.appendChild(document.createElement("dialog"));
dialog.setAttribute("aria-labelledby", "editor-title");
const toast = document.body.appendChild(Object.assign(document.createElement("p"), { className: "toast", role: "status" }));
let toastEnds;

function say(text) {
  toast.textContent = text;
  clearTimeout(toastEnds);
  toastEnds = setTimeout(() => toast.replaceChildren(), TOAST_MS);
}

/** Returns null, having said why, unless the server took the request. What was typed stays where it is. */
async function ask(url, options) {
  let problem = "The server does not answer. Try again.";
  try {
    const response = await fetch(url, { ...options, headers: { Accept: "text/plain" } });
    if (response.ok && !response.redirected) return response;
    problem = response.redirected ? "You are no longer signed in. Sign in and try again." : await response.text();
  } catch {
    // as said above
  }
  if (!dialog.open) say(problem);
  else {
    dialog.querySelector(".notice")?.remove();
    dialog.querySelector("h2").after(Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent: problem }));
  }
  return null;
}

function show(editor) {
  dialog.innerHTML = editor;
  if (!dialog.open) dialog.showModal();
  const field = dialog.querySelector("[aria-invalid]") ?? dialog.querySelector("[autofocus]");
  field?.focus();
  if (field?.matches("input")) field.select();
  watchScans();
}

async function openEditor(url) {
  const response = await ask(url);
  if (response) show(await response.text());
}

/** What the auditor has set or typed on the page outlasts its renewal. */
async function renewPage() {
  const inputs = () => document.querySelectorAll(".switches input, #decision input:not([type=hidden])");
  const nameOf = (input) => input.id || (input.type === "radio" ? input.value : input.name);
  const before = new Map([...inputs()].map((input) => [nameOf(input), input]));
  const scrolled = document.querySelector(".verdicts")?.scrollTop;
  await reloadMain();
  for (const input of inputs()) {
    const { checked, value } = before.get(nameOf(input)) ?? input;
    Object.assign(input, { checked, value });
  }
  document.querySelector(".verdicts")?.scrollTo(0, scrolled);
}

async function send(form, submitter) {
  const url = submitter?.getAttribute("formaction") ?? form.action;
  const response = await ask(url, { method: "POST", body: new URLSearchParams(new FormData(form)) });
  if (!response) return;
  if (response.status !== 204) {
    const editor = await response.text();
    if (editor.includes("data-refused")) await renewPage();
    return show(editor);
  }
  const next = new URL(response.headers.get("Location"), location.href);
  if (next.pathname !== location.pathname) {
    location.assign(next);
    return new Promise(() => {}); // so that nothing more is sent from this page
  }
  history.replaceState(null, "", next);
  dialog.close();
  await renewPage();
  say(`Saved. The case now has ${document.querySelector("#tally")?.textContent.trim() || "no finding"}.`);
}

let sending = false;

addEventListener("submit", async (event) => {
  if (!event.target.matches("[data-change]")) return;
  event.preventDefault();
  if (sending) return;
  sending = true;
  await send(event.target, event.submitter).finally(() => (sending = false));
});

addEventListener("click", ({ target }) => {
  if (target.closest("[data-closes]")) dialog.close();
  const url = target.closest("[data-editor]")?.dataset.editor;
  if (url) openEditor(url);
});
addEventListener("drawn", ({ detail }) => openEditor(detail));

dialog.addEventListener("input", ({ target }) => {
  if (target.dataset.searches) search(target.dataset.searches, target.form, dialog.querySelector("#targets"));
  if (target.dataset.all) for (const box of dialog.querySelectorAll(`[name=${target.dataset.all}]`)) box.checked = target.checked;
});
