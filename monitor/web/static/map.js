// The markers come with the page, so they show whether or not the tiles do.
const holder = document.getElementById("map");
const markers = JSON.parse(holder.dataset.markers ?? "[]");
// An import's preview and a storm have dots instead, since they may be thousands.
const dots = JSON.parse(holder.dataset.dots ?? "[]");
const map = L.map(holder, { maxZoom: 19, zoomSnap: dots.length ? 0.25 : 1, preferCanvas: true, scrollWheelZoom: !dots.length });

function text(tag, content, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: content }, properties);
}

function fit(shown) {
  const roomOnRight = shown.some((one) => one.label) ? 85 : 30;
  const room = { padding: [30, 30], paddingBottomRight: [roomOnRight, 30], maxZoom: 16, animate: false };
  if (shown.length) map.fitBounds(shown.map((one) => one.at), room);
  else map.fitWorld();
}
fit([...markers, ...dots]);
L.control.scale().addTo(map);

if (holder.dataset.tiles !== "none") {
  const credit = text("span", holder.dataset.credit).outerHTML;
  const warning = document.getElementById("no-tiles");
  L.tileLayer(holder.dataset.tiles, { attribution: credit, maxZoom: 19, referrerPolicy: "origin" })
    .on("tileerror", () => { warning.hidden = false; })
    .on("tileload", () => { warning.hidden = true; })
    .addTo(map);
}

function addMarker(one) {
  const popup = text("div", "");
  popup.append(text("a", one.name, { href: one.url }), text("small", one.status));
  const icon = L.divIcon({ className: `spot ${one.tone}`, iconSize: [24, 24] });
  const label = `${one.name}: ${one.status}`;
  const marker = L.marker(one.at, { icon, title: label, zIndexOffset: one.tone === "bad" ? 1000 : 0 });
  marker.bindPopup(popup).addTo(map).getElement().setAttribute("aria-label", label);
}
markers.forEach(addMarker);

const colours = {};
const labelled = [];
function addDot(one) {
  colours[one.tone] ??= getComputedStyle(document.querySelector(`.dot.${one.tone}`) ?? holder).color;
  // A storm's dots have pale shades, which need a dark edge.
  const edge = one.url ? { radius: 9, color: "#1b2830" } : { radius: 6, color: "#fff" };
  const style = { ...edge, weight: 1, fillColor: colours[one.tone], fillOpacity: 0.9 };
  const popup = () => text(one.url ? "a" : "div", `${one.name} (${one.status})`, one.url ? { href: one.url } : {});
  const dot = L.circleMarker(one.at, style).bindPopup(popup).addTo(map);
  const beside = { permanent: true, direction: "right", offset: [8, 0], opacity: 1, className: "depth" };
  if (one.label) labelled.unshift(dot.bindTooltip(text("span", one.label), beside));
}
dots.forEach(addDot);

// With many places, the page comes first and they follow.
async function addTheRest(address) {
  const placing = document.getElementById("placing");
  placing.hidden = false;
  try {
    const answer = await fetch(address, { headers: { Accept: "application/json" } });
    if (!answer.ok) throw new Error(answer.statusText);
    const rest = { markers: [], dots: [], ...(await answer.json()) };
    fit([...rest.markers, ...rest.dots]);
    rest.markers.forEach(addMarker);
    rest.dots.forEach(addDot);
    document.querySelector("#unplaced span").textContent = rest.missing.toLocaleString("en-US");
    document.getElementById("unplaced").hidden = !rest.missing;
    placing.hidden = true;
  } catch {
    placing.textContent = "The places could not be put on the map. Reload the page to try again.";
  }
}
if (holder.dataset.later) addTheRest(holder.dataset.later);

// A label that would cover another, or a dot, waits until the map is zoomed in. The wettest come first.
function thinLabels() {
  const corner = holder.getBoundingClientRect();
  const centres = labelled.map((dot) => map.latLngToContainerPoint(dot.getLatLng()).add([corner.left, corner.top]));
  const taken = centres.map((centre) => L.bounds(centre.subtract([4, 4]), centre.add([4, 4])));
  for (const dot of labelled) {
    const label = dot.getTooltip().getElement();
    const { left, top, right, bottom } = label.getBoundingClientRect();
    const box = L.bounds([left, top], [right, bottom]);
    const isClear = !taken.some((other) => other.overlaps(box));
    label.style.visibility = isClear ? "" : "hidden";
    if (isClear) taken.push(box);
  }
}
thinLabels();
map.on("moveend", thinLabels);
