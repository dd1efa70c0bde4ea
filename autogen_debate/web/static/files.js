// Lists the files of a file input, each with a button to remove it. With `multiple`, a new choice adds to them.
import { _ } from "./words.js";

export function listFiles(input) {
  const list = Object.assign(document.createElement("ul"), { className: "plain files" });
  input.closest("label").after(list);
  let files = [];

  function show(kept) {
    files = kept;
    const transfer = new DataTransfer();
    for (const file of files) transfer.items.add(file);
    input.files = transfer.files;
    list.replaceChildren(...files.map(row));
  }

  function row(file) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: _("Remove") });
    button.ariaLabel = _("Remove {name}", file);
    button.addEventListener("click", () => {
      show(files.filter((other) => other !== file));
      input.focus();
    });
    const item = document.createElement("li");
    item.append(Object.assign(document.createElement("span"), { textContent: file.name }), button);
    return item;
  }

  addEventListener("pageshow", () => show([...input.files]));
  input.addEventListener("change", () => {
    const fresh = [...input.files];
    const same = (a, b) => a.name === b.name && a.size === b.size;
    const others = files.filter((file) => !fresh.some((other) => same(file, other)));
    show(input.multiple || !fresh.length ? [...others, ...fresh] : fresh);
  });
}

export function upload(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, base64: reader.result.split(",")[1] ?? "" });
    reader.onerror = () => reject(new Error(_("{name} cannot be read. Choose it again.", file)));
    reader.readAsDataURL(file);
  });
}

export async function proposalOf({ proposal, upload: input }) {
  const [file] = input.files;
  const text = proposal.value.trim() ? { name: _("proposal"), text: proposal.value } : null;
  if (file && text) throw new Error(_("There are two proposals. Remove the text or the file."));
  return file ? upload(file) : text;
}
