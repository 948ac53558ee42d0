// Choosing or dropping files and folders, and sending them in one request with a progress bar.

const HEADER_BYTES = 512; // what a request adds to each file

const form = document.querySelector("#upload");
const part = (name) => form.querySelector(`[data-part="${name}"]`);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const megabytes = (bytes) => `${(bytes / 2 ** 20).toLocaleString("en", { maximumFractionDigits: 1 })} MB`;

let chosen = []; // of { path, file }
let request = null;

function show(step, problem = "") {
  for (const name of ["choose", "confirm", "send"]) part(name).hidden = name !== step;
  part("problem").textContent = problem;
  part("problem").hidden = !problem;
}

// A new choice replaces the last: two holders' loose pages must not run together unnoticed.
function choose(found) {
  chosen = found.filter(({ path }) => !path.includes("/."));
  const bytes = chosen.reduce((sum, { file }) => sum + file.size, 0);
  const total = `${count(chosen.length, "file")}, ${megabytes(bytes)}`;
  if (!chosen.length) return show("choose", "There are no files in what you chose.");
  if (chosen.length > form.dataset.maxFiles || bytes + chosen.length * HEADER_BYTES > form.dataset.maxBytes) {
    return show("choose", `You chose ${total}. ${form.dataset.tooLarge}`);
  }
  const names = [...new Set(chosen.map(({ path }) => path.replace(/\/.*/s, "/")))];
  part("total").textContent = total;
  part("names").textContent = names.slice(0, 6).join(", ") + (names.length > 6 ? ` and ${names.length - 6} more` : "");
  show("confirm");
  part("start").focus();
}

async function* filesUnder(entry, path) {
  if (entry.isFile) {
    yield { path, file: await new Promise((resolve, reject) => entry.file(resolve, reject)) };
    return;
  }
  const reader = entry.createReader();
  const nextChildren = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  // A reader hands over about a hundred children at a time.
  for (let children; (children = await nextChildren()).length; ) {
    for (const child of children) yield* filesUnder(child, `${path}/${child.name}`);
  }
}

async function dropped(items) {
  // The browser withdraws the items at the first await.
  const roots = [...items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const found = [];
  const folders = new Set();
  for (const [entry, file] of roots) {
    if (!entry?.isDirectory) {
      found.push({ path: file.name, file });
      continue;
    }
    // Folders of one name from different places stay apart.
    const name = folders.has(entry.name) ? `${entry.name} (${folders.size + 1})` : entry.name;
    folders.add(name);
    for await (const each of filesUnder(entry, name)) found.push(each);
  }
  return found;
}

function report(sent, total) {
  part("bar").value = sent / total;
  part("status").textContent = sent < total ? `Sending: ${megabytes(sent)} of ${megabytes(total)}` : "Storing the files…";
  part("cancel").hidden = sent === total;
}

function send() {
  const body = new FormData();
  for (const { path, file } of chosen) body.append("files", file, path);
  request = new XMLHttpRequest(); // fetch cannot report an upload's progress
  request.open("POST", form.action);
  request.setRequestHeader("Accept", "text/plain");
  request.setRequestHeader("X-CSRFToken", form.dataset.csrfToken);
  request.upload.onprogress = ({ loaded, total }) => report(loaded, total);
  request.onloadend = () => {
    const { status, responseText, responseURL } = request;
    request = null;
    if (status === 200) location.replace(responseURL);
    else if (status === 413) show("choose", `Nothing was stored. ${form.dataset.tooLarge}`);
    else show("confirm", responseText || "The upload did not finish. Sending the same files again makes no second case.");
  };
  report(0, 1);
  show("send");
  request.send(body);
}

for (const input of form.querySelectorAll("input[type=file]")) {
  part(input.id).onclick = () => input.click();
  input.onchange = () => {
    choose([...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
    input.value = "";
  };
}
part("start").onclick = send;
part("clear").onclick = () => show("choose");
part("cancel").onclick = () => request?.abort();

// The whole window takes a drop, or a near miss would open the scan in place of this page.
addEventListener("dragover", (event) => {
  event.preventDefault();
  form.classList.toggle("over", !request);
});
addEventListener("dragleave", () => form.classList.remove("over"));
addEventListener("drop", (event) => {
  event.preventDefault();
  form.classList.remove("over");
  if (request) return;
  dropped(event.dataTransfer.items).then(choose, () => show("choose", "The browser could not read all that you dropped."));
});
addEventListener("beforeunload", (event) => request && event.preventDefault());
