// Follows a running debate. The page is whole without it, and a reload starts from the store.
import "./forms.js";
import "./versions.js";
import { _ } from "./words.js";

const POLL_MILLISECONDS = 300;
const debate = document.querySelector("#debate").dataset;
const speaking = document.querySelector("#speaking");

function element(tag, className, textContent) {
  return Object.assign(document.createElement(tag), { className, textContent });
}

async function refresh() {
  const fresh = new DOMParser().parseFromString(await (await fetch(location.pathname)).text(), "text/html");
  const parts = fresh.querySelectorAll("[data-refreshed]");
  document.querySelectorAll("[data-refreshed]").forEach((part, place) => parts[place] && part.replaceWith(parts[place]));
}

function show(seats) {
  const rows = seats.map(({ name, text }) => {
    const row = element("li", "live", "");
    row.append(element("span", "who", name), element("p", "", text || "…"));
    return row;
  });
  if (rows.length) speaking.replaceChildren(...rows);
}

async function follow() {
  try {
    const response = await fetch(`${debate.progress}?after=${debate.position}`);
    if (response.redirected) return location.reload(); // To sign in again.
    const now = await response.json();
    if (!now.running) return location.reload();
    show(now.speaking);
    if (now.position > debate.position) await refresh();
    debate.position = now.position;
  } catch {
    speaking.replaceChildren(element("li", "meta", _("Waiting for the server…")));
  }
  setTimeout(follow, POLL_MILLISECONDS);
}

if (debate.progress) follow();
