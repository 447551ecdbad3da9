// Small comforts. Every page works without them.
document.querySelector("#errors:not([hidden])")?.focus();

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

for (const list of document.querySelectorAll(".many fieldset > div:has(input)")) {
  const boxes = [...list.querySelectorAll("input")];
  const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: "Tick all or none" });
  button.addEventListener("click", () => {
    const checked = boxes.some((box) => !box.checked);
    for (const box of boxes) box.checked = checked;
  });
  list.before(button);
}

// The time of day that a form offers is that of now, so on another day it would be a guess.
for (const pair of document.querySelectorAll("#errors[hidden] ~ #form .pair")) {
  const [day, time] = pair.querySelectorAll("input");
  day.addEventListener("change", () => {
    if (["", time.defaultValue].includes(time.value)) time.value = day.value === day.defaultValue ? time.defaultValue : "";
  });
}

// Pages kept for use with no signal go at sign-out. Unsent inspections stay.
for (const form of document.querySelectorAll("[data-sign-out]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await window.caches?.delete("inspections").catch(() => {});
    form.submit();
  });
}

// A form sent after its session has ended would be lost, so ask first. The inspection form has its own way.
const guarded = document.querySelector(".staff #form");
guarded?.addEventListener("submit", async (event) => {
  if (document.getElementById("draft")?.dataset.key) return;
  event.preventDefault();
  const response = await fetch("/session", { headers: { Accept: "application/json" } }).catch(() => null);
  const session = await response?.json().catch(() => null);
  if (session?.csrf) {
    guarded.elements.csrf.value = session.csrf;
    document.getElementById("sending")?.removeAttribute("hidden");
    // submit() leaves out the button that was pressed, which may be an answer.
    const { name = "", value = "" } = event.submitter ?? {};
    const pressed = guarded.appendChild(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    guarded.submit();
    return pressed.remove();
  }
  const summary = document.getElementById("errors");
  const line = document.createElement("li");
  const signIn = Object.assign(document.createElement("a"), { href: "/sign-in", target: "_blank", textContent: "Sign in in a new tab" });
  if (response?.status === 401) line.append("Your session has ended. ", signIn, ", then come back and save again.");
  else line.append("The server cannot be reached. Your entries are still here, so try again shortly.");
  summary.querySelector("ul").replaceChildren(line);
  summary.hidden = false;
  summary.focus();
});
