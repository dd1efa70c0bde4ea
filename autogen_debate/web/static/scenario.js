// The scenario's YAML, and the editor drawn from it. Every change goes through the YAML, so the two cannot differ.
import { byId, post } from "./forms.js";
import { morph } from "./morph.js";
import { _ } from "./words.js";

const [yaml, marks, flow, problems, undo] = ["yaml", "marks", "flow", "problems", "undo"].map(byId);
const formats = byId("new").elements.format;
let earlier = [];
let sound = null; // The last YAML that had no mistake.
let queue = Promise.resolve();
let refused = false; // Since the last click or key, so that the person cannot have seen it yet.
let waiting = 0;
let latest = 0;
let timer;

export function draft() {
  // A saved panel names the format that it builds on itself.
  return { format: formats.selectedOptions[0].dataset.name ? undefined : formats.value, scenario: yaml.value };
}

export function say(done, refusal = "") {
  byId("done").textContent = done;
  byId("refusal").textContent = refusal;
}

function noteSound(text) {
  if (sound !== null && sound !== text) earlier.push(sound);
  sound = text;
}

async function draw() {
  const [mine, sent] = [++latest, draft()];
  const html = await (await post("/flow", sent)).text();
  if (mine !== latest || sent.scenario !== yaml.value || waiting > 1) return;
  const result = new DOMParser().parseFromString(html, "text/html").body;
  const errors = [...result.querySelectorAll(".error")];
  const wrong = new Set(errors.map((error) => Number(error.dataset.line)));
  const lines = yaml.value.split("\n").map((line, place) => {
    return Object.assign(document.createElement("div"), { className: wrong.has(place + 1) ? "wrong" : "" });
  });
  marks.replaceChildren(...lines);
  marks.scrollTop = yaml.scrollTop;
  problems.replaceChildren(...errors);
  flow.inert = errors.length > 0;
  byId("stale").hidden = !flow.inert;
  if (!flow.inert) {
    noteSound(yaml.value);
    const { description, takesOptions } = result.firstElementChild.dataset;
    byId("description").textContent = description;
    byId("no-options").hidden = takesOptions !== undefined;
    byId("options").hidden = takesOptions === undefined;
    morph(flow, result.firstElementChild);
  }
  undo.disabled = flow.inert ? sound === null : !earlier.length;
}

function redraw() {
  return draw().catch((error) => (problems.textContent = error.message));
}

function setText(text) {
  const before = yaml.value.split("\n");
  const changed = text.split("\n").findLastIndex((line) => !before.includes(line));
  yaml.value = text;
  if (changed >= 0) yaml.scrollTop = changed * parseFloat(getComputedStyle(yaml).lineHeight) - yaml.clientHeight / 2;
  yaml.dispatchEvent(new Event("edited", { bubbles: true }));
  return redraw();
}

export function open(text) {
  [earlier, sound, yaml.value] = [[], null, text];
  redraw();
}

export async function edited(change) {
  const sent = draft();
  const { scenario } = await (await post("/edit", { ...sent, change })).json();
  return sent.scenario === yaml.value ? scenario : edited(change); // The YAML was typed in meanwhile.
}

// One at a time, each on the result of the one before. Resolves to whether it was made.
export function change(what, done = "") {
  async function make() {
    try {
      const text = await edited(what);
      noteSound(text);
      if (!refused) say(done);
      await setText(text);
      return true;
    } catch (error) {
      refused = true;
      say("", error.message);
      await redraw();
      return false;
    } finally {
      flow.ariaBusy = String(--waiting > 0);
    }
  }
  flow.ariaBusy = String(++waiting > 0);
  return (queue = queue.then(make));
}

// Whether the YAML holds all that was asked for. If it does not, the bar says why.
export async function complete() {
  await queue;
  if (refused) return false;
  const seat = ["new-name", "new-focus"].map((id) => byId(id)?.value.trim()).some(Boolean);
  if (!seat || flow.inert || byId("add-seat").hidden) return true;
  say("", _("The new seat is not added yet. Press Add, or empty its fields."));
  byId("add-seat").open = true;
  byId("new-name").focus();
  return false;
}

for (const event of ["pointerdown", "keydown"]) addEventListener(event, () => (refused = false), { capture: true });
yaml.addEventListener("input", () => {
  yaml.dispatchEvent(new Event("edited", { bubbles: true }));
  clearTimeout(timer);
  timer = setTimeout(redraw, 250);
});
yaml.addEventListener("scroll", () => (marks.scrollTop = yaml.scrollTop));
undo.addEventListener("click", async () => {
  await queue;
  if (yaml.value === sound && earlier.length) sound = earlier.pop();
  say("");
  await setText(sound);
  if (undo.disabled) byId("seats-title").focus();
});
