const form = document.querySelector("form");
const button = form.querySelector("button");
const message = document.querySelector("[role=status]");

function readCode() {
  form.elements.code.value = new URLSearchParams(location.hash.slice(1)).get("code") ?? "";
}
readCode();
addEventListener("hashchange", readCode);

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = true;
  try {
    const response = await fetch(form.action, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(Object.fromEntries(new FormData(form))),
    });
    message.textContent = response.ok ? form.dataset.done : (await response.json()).detail;
    form.hidden = response.ok;
  } catch {
    message.textContent = "The shop could not be reached. Try again.";
  }
  button.disabled = false;
});
