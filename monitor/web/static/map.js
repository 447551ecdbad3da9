// The markers come with the page, so they show whether or not the tiles do.
const holder = document.getElementById("map");
const markers = JSON.parse(holder.dataset.markers);
const map = L.map(holder, { maxZoom: 19 });

function text(tag, content, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: content }, properties);
}

if (markers.length) map.fitBounds(markers.map((one) => one.at), { padding: [30, 30], maxZoom: 16 });
else map.fitWorld();
L.control.scale().addTo(map);

if (holder.dataset.tiles !== "none") {
  const credit = text("span", holder.dataset.credit).outerHTML;
  const warning = document.getElementById("no-tiles");
  L.tileLayer(holder.dataset.tiles, { attribution: credit, maxZoom: 19, referrerPolicy: "origin" })
    .on("tileerror", () => { warning.hidden = false; })
    .on("tileload", () => { warning.hidden = true; })
    .addTo(map);
}

for (const one of markers) {
  const popup = text("div", "");
  popup.append(text("a", one.name, { href: one.url }), text("small", one.status));
  const icon = L.divIcon({ className: `spot ${one.tone}`, iconSize: [24, 24] });
  const label = `${one.name}: ${one.status}`;
  const marker = L.marker(one.at, { icon, title: label, zIndexOffset: one.tone === "bad" ? 1000 : 0 });
  marker.bindPopup(popup).addTo(map).getElement().setAttribute("aria-label", label);
}
