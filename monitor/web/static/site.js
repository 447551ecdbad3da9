// Small comforts. Every page works without them.
document.querySelector("#errors:not([hidden])")?.focus();

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

// Pages kept for use with no signal go at sign-out. Unsent inspections stay.
for (const form of document.querySelectorAll("[data-sign-out]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await window.caches?.delete("inspections").catch(() => {});
    form.submit();
  });
}
