// Posts forms to the API as JSON. Text from the server is only ever set as textContent.

export async function post(url, body, headers = {}) {
  const options = { method: "POST", headers: { "content-type": "application/json", ...headers } };
  const response = await fetch(url, { ...options, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server cannot be reached. What you typed is still here: try again.");
  });
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).detail ?? response.statusText);
  return response;
}

export function onSubmit(form, send) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    form.ariaBusy = "true";
    try {
      await send(event.submitter);
    } catch (error) {
      form.querySelector(".error").textContent = error.message;
    } finally {
      form.ariaBusy = "false";
    }
  });
}

export function chosen(form, attribute) {
  const selects = [...form.querySelectorAll(`[data-${attribute}]`)].filter((select) => select.value);
  return Object.fromEntries(selects.map((select) => [select.dataset[attribute], select.value]));
}

for (const form of document.querySelectorAll("form[data-post]")) {
  onSubmit(form, async (button) => {
    const body = Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
    const overrule = chosen(form, "overrule");
    if (Object.keys(overrule).length) body.overrule = overrule;
    if (button?.value) body[button.value] = true;
    await post(form.dataset.post, body);
    location.reload();
  });
}
