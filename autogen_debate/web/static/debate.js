// Follows a running debate. The page is whole without it, and a reload starts from the store.
import "./forms.js";

const address = document.querySelector("#debate").dataset.events;
const speaking = document.querySelector("#speaking");
let refreshing = Promise.resolve();
let queued = false;

function element(tag, className, textContent) {
  return Object.assign(document.createElement(tag), { className, textContent });
}

async function refresh() {
  queued = false;
  const fresh = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
  const parts = fresh.querySelectorAll("[data-refreshed]");
  document.querySelectorAll("[data-refreshed]").forEach((part, place) => parts[place] && part.replaceWith(parts[place]));
}

if (address) {
  const events = new EventSource(address);
  events.addEventListener("record", () => {
    if (!queued) refreshing = refreshing.then(refresh).catch(() => {});
    queued = true;
  });
  events.addEventListener("text", ({ data }) => {
    const rows = JSON.parse(data).map(({ name, text }) => {
      const row = element("li", "live", "");
      row.append(element("span", "who", name), element("p", "", text || "…"));
      return row;
    });
    if (rows.length) speaking.replaceChildren(...rows);
  });
  events.addEventListener("end", () => {
    events.close();
    location.reload();
  });
  events.addEventListener("error", () => speaking.replaceChildren(element("li", "meta", "Waiting for the server…")));
}
