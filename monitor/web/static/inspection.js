// Keeps the inspection form on this device as it is filled in. If the device cannot keep it, the form is left to be
// sent in the ordinary way.
outbox.opened.then(async () => {
  const [LARGEST_PHOTO_MB, MAX_PHOTOS] = [25, 20];
  const form = document.getElementById("form");
  const bar = document.getElementById("draft");
  const [line, discard] = bar.children;
  const picker = form.elements.photos;
  const gallery = Object.assign(document.createElement("ul"), { className: "photos" });
  const controls = [...form.elements].filter((one) => one.name && !["hidden", "file"].includes(one.type));
  const newKey = () => [...crypto.getRandomValues(new Uint8Array(12))].map((n) => n.toString(16).padStart(2, "0")).join("");

  const { address, title, zone } = bar.dataset;
  const drafts = (await outbox.own()).filter((one) => one.address === address).sort((a, b) => b.begun - a.begun);
  const kept = drafts.find((one) => location.hash === `#draft-${one.key}`) ?? drafts[0];
  const fresh = { user: outbox.user, address, title, key: newKey(), begun: Date.now(), revision: 0, state: "editing" };
  let draft = kept ?? { ...fresh, fields: [], photos: [] };
  bar.dataset.key = draft.key;
  let isKept = Boolean(kept);
  let reloads = false;
  let adding = Promise.resolve();
  let keeping = Promise.resolve();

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

  // One write at a time, since each builds on the last.
  const keep = (changes = {}) => (keeping = keeping.then(() => write(changes)));

  async function write(changes) {
    const chosen = controls.filter((one) => !["radio", "checkbox"].includes(one.type) || one.checked);
    const fields = chosen.map((one) => [one.name, one.value]);
    try {
      if (!(await outbox.put(draft, { fields, openedAs: location.search, ...changes }))) {
        say("This draft has been changed or sent in another tab. Reload this page to see how it stands.", "bad");
        return false;
      }
    } catch {
      say("This device could not keep the draft. Free some space, and do not leave this page.", "bad");
      return false;
    }
    isKept = true;
    showState();
    return true;
  }

  // What the server would refuse, said while the inspector is still at the site.
  function mistakes() {
    const errors = {};
    for (const one of controls.filter((control) => control.labels.length)) {
      const [label, value] = [one.labels[0].firstChild.textContent?.trim(), one.value.trim()];
      if (one.required && !value) errors[one.name] = `${label} is required`;
      if (one.inputMode === "decimal" && value && !/^[+-]?(\d+\.?\d*|\.\d+)$/.test(value)) errors[one.name] = `${label}: '${value}' is not a number`;
    }
    if (draft.photos.length > MAX_PHOTOS) errors.photos = `Photos are limited to ${MOST_PHOTOS}`;
    if (!form.querySelector(".item :checked") && !form.elements.others.value.trim()) errors[""] = "Mark at least one item of the checklist.";
    return errors;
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
    // Coming from an obligation's page ticks that obligation, in an earlier draft too.
    const asked = (control) => control.defaultChecked && draft.state !== "queued" && draft.openedAs !== location.search;
    for (const control of controls) {
      const values = draft.fields.filter(([name]) => name === control.name).map(([, value]) => value);
      if (["radio", "checkbox"].includes(control.type)) control.checked = values.includes(control.value) || asked(control);
      else control.value = values[0] ?? control.value;
    }
    if (draft.state !== "queued" && Date.now() - draft.begun > 3600000) {
      const text = `This is a draft from ${form.elements.at.value}, and keeps that date. For a new visit, discard it first.`;
      form.before(Object.assign(document.createElement("p"), { className: "notice warn", textContent: text }));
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
    const errors = mistakes();
    showErrors(errors);
    if (Object.keys(errors).length) return;
    const meetsNothing = form.querySelector("#obligations input") && !form.querySelector("#obligations :checked");
    if (meetsNothing && !confirm("Nothing is ticked under “This visit meets”, so all of that stays due. Save anyway?")) {
      return document.getElementById("obligations").focus();
    }
    if (!(await keep({ state: "queued" }))) return;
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
  addEventListener("hashchange", () => location.hash.startsWith("#draft-") && location.reload());
  showState();
  await outbox.show();
  await prepareForReload().catch(() => {});
}, () => {});
