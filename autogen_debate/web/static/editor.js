// The controls for seats, phases, rounds and gates. Each asks for one change to the YAML.
import { byId } from "./forms.js";
import { change } from "./scenario.js";
import { _ } from "./words.js";

const flow = byId("flow");
let dragged = null;

flow.addEventListener("input", ({ target }) => target.toggleAttribute("data-typing", true));
flow.addEventListener("focusout", ({ target }) => target.removeAttribute("data-typing"));
flow.addEventListener("change", ({ target }) => {
  const { key, gate } = target.dataset;
  target.removeAttribute("data-typing");
  if (key) change({ do: "set_seat", seat: target.closest(".seat").dataset.seat, key, text: target.value });
  if (gate) change({ do: "set_gate", gate, on: target.checked });
  if (target.id === "rounds") change({ do: "set_rounds", rounds: target.value });
});

async function addSeat() {
  const [name, focus, job] = ["new-name", "new-focus", "new-job"].map(byId);
  const seat = { name: name.value, focus: focus.value, job: job.value };
  name.value = focus.value = "";
  const added = await change({ do: "add_seat", ...seat }, _("{name} has a seat now.", seat));
  if (!added) [name.value, focus.value] = [name.value || seat.name, focus.value || seat.focus];
}

async function removeSeat(part) {
  const done = _("{name} is removed.", { name: part.querySelector("strong").textContent });
  if (await change({ do: "remove_seat", seat: part.dataset.seat }, done)) byId("seats-title").focus();
}

function movePhase(phase, place, stage) {
  const done = _("{name} is now phase {place}.", { name: phase.querySelector("strong").textContent, place: place + 1 });
  return change({ do: "move_phase", name: phase.dataset.phase, place, stage }, done);
}

async function stepPhase(button) {
  const { move, place, stage } = button.dataset;
  const phase = button.closest(".phase");
  const name = phase.dataset.phase;
  await movePhase(phase, Number(place), stage);
  flow.querySelector(`[data-phase="${CSS.escape(name)}"] [data-move="${move}"]`)?.focus();
}

flow.addEventListener("click", ({ target }) => {
  if (target.matches("[data-add]")) addSeat();
  if (target.matches("[data-remove]")) removeSeat(target.closest(".seat"));
  // Until the last change is drawn, a button still says where its phase was.
  if (target.matches("[data-move][data-stage]") && flow.ariaBusy !== "true") stepPhase(target);
});

function markTarget(target) {
  flow.querySelector(".target")?.classList.remove("target");
  target?.classList.add("target");
}

flow.addEventListener("dragstart", (event) => {
  dragged = event.target.closest?.(".phase");
  if (dragged) event.dataTransfer.setData("application/x-phase", dragged.dataset.phase);
});
flow.addEventListener("dragover", (event) => {
  const target = dragged && event.target.closest(".phase, .stage");
  if (target) event.preventDefault();
  markTarget(target);
});
flow.addEventListener("dragend", () => markTarget((dragged = null)));
flow.addEventListener("drop", (event) => {
  const [phase, stage] = [".phase", ".stage"].map((part) => event.target.closest(part));
  if (!dragged || !stage) return;
  event.preventDefault();
  // On a phase it takes that one's place; anywhere else in a stage, the first.
  const first = Number(stage.dataset.first);
  const place = phase ? Number(phase.dataset.place) : first - (dragged.dataset.place < first);
  movePhase(dragged, place, stage.dataset.stage);
});
