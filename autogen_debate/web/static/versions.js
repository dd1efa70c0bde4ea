// Waiving objections, and submitting the next version of a proposal.
import { listFiles, proposalOf } from "./files.js";
import { onSubmit, post, reload } from "./forms.js";
import { _ } from "./words.js";

const [waiving, next] = ["#waive", "#next-version"].map((id) => document.querySelector(id));

if (waiving) {
  onSubmit(waiving, async () => {
    const data = new FormData(waiving);
    if (!data.has("objections")) throw new Error(_("Tick the objections to waive."));
    await post(waiving.dataset.url, { ...Object.fromEntries(data), objections: data.getAll("objections") });
    reload();
  });
}

if (next) {
  listFiles(next.elements.upload);
  onSubmit(next, async () => {
    const proposal = await proposalOf(next.elements);
    if (!proposal) throw new Error(_("Give the new text, or its file."));
    const response = await post(next.dataset.url, { proposal });
    location.assign(`/debates/${(await response.json()).id}`);
  });
}
