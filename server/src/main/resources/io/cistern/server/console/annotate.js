// Making annotations, and switching them off and on.

import { get, path, send } from "./api.js";
import { badge, button, card, field, fill, h, problem, table } from "./dom.js";
import { fromWallTime, moment, wallTime, zone } from "./format.js";

const MINUTE = 6e4;

const EFFECTS = {
  exclude: [
    "Leave these readings out",
    "Bills treat those left out as missing, which may estimate them or hold the account.",
  ],
  evaluate: ["Correct them with a formula", "Bills use the corrected values."],
  note: ["Only add the note", "Bills keep their amounts."],
};

/** An input for a time. Untouched, it keeps its instant, also in the hour that repeats in autumn. */
function timeInput(name, time) {
  const input = h("input", {
    type: "datetime-local",
    name,
    required: true,
    step: time % MINUTE ? 1 : 60,
  });
  input.value = wallTime(time).replace(" ", "T");
  const initial = input.value;
  return [
    input,
    () => new Date(input.value === initial ? time : fromWallTime(input.value)).toISOString(),
  ];
}

function newId() {
  const random = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  return `${new Date().toISOString().slice(0, 10)}-${random}`;
}

/** Asks what to do with a span of a datastream, stores that, and calls `changed`. */
export function annotate({ id, from, to, billed }, changed) {
  const grain = to - from > 30 * MINUTE ? MINUTE : 1000;
  const [begins, beginsAt] = timeInput("begins", Math.floor(from / grain) * grain);
  const [ends, endsBefore] = timeInput("ends", Math.ceil(to / grain) * grain);
  const options = Object.entries(EFFECTS).map(([value, [text]]) => h("option", { value }, text));
  const effect = h("select", { name: "effect", onchange: explain }, options);
  const formula = h("input", { name: "formula", placeholder: "v * 0.95, where v is the reading" });
  const formulaField = field("Formula", formula);
  const note = h("input", {
    name: "note",
    required: true,
    autofocus: true,
    placeholder: "Why, for whoever audits this later",
  });
  const flags = h("input", { name: "flags", placeholder: "spike, drift" });
  const [consequence, outcome] = [h("p.faint"), h("div", { hidden: true })];
  // One id for the dialog, so that saving twice makes one annotation.
  const annotationId = newId();

  function explain() {
    formula.required = effect.value === "evaluate";
    formulaField.hidden = !formula.required;
    const forBills = billed
      ? ` ${EFFECTS[effect.value][1]} A period that is billed already changes when you bill it again.`
      : "";
    consequence.textContent = `Raw readings never change.${forBills}`;
  }

  async function onsubmit(event) {
    event.preventDefault();
    try {
      await send("POST", "api/annotations", {
        id: annotationId,
        description: note.value,
        datastreams: [id],
        begins_at: beginsAt(),
        ends_before: endsBefore(),
        flags: flags.value
          .split(",")
          .map((flag) => flag.trim())
          .filter(Boolean),
        exclude: effect.value === "exclude" || undefined,
        evaluate: formula.required ? formula.value : undefined,
      });
      dialog.close();
      changed();
    } catch (error) {
      fill(outcome, problem(error)).hidden = false;
    }
  }

  const form = h(
    "form.stack",
    { onsubmit },
    h("h2", `Annotate ${id}`),
    h("div.two", field(`From (${zone})`, begins), field("Until, not included", ends)),
    field("What to do", effect),
    formulaField,
    field("Note", note),
    field("Flags (optional)", flags),
    consequence,
    outcome,
    h(
      "div.bar",
      h("span"),
      button("Cancel", () => dialog.close()),
      h("button.primary", "Save"),
    ),
  );
  const dialog = h("dialog", { onclose: () => dialog.remove() }, form);
  explain();
  document.querySelector("main").append(dialog);
  dialog.showModal();
}

/** Returns a card with the annotations of some datastreams, if they have any. */
export async function annotationList(ids, { zoom, changed }) {
  const lists = await Promise.all(ids.map((datastream) => get("api/annotations", { datastream })));
  const notes = [...new Map(lists.flat().map((note) => [note.id, note])).values()];
  function show(note) {
    const [from, to] = [note.begins_at, note.ends_before].map(Date.parse);
    zoom(from - (to - from), to + (to - from));
  }
  const toggle = (note) =>
    send("POST", path`api/annotations/${note.id}/${note.enabled ? "disable" : "enable"}`).then(
      changed,
    );
  const columns = [
    ["From", (note) => moment(note.begins_at)],
    ["Until", (note) => moment(note.ends_before)],
    ["Of", (note) => (note.datastreams ?? note.stations).join(", ")],
    [
      "Effect",
      (note) => (note.exclude ? "Left out" : note.evaluate ? h("code", note.evaluate) : "Note"),
    ],
    [
      "Note",
      (note) => [
        note.description ?? note.id,
        note.flags?.map((flag) => [" ", h("span.badge", flag)]),
      ],
    ],
    ["", (note) => badge(note.enabled ? "on" : "off")],
    [
      "",
      (note) => [
        note.begins_at && note.ends_before && button("Show", () => show(note)),
        " ",
        button(note.enabled ? "Switch off" : "Switch on", () => toggle(note)),
      ],
      "number",
    ],
  ];
  return notes.length > 0 && card("Annotations", table(columns, notes));
}
