// Inspections kept on this device. One that is `queued` is sent from whichever staff page is open, and is deleted
// only when the server says that it has it. The server knows a repeat by the draft's key, so retrying is safe.
const outbox = (() => {
  const user = document.body.dataset.user;
  const RETRY_EVERY = 10000;
  const PATIENCE = { form: 30000, photo: 300000 };
  const opened = new Promise((resolve, reject) => {
    const request = indexedDB.open("inspections", 1);
    request.onupgradeneeded = () => ["drafts", "photos"].forEach((name) => request.result.createObjectStore(name));
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
  const saved = new Map();
  let sending = false;

  async function inStore(name, act, mode = "readwrite") {
    const transaction = (await opened).transaction(name, mode, { durability: "strict" });
    const request = act(transaction.objectStore(name));
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  }

  // Resolves to false, and stores nothing, if another tab has changed or sent the draft since this copy was read.
  async function put(draft, changes = {}) {
    const next = { ...draft, ...changes, revision: draft.revision + 1 };
    const stored = await inStore("drafts", (store) => {
      const request = store.get(draft.key);
      request.onsuccess = () => (request.result?.revision ?? 0) === draft.revision && store.put(next, draft.key);
      return request;
    });
    return (stored?.revision ?? 0) === draft.revision && Boolean(Object.assign(draft, next));
  }

  const getPhoto = (key) => inStore("photos", (store) => store.get(key), "readonly");
  const putPhoto = (key, bytes) => inStore("photos", (store) => store.put(bytes, key));
  const dropPhoto = (key) => inStore("photos", (store) => store.delete(key));
  const own = async () => (await inStore("drafts", (store) => store.getAll(), "readonly")).filter((d) => d.user === user);

  async function drop(draft) {
    await inStore("drafts", (store) => store.delete(draft.key));
    await Promise.all(draft.photos.map((photo) => dropPhoto(photo.key)));
  }

  class Refused extends Error {
    constructor(errors) {
      super("refused");
      this.errors = errors;
    }
  }

  async function ask(address, body, patience, field = "") {
    const options = { method: body ? "POST" : "GET", body, headers: { Accept: "application/json" } };
    const response = await fetch(address, { ...options, signal: AbortSignal.timeout(patience) });
    if (response.status === 413) throw new Refused({ [field]: "That is larger than the server allows." });
    const answer = await response.json(); // Throws on a Wi-Fi sign-in page, which must not pass for success.
    if ([403, 404, 422].includes(response.status)) throw new Refused(answer.errors ?? { [field]: answer.detail });
    if (!response.ok) throw new Error(response.status === 401 ? "signed out" : "unavailable");
    return answer;
  }

  async function send(draft) {
    const session = await ask("/session", null, PATIENCE.form);
    if (session.user !== user) throw new Error("signed out");
    for (const photo of draft.photos.filter((one) => !one.id)) {
      const body = new FormData();
      body.set("csrf", session.csrf);
      body.set("photo", new Blob([await getPhoto(photo.key)]), photo.name);
      photo.id = (await ask("/inspect/photo", body, PATIENCE.photo, "photos")).id;
      await put(draft);
    }
    const photos = draft.photos.map((photo) => ["photos", photo.id]);
    const body = new URLSearchParams([...draft.fields, ...photos, ["key", draft.key], ["csrf", session.csrf]]);
    const answer = await ask(draft.address, body, PATIENCE.form);
    if (!answer.saved) throw new Error("unavailable");
    return answer.saved;
  }

  async function sendQueued() {
    for (const draft of (await own()).filter((one) => one.state === "queued")) {
      let detail;
      try {
        detail = { saved: await send(draft) };
        await drop(draft);
        saved.set(draft.key, { title: draft.title, address: detail.saved });
      } catch (error) {
        detail = { signedOut: error.message === "signed out" };
        if (error instanceof Refused) {
          if (error.errors.photos) draft.photos.forEach((photo) => delete photo.id);
          await put(draft, { state: "refused", errors: error.errors });
        }
      }
      for (const listener of [dispatch, (data) => channel.postMessage(data)]) listener({ ...detail, draft });
    }
  }

  async function flush() {
    if (sending) return;
    sending = true;
    try {
      await (navigator.locks ? navigator.locks.request("outbox", sendQueued) : sendQueued());
      await show();
    } finally {
      sending = false;
    }
  }

  async function show() {
    const open = document.getElementById("draft")?.dataset.key;
    const words = {
      editing: "Begun on this device and not sent: ",
      queued: "Waiting on this device to be sent: ",
      refused: "Not saved, and needs a correction: ",
    };
    const lines = [...saved.values()].map((one) => ["good", "Saved: ", one]);
    for (const { key, state, title, address } of await own()) {
      if (key !== open) lines.push(["warn", words[state], { title, address: `${address}#draft-${key}` }]);
    }
    const holder = document.getElementById("outbox");
    const shown = lines.map(([tone, lead, { title, address }]) => {
      const line = Object.assign(document.createElement("p"), { className: `notice ${tone}` });
      line.append(lead, Object.assign(document.createElement("a"), { href: address, textContent: title }));
      return line;
    });
    if (shown.map((line) => line.textContent).join("") !== holder.textContent) holder.replaceChildren(...shown);
  }

  const dispatch = (detail) => window.dispatchEvent(new CustomEvent("outbox", { detail }));
  const channel = new BroadcastChannel("outbox"); // Another tab may be the one that sends it.
  channel.onmessage = (message) => dispatch(message.data);
  opened.then(() => {
    addEventListener("online", flush);
    setInterval(flush, RETRY_EVERY);
    show().then(flush);
  }, () => {});

  return { user, opened, own, put, drop, getPhoto, putPhoto, dropPhoto, flush, show };
})();
