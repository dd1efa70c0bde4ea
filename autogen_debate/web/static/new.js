// The form that starts a debate, and the scenario editor beside the diagram.
import { listFiles, proposalOf, upload } from "./files.js";
import { chosen, onSubmit, post } from "./forms.js";

const form = document.querySelector("#new");
const [editor, marks, flow, problems] = ["#yaml", "#marks", "#flow", "#problems"].map((id) => document.querySelector(id));
const options = document.querySelector("#options");
const fields = form.elements;
const sources = fetch("/api/formats").then((response) => response.json());
const typed = [...form.querySelectorAll("[name]:not([type=file])")];
const drafts = history.state?.drafts ?? {};
let seats = history.state?.seats ?? {};
let latest = 0;
let timer;
let saving;
let delivery = {};

async function check() {
  const mine = ++latest;
  const html = await (await post("/flow", { format: fields.format.value, scenario: editor.value })).text();
  if (mine !== latest) return;
  const result = new DOMParser().parseFromString(html, "text/html").body;
  const errors = [...result.querySelectorAll(".error")];
  const wrong = new Set(errors.map((error) => Number(error.dataset.line)));
  const lines = editor.value.split("\n").map((_, place) => {
    return Object.assign(document.createElement("div"), { className: wrong.has(place + 1) ? "wrong" : "" });
  });
  marks.replaceChildren(...lines);
  marks.scrollTop = editor.scrollTop;
  problems.replaceChildren(...errors);
  flow.classList.toggle("stale", errors.length > 0);
  if (errors.length) return;
  flow.replaceChildren(...result.children);
  options.hidden = !flow.querySelector("[data-takes-options]");
  for (const select of flow.querySelectorAll("[data-seat]")) select.value = seats[select.dataset.seat] ?? "";
}

function recheck() {
  check().catch((error) => (problems.textContent = error.message));
}

async function showFormat() {
  const known = await sources;
  editor.value = drafts[fields.format.value] ?? known[fields.format.value];
  recheck();
}

function linesOf(field) {
  return field.value.split("\n").map((line) => line.trim()).filter(Boolean);
}

// Trying again after a lost response must not start a second debate.
function keyFor(request) {
  if (request !== delivery.request) delivery = { request, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  return delivery.key;
}

// What is typed belongs to this entry of the browser's history: Back and Reload find it, and a new visit is empty.
function remember() {
  const values = typed.map((field) => (field.type === "checkbox" ? field.checked : field.value));
  history.replaceState({ drafts, seats, values }, "");
}

history.state?.values.forEach((value, place) => {
  const field = typed[place];
  field[field.type === "checkbox" ? "checked" : "value"] = value;
  if (value) field.closest("details")?.setAttribute("open", "");
});
flow.addEventListener("change", () => (seats = chosen(form, "seat")));
form.addEventListener("change", remember);
form.addEventListener("input", () => {
  clearTimeout(saving);
  saving = setTimeout(remember, 500);
});
listFiles(fields.upload);
listFiles(fields.files);

editor.addEventListener("input", () => {
  drafts[fields.format.value] = editor.value;
  clearTimeout(timer);
  timer = setTimeout(recheck, 250);
});
editor.addEventListener("scroll", () => (marks.scrollTop = editor.scrollTop));
fields.format.addEventListener("change", showFormat);
showFormat();

onSubmit(form, async () => {
  remember();
  const files = [...fields.files.files];
  if ([...files, ...fields.upload.files].reduce((sum, { size }) => sum + size, 0) > (form.dataset.limit * 2) / 3) {
    throw new Error("The files are larger than the limit. Give the part that matters.");
  }
  const gates = new FormData(form).getAll("gates");
  const constraints = linesOf(fields.constraints);
  const body = {
    question: fields.question.value,
    format: fields.format.value,
    scenario: editor.value,
    proposal: await proposalOf(fields),
    files: await Promise.all(files.map(upload)),
    options: options.hidden ? [] : linesOf(fields.options),
    background: fields.background.value || null,
    constraints: constraints.length ? constraints : null,
    rounds: fields.rounds.value ? Number(fields.rounds.value) : null,
    gates: gates.length ? gates : null,
    model: fields.model.value || null,
    models: chosen(form, "seat"),
  };
  const response = await post("/api/debates", body, { "idempotency-key": keyFor(JSON.stringify(body)) });
  location.assign(`/debates/${(await response.json()).id}`);
});
