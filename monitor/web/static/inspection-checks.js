// What the server would refuse, said while the inspector is still at the site. `limits` comes from offline.py.
const inspectionChecks = (() => {
  const form = document.getElementById("form");
  const limits = JSON.parse(document.getElementById("draft").dataset.limits);
  const NUMBER = new RegExp(`^${limits.number}$`);
  const UNPRINTABLE = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/;
  const clock = new Intl.DateTimeFormat("sv-SE", { timeZone: limits.zone, dateStyle: "short", timeStyle: "short" });
  const inTown = (instant) => clock.format(instant); // As "2026-06-01 14:30", which sorts as text.

  // A note or a date under an item that is no longer a problem is hidden, and the server passes over it.
  function isInUse(control) {
    const value = control.closest("[data-for]")?.dataset.for;
    return !value || Boolean(control.closest(".choosing").querySelector(`[value="${value}"]:checked`));
  }

  // The kind of each box of other problems that has any. That of no kind is "".
  function otherKinds() {
    const filled = [...form.querySelectorAll("[name=others], [name^=others-]")].filter((box) => box.value.trim());
    return filled.map((box) => box.name.slice("others-".length));
  }

  function isAskedWhere({ name }) {
    return name.startsWith("facility-") && (name !== "facility-others" || otherKinds().length > 0);
  }

  function ofField(control) {
    const value = control.value.trim();
    if (control.validity.badInput) return " is not a whole date";
    if (!value) return (control.required || isAskedWhere(control)) && " is required";
    if (value.length > limits.longest) return ` is longer than the limit of ${limits.longest.toLocaleString("en")} characters`;
    if (UNPRINTABLE.test(value)) return " holds a control character";
    if (control.inputMode === "decimal" && (value.length > 60 || !NUMBER.test(value))) return `: '${value}' is not a number`;
    if (control.inputMode === "decimal" && Math.abs(value) > limits.largest) return `: '${value}' is too large`;
    if (control.type !== "date") return false;
    const [first, last] = limits.years;
    if (parseInt(value) < first || parseInt(value) > last) return ` is outside the years ${first} to ${last}`;
    return control.name.startsWith("due-") && value < form.elements.at.value && " is before the visit";
  }

  function ofTime() {
    const day = form.elements.at.value;
    const time = form.elements["at-time"].value;
    if (`${day} ${time || "00:00"}` > inTown(outbox.now() + limits.drift)) return { at: "When is in the future" };
    for (const box of form.querySelectorAll("[name=obligations]:checked")) {
      const { opens, words, timed } = limits.obligations[box.value] ?? {};
      if (`${day} ${time || "23:59"}` < opens) return { obligations: `“${box.labels[0].textContent.trim()}” did not open until ${words}` };
      if (!time && timed?.includes(day)) return { at: "When needs the time too, since hours decide a deadline on that day" };
    }
    const undated = [...form.querySelectorAll("[name^=due-]")].filter((due) => isInUse(due) && !due.value);
    const kinds = [...undated.map((due) => form.elements[due.name.replace("due-", "kind-")]?.value ?? ""), ...otherKinds()];
    const hours = kinds.find((kind) => Object.hasOwn(limits.cures, kind));
    return !time && hours !== undefined ? { at: `When needs the time too, since repairs are due ${limits.cures[hours]} after it` } : {};
  }

  // Under a facility that has an agreement, a visit must be an inspection by the checklist, or be only about repairs.
  function belongsUnderAgreement() {
    const ticked = [...form.querySelectorAll("[name=obligations]:checked")].map((box) => box.value);
    const finds = form.querySelector("[value=problem]:checked") || otherKinds().length;
    const isAboutRepairs = form.querySelector("[name=still_open]:checked") || (ticked.length && !finds);
    const isInspection = form.querySelector("[name^=result-]:checked");
    return limits.agreement && !isInspection && !isAboutRepairs && !ticked.some((id) => limits.programs.includes(id));
  }

  // As `names_in` in inspectors.py.
  function namesIn(typed) {
    const key = (name) => (name.normalize("NFKD").toLowerCase().replace(/[^\p{L}\p{N}_\s,-]/gu, "").match(/[\p{L}\p{N}_]+/gu) ?? []).sort().join(" ");
    return [typed, ...typed.toLowerCase().split(/[;&/()]| and | with |,(?! *(?:jr|sr|ii|iii)\b)/)].map(key);
  }

  // It is only a warning: the visit happened, so it is saved all the same.
  function credentialWarning() {
    const name = form.elements.by.value.trim();
    const day = form.elements.at.value;
    if (!limits.credentials || !name || !day) return "";
    const held = namesIn(name).flatMap((key) => (Object.hasOwn(limits.credentials, key) ? limits.credentials[key] : []));
    if (held.some(([first, last]) => first <= day && day <= last)) return "";
    return `${name} has no valid credential on record for that day. You can still save this, and the log will say so.`;
  }

  function mistakes(photos) {
    const errors = {};
    for (const label of form.querySelectorAll(".field > label[for]")) {
      const input = label.control;
      const cause = input.type !== "file" && isInUse(input) && ofField(input);
      if (cause) errors[input.name] = `${label.firstChild.textContent.trim()}${cause}`;
    }
    if (!errors.at) Object.assign(errors, ofTime());
    if (belongsUnderAgreement()) {
      errors[form.elements.obligations ? "obligations" : ""] = `Mark the checklist, or tick the city's inspection or a repair. Any other visit is recorded under ${limits.agreement}`;
    }
    if (photos.length > limits.photos) errors.photos = `Photos are limited to ${limits.photos}`;
    const isBlank = !form.querySelector("[name^=result-]:checked, [name=still_open]:checked") && !otherKinds().length;
    if (isBlank) errors[""] = "Mark at least one item of the checklist.";
    return errors;
  }

  // Where each starts, and then where the picture does. One may hold a whole thumbnail.
  function jpegHeaders(view, text) {
    const starts = [2];
    for (let at = 2; at + 4 <= text.length && text[at] === "ÿ" && text[at + 1] !== "Ú"; starts.push(at)) {
      at += text[at + 1] === "ÿ" ? 1 : 2 + view.getUint16(at + 2);
    }
    return starts;
  }

  // The boxes that describe a HEIC's main picture, by type, and all of them as text. Its thumbnail has its own.
  function heicBoxes(view, text) {
    const list = text.indexOf("ipco") - 4;
    const end = list + view.getUint32(list);
    const starts = [];
    for (let at = list + 8; at < end; at += Math.max(view.getUint32(at), 8)) starts.push(at);
    let at = text.indexOf("pitm") + 4;
    const next = (bytes) => view[`getUint${8 * bytes}`]((at += bytes) - bytes);
    const main = next(next(4) >> 24 ? 4 : 2);
    at = text.indexOf("ipma") + 4;
    const flags = next(4);
    const own = {};
    for (let left = next(4); left > 0; left--) {
      const item = next(flags >> 24 ? 4 : 2);
      for (let count = next(1); count > 0; count--) {
        const start = starts[(flags & 1 ? next(2) & 0x7fff : next(1) & 0x7f) - 1];
        if (item === main) own[text.slice(start + 4, start + 8)] = start + 12;
      }
    }
    return { own, all: text.slice(list, end) };
  }

  // As `_check_size` in photos.py. `kind` names a format that has a lower limit.
  function measured(format, view, text, image) {
    const sides = [image.naturalWidth, image.naturalHeight];
    if (format === "jpeg") {
      const frame = jpegHeaders(view, text).find((at) => "ÀÁÂÉÊ".includes(text[at + 1]));
      if (view.getUint8(frame + 9) === 4) return { sides, kind: "CMYK JPEG" };
      return { sides, kind: "ÂÊ".includes(text[frame + 1]) && "progressive JPEG" };
    }
    if (format !== "heic") return { sides, kind: format === "webp" && "WebP" };
    try {
      const { own, all } = heicBoxes(view, text);
      const kind = /auxid:1\0|auxiliary:alpha/.test(all) ? "transparent HEIC" : own.pixi && view.getUint8(own.pixi + 1) > 8 && "HDR HEIC";
      return { sides: own.ispe ? [view.getUint32(own.ispe), view.getUint32(own.ispe + 4)] : sides, kind };
    } catch {
      return { sides }; // The server will judge it.
    }
  }

  // By its content, as the server judges it. A file that was cut short lacks its end.
  function formatIfWhole(view, text) {
    if (text.startsWith("ÿØÿ")) return text.includes("ÿÙ", jpegHeaders(view, text).pop()) && "jpeg";
    if (text.startsWith("PNG", 1)) return text.includes("IEND") && "png";
    if (text.startsWith("WEBP", 8)) return view.getUint32(4, true) + 8 <= text.length && "webp";
    if (!/^ftyp(he|mif1|msf1)/.test(text.slice(4, 12))) return false;
    const data = text.indexOf("mdat");
    return data > 4 && data - 4 + view.getUint32(data - 4) <= text.length && "heic";
  }

  // Resolves to the photo's bytes and type, or throws a RangeError that says why the server would not take it.
  async function readPhoto(file) {
    if (file.size > limits.photo_mb * 2 ** 20) throw new RangeError(`is larger than the limit of ${limits.photo_mb} MB`);
    const bytes = await file.arrayBuffer();
    const view = new DataView(bytes);
    const text = new TextDecoder("latin1").decode(bytes);
    const format = formatIfWhole(view, text);
    const image = new Image();
    const opens = format && (await new Promise((resolve) => {
      image.onload = () => resolve(true);
      image.onerror = () => resolve(format === "heic"); // Only Safari can show one.
      image.src = URL.createObjectURL(new Blob([bytes], { type: `image/${format}` }));
    }));
    URL.revokeObjectURL(image.src);
    if (!opens) throw new RangeError("is not a whole JPEG, PNG, WebP or HEIC photo");
    const { sides, kind } = measured(format, view, text, image);
    const megapixels = (sides[0] * sides[1]) / 1e6;
    const fewer = limits.fewer_megapixels?.[kind];
    if (megapixels > limits.megapixels) throw new RangeError(`has more than the limit of ${limits.megapixels} megapixels`);
    if (Math.max(...sides) > limits.longest_side) throw new RangeError(`has a side that is longer than the limit of ${limits.longest_side.toLocaleString("en")} pixels`);
    if (megapixels > fewer) throw new RangeError(`has more than the limit of ${fewer} megapixels for ${kind}; send it as an ordinary JPEG`);
    return { bytes, type: `image/${format}` };
  }

  return { credentialWarning, inTown, mistakes, readPhoto };
})();
