// The button beside a link or token that is shown only once.

const button = document.querySelector("[data-copy]");
const input = button.previousElementSibling;

input.onfocus = () => input.select();
button.onclick = async () => {
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Press Ctrl+C"; // plain HTTP has no clipboard, except on loopback
    input.focus();
  }
};
