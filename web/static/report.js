// Printing waits for the scans, which would otherwise come out blank.

const print = document.getElementById("print");
print.addEventListener("click", () => window.print());
addEventListener("load", () => (print.disabled = false));

document.getElementById("only-evidence")?.click();
document.documentElement.style.setProperty("--title", JSON.stringify(document.title));
