// Keeps the inspection form on this device as it is filled in. If the device cannot keep it, the form is left to be
// sent in the ordinary way.
outbox.opened.then(async () => {
  const LARGEST_PHOTO_MB = 25;
  const form = document.getElementById("form");
  const bar = document.getElementById("draft");
  const [line, discard] = bar.children;
  const picker = form.elements.photos;
  const gallery = Object.assign(document.createElement("ul"), { className: "photos" });
  const controls = [...form.elements].filter((one) => one.name && !["hidden", "file"].includes(one.type));
  const newKey = () => [...crypto.getRandomValues(new Uint8Array(12))].map((n) => n.toString(16).padStart(2, "0")).join("");

  const { address, title, zone } = bar.dataset;
  const kept = await outbox.get(address);
  let draft = kept ?? { user: outbox.user, address, title, key: newKey(), state: "editing", fields: [], photos: [] };
  let isKept = Boolean(kept);
  let reloads = false;
  let adding = Promise.resolve();

  function say(text, tone = "") {
    if (line.textContent !== text) line.textContent = text;
    bar.className = `draft ${tone}`;
    bar.hidden = false;
    discard.hidden = !isKept || draft.state === "queued";
  }

  function showState(signedOut = false) {
    const queued = draft.state === "queued";
    // It may already have arrived, so it must not change while it waits.
    for (const control of form.querySelectorAll("input, select, textarea, button")) control.disabled = queued;
    const away = reloads ? "This form works with no signal." : "With no signal, do not reload or leave this page.";
    if (!queued) return say(isKept ? `Draft kept on this device, not sent yet. ${away}` : away);
    if (!signedOut) return say("Not sent yet. It is kept on this device, and goes as soon as the server can be reached.", "warn");
    say("Not sent yet, because you are signed out. It is kept on this device. ", "warn");
    line.append(Object.assign(document.createElement("a"), { href: "/sign-in", textContent: "Sign in to send it" }));
  }

  function showErrors(errors) {
    const summary = document.getElementById("errors");
    for (const place of form.querySelectorAll(".error")) place.textContent = errors[place.id.slice("error-".length)] ?? "";
    for (const control of controls) control.setAttribute("aria-invalid", control.name in errors);
    summary.querySelector("ul").replaceChildren(...Object.entries(errors).map(([name, text]) => {
      const item = document.createElement("li");
      item.append(name ? Object.assign(document.createElement("a"), { href: `#${name}`, textContent: text }) : text);
      return item;
    }));
    summary.hidden = !Object.keys(errors).length;
    if (!summary.hidden) summary.focus();
  }

  async function showPhotos() {
    const items = await Promise.all(draft.photos.map(async (photo) => {
      const item = document.createElement("li");
      const src = URL.createObjectURL(new Blob([await outbox.getPhoto(photo.key)], { type: photo.type }));
      const remove = Object.assign(document.createElement("button"), { type: "button", className: "quiet", textContent: "Remove" });
      remove.setAttribute("aria-label", `Remove ${photo.name}`);
      remove.addEventListener("click", async () => {
        draft.photos = draft.photos.filter((one) => one.key !== photo.key);
        if (await keep()) await outbox.dropPhoto(photo.key);
        await showPhotos();
      });
      item.append(Object.assign(document.createElement("img"), { src, alt: photo.name }), remove);
      return item;
    }));
    for (const image of gallery.querySelectorAll("img")) URL.revokeObjectURL(image.src);
    gallery.replaceChildren(...items);
  }

  async function keep(state = draft.state) {
    const chosen = controls.filter((one) => !["radio", "checkbox"].includes(one.type) || one.checked);
    const next = Object.assign(draft, { fields: chosen.map((one) => [one.name, one.value]) });
    try {
      await outbox.put({ ...next, state });
    } catch {
      say("This device could not keep the draft. Free some space, and do not leave this page.", "bad");
      return false;
    }
    draft.state = state;
    isKept = true;
    showState();
    return true;
  }

  async function addPhotos(files) {
    const problems = [];
    for (const file of files) {
      try {
        if (file.size > LARGEST_PHOTO_MB * 2 ** 20) throw new RangeError(`is larger than the limit of ${LARGEST_PHOTO_MB} MB`);
        const key = newKey();
        await outbox.putPhoto(key, await file.arrayBuffer()); // Some phones lose a stored File; bytes they keep.
        draft.photos.push({ key, name: file.name, type: file.type.replace(/.*svg.*/, "") });
      } catch (error) {
        problems.push(`${file.name} ${error instanceof RangeError ? error.message : "could not be kept on this device"}.`);
      }
    }
    document.getElementById("error-photos").textContent = problems.join(" ");
    await keep();
    await showPhotos();
  }

  async function prepareForReload() {
    if (!navigator.serviceWorker) return; // Browsers offer it only over HTTPS.
    const assets = [...document.querySelectorAll("script[src], link[href]")].map((one) => one.src || one.href);
    await navigator.serviceWorker.register("/inspect-worker.js", { scope: "/inspect" }).catch(() => {});
    await navigator.serviceWorker.ready;
    const cache = await caches.open("inspections");
    const page = await fetch(location.href).catch(() => null);
    if (page?.ok && !page.redirected) {
      await cache.addAll(assets);
      await cache.put(address, page.clone());
      await cache.put(location.href, page);
    }
    reloads = Boolean(await cache.match(location.href));
    navigator.storage?.persist?.();
    if (draft.state !== "queued") showState();
  }

  picker.after(gallery);
  if (kept) {
    for (const control of controls) {
      const values = draft.fields.filter(([name]) => name === control.name).map(([, value]) => value);
      if (["radio", "checkbox"].includes(control.type)) control.checked = values.includes(control.value);
      else control.value = values[0] ?? control.value;
    }
    await showPhotos();
    if (draft.state === "refused") showErrors(draft.errors);
  } else if (!navigator.onLine || Date.now() - Date.parse(bar.dataset.opened) > 60000) {
    // This copy of the page is an old one, so its date and time are too.
    const [day, time] = new Date().toLocaleString("sv-SE", { timeZone: zone }).split(" ");
    form.elements.at.value = day;
    form.elements["at-time"].value = time.slice(0, 5);
  }

  form.addEventListener("input", (event) => event.target !== picker && keep());
  picker.addEventListener("change", () => {
    const files = [...picker.files];
    adding = adding.then(() => addPhotos(files));
    picker.value = "";
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await adding;
    showErrors({});
    if (!form.querySelector(".item :checked") && !form.elements.others.value.trim()) {
      return showErrors({ "": "Mark at least one item of the checklist." });
    }
    const missing = controls.find((one) => one.required && !one.value.trim());
    if (missing) return showErrors({ [missing.name]: `${missing.labels[0].firstChild.textContent.trim()} is required` });
    if (!(await keep("queued"))) return;
    say("Sending. It is kept on this device until the server has it.", "warn");
    await outbox.flush();
  });
  discard.addEventListener("click", async () => {
    if (!confirm("Discard this draft and its photos?")) return;
    await outbox.drop(draft);
    form.reset();
    location.reload();
  });
  addEventListener("outbox", ({ detail }) => {
    if (detail.draft.key !== draft.key) return;
    draft = detail.draft;
    if (detail.saved) {
      say("Saved. ", "good");
      line.append(Object.assign(document.createElement("a"), { href: detail.saved, textContent: "See the inspection" }));
      return;
    }
    showState(detail.signedOut);
    if (draft.state === "refused") showErrors(draft.errors);
  });
  showState();
  await prepareForReload().catch(() => {});
}, () => {});
