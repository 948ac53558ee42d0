// Searching as one types. What is sought travels in the body, so that no address names a holder.

const PAUSE_MS = 120;
let underWay;

export async function search(url, form, into) {
  underWay?.abort();
  const { signal } = (underWay = new AbortController());
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  try {
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(url, { method: "POST", body, signal, headers: { Accept: "text/plain" } });
    const found = await response.text();
    const chosen = into.querySelector(":checked")?.value; // perhaps only while the answer was on its way
    into[response.ok ? "innerHTML" : "textContent"] = found;
    for (const choice of into.querySelectorAll("input")) choice.checked = choice.value === chosen;
  } catch {
    if (!signal.aborted) into.textContent = "The server does not answer.";
  }
}
