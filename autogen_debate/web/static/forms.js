// Posts forms to the API as JSON. Text from the server is only ever set as textContent.
import { _, language } from "./words.js";

export const byId = (id) => document.getElementById(id);

export async function post(url, body, headers = {}, method = "POST") {
  const options = { method, headers: { "content-type": "application/json", "debate-language": language, ...headers } };
  const response = await fetch(url, { ...options, body: JSON.stringify(body) }).catch(() => {
    throw new Error(_("The server cannot be reached. What you typed is still here: try again."));
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(detail ?? _("The server failed with status {status}.", response)), { status: response.status });
}

export function onSubmit(form, send) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    const question = event.submitter?.dataset.confirm;
    if (question && !confirm(question)) return;
    form.ariaBusy = "true";
    try {
      await send(event.submitter);
    } catch (error) {
      form.querySelector("[role=alert]").textContent = error.message;
    } finally {
      form.ariaBusy = "false";
    }
  });
}

function chosen(form, attribute) {
  const selects = [...form.querySelectorAll(`[data-${attribute}]`)].filter((select) => select.value);
  return Object.fromEntries(selects.map((select) => [select.dataset[attribute], select.value]));
}

export function reload(query = "", state = null) {
  history.replaceState(state, "", location.pathname + query);
  history.scrollRestoration = query ? "manual" : "auto";
  location.reload();
}

byId("language").addEventListener("click", ({ target }) => {
  document.cookie = `debate_language=${target.value}; path=/; max-age=31536000; samesite=lax`;
  history.replaceState({ ...history.state, ...typedAtGate() }, ""); // This also keeps a sign-in from being sent again.
  location.reload();
});

// The browser would word this in its own language, and not the page's.
document.addEventListener("invalid", ({ target }) => {
  if (!target.validity.valueMissing) return;
  target.setCustomValidity(target.type === "checkbox" ? _("Confirm this first.") : _("Fill this in first."));
  target.addEventListener("input", () => target.setCustomValidity(""), { once: true });
}, { capture: true });

// An answer that came too late keeps its words. Its ticks and rulings were about another result.
const gateTexts = [...document.querySelectorAll(".gate :is(textarea, input:not([type]))")];
const typedAtGate = () => Object.fromEntries(gateTexts.map(({ name, value }) => [name, value]));
for (const field of gateTexts) field.value = history.state?.[field.name] ?? field.value;

for (const form of document.querySelectorAll("form[data-post]")) {
  onSubmit(form, async (button) => {
    const body = Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
    const overrule = chosen(form, "overrule");
    if (Object.keys(overrule).length) body.overrule = overrule;
    if (form.elements.by) body.by ??= _("user");
    if (button?.value) body[button.value] = true;
    try {
      await post(form.dataset.post, body, {}, button?.dataset.method ?? form.dataset.method);
      reload();
    } catch (error) {
      if (error.status !== 409 || !form.dataset.seen) throw error;
      reload(`?seen=${form.dataset.seen}`, typedAtGate());
    }
  });
}
