// Choosing a format or a saved panel; saving, downloading and deleting one.
import { byId, post } from "./forms.js";
import { complete, draft, edited, open, say } from "./scenario.js";
import { _ } from "./words.js";

const { format: select, panel: nameField } = byId("new").elements;
const get = async (url) => (await post(url, undefined, {}, "GET")).json();
const keyOf = (name) => `saved:${name}`;
let sources = {};

// What was changed and not saved, by the value of the select.
export const drafts = history.state?.drafts ?? {};

async function list(wanted) {
  const [formats, saved] = await Promise.all([get("/api/formats"), get("/api/panels")]);
  const chosen = wanted ?? select.value;
  sources = formats;
  const options = Object.entries(saved).map(([name, text]) => {
    const option = new Option(name, keyOf(name));
    sources[keyOf(name)] = text;
    option.dataset.name = name;
    return option;
  });
  byId("saved").replaceChildren(...options);
  byId("saved").hidden = !options.length;
  select.value = chosen in sources ? chosen : select.options[0].value;
}

function show(keptName) {
  const { name } = select.selectedOptions[0].dataset;
  nameField.value = keptName || (name ?? "");
  byId("delete").hidden = !name;
  open(drafts[select.value] ?? sources[select.value] ?? "");
}

async function reopen(wanted) {
  await list(wanted);
  show();
  select.dispatchEvent(new Event("reopened", { bubbles: true }));
}

async function save(replace = false) {
  try {
    const { name } = await (await post("/api/panels", { ...draft(), name: nameField.value, replace })).json();
    delete drafts[select.value];
    delete drafts[keyOf(name)];
    await reopen(keyOf(name));
    say(_("{name} is saved. It is in the list of formats from now on.", { name }));
  } catch (error) {
    if (error.status !== 409) throw error;
    if (confirm(_("Replace the saved panel {name}?", { name: nameField.value }))) await save(true);
  }
}

async function download() {
  const file = `${nameField.value.trim() || "panel"}.yaml`;
  const href = URL.createObjectURL(new Blob([await edited()], { type: "application/yaml" }));
  Object.assign(document.createElement("a"), { href, download: file }).click();
  say(_("Run it with: debate run QUESTION --scenario FILE"));
}

async function remove() {
  const { name } = select.selectedOptions[0].dataset;
  if (!confirm(_("Delete the saved panel {name}? Its debates stay.", { name }))) return;
  await post(`/api/panels?${new URLSearchParams({ name })}`, undefined, {}, "DELETE");
  delete drafts[select.value];
  await reopen();
  say(_("{name} is removed.", { name }));
  nameField.focus();
}

for (const [id, act] of Object.entries({ save, download, delete: remove })) {
  byId(id).addEventListener("click", async () => {
    if (await complete()) await act().catch((error) => say("", error.message));
  });
}

export const ready = list(history.state?.values?.format).then(
  () => show(nameField.value),
  (error) => say("", error.message),
);
select.addEventListener("change", () => ready.then(() => show()));
byId("yaml").addEventListener("edited", ({ target }) => (drafts[select.value] = target.value));
