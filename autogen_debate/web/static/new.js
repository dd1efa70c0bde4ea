// The form that starts a debate.
import "./editor.js";
import { listFiles, proposalOf, upload } from "./files.js";
import { byId, onSubmit, post } from "./forms.js";
import { drafts, ready } from "./panels.js";
import { complete, draft, say } from "./scenario.js";
import { _ } from "./words.js";

const form = byId("new");
const fields = form.elements;
const typed = [...form.querySelectorAll("[name]:not([type=file])")];
const chosenFiles = () => [...fields.upload.files, ...fields.files.files];
let lostFiles = history.state?.files ?? [];
let saving;
let delivery = {};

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
  const values = Object.fromEntries(typed.map(({ name, value }) => [name, value]));
  history.replaceState({ drafts, values, files: [...lostFiles, ...chosenFiles().map(({ name }) => name)] }, "");
}

function rememberSoon() {
  clearTimeout(saving);
  saving = setTimeout(remember, 500);
}

// A page cannot choose a file for its user, so it says which the browser did not restore.
function showLostFiles() {
  lostFiles = lostFiles.filter((lost) => !chosenFiles().some(({ name }) => name === lost));
  const notice = _("The browser did not keep these files. Choose them again: {names}", { names: lostFiles.join(_(", ")) });
  byId("lost-files").textContent = lostFiles.length ? notice : "";
}

for (const field of typed) {
  const value = history.state?.values?.[field.name];
  if (!value || (field === fields.format && value.startsWith("saved:"))) continue; // That option is not listed yet.
  field.value = value;
  field.closest("details")?.setAttribute("open", "");
}
listFiles(fields.upload);
listFiles(fields.files);
addEventListener("pageshow", showLostFiles);
form.addEventListener("change", showLostFiles);
form.addEventListener("edited", rememberSoon);
for (const event of ["change", "reopened"]) form.addEventListener(event, remember);
addEventListener("beforeunload", remember);
form.addEventListener("input", rememberSoon);

onSubmit(form, async () => {
  await ready;
  if (!(await complete())) return;
  say("");
  remember();
  if (chosenFiles().reduce((sum, { size }) => sum + size, 0) > (form.dataset.limit * 2) / 3) {
    throw new Error(_("The files are larger than the limit. Give the part that matters."));
  }
  const constraints = linesOf(fields.constraints);
  const body = {
    ...draft(),
    question: fields.question.value,
    proposal: await proposalOf(fields),
    files: await Promise.all([...fields.files.files].map(upload)),
    options: byId("options").hidden ? [] : linesOf(fields.options),
    background: fields.background.value || null,
    constraints: constraints.length ? constraints : null,
    model: fields.model.value || null,
  };
  const response = await post("/api/debates", body, { "idempotency-key": keyFor(JSON.stringify(body)) });
  location.assign(`/debates/${(await response.json()).id}`);
});
