// Uploading a file: first how it is understood, then storing it. Below that, the files stored so far.

import { get, path, send, sendFile } from "./api.js";
import { ask, checkbox, choice, input, reason, valuesOf } from "./dialog.js";
import { button, card, field, fill, h, heading, problem, refresh, table } from "./dom.js";
import { count, minute, number, period } from "./format.js";
import { may, session } from "./session.js";

const KINDS = [
  ["readings", "Readings"],
  ["accounts", "Accounts"],
  ["meters", "Meters and their links"],
];

const detected = (...values) => [["", "Detected"], ...values.map((value) => [value, value])];

// Each is labelled with the name by which the server's messages advise it.
const options = () => [
  input("sensor", "sensor", { placeholder: "Of a file that has only one" }),
  input("sensor_column", "sensor_column"),
  input("wide", "wide", { placeholder: "liters, if each column is a sensor" }),
  input("time_column", "time_column", { placeholder: "One, or several with commas" }),
  input("channel_column", "channel_column"),
  input("columns", "columns", { placeholder: "Names in place of a header" }),
  input("text_column", "text_column"),
  input("number_column", "number_column"),
  choice("date_order", "date_order", detected("dmy", "mdy", "ymd")),
  choice("decimal", "decimal", detected("point", "comma")),
  choice("precision", "precision", detected("s", "ms", "us", "ns")),
  choice("delimiter", "delimiter", detected("comma", "semicolon", "tab", "space", "bar")),
  input("encoding", "encoding", { placeholder: "Detected" }),
  input("sheet", "sheet"),
  checkbox("keep_last: later rows correct earlier ones", "keep_last"),
  checkbox("replace: undo corrections made since", "replace"),
];

export async function importsPage() {
  const imports = (await get("api/imports")).toReversed();
  const columns = [
    ["File", (each) => each.file, "long"],
    ["When", (each) => minute(each.started), "wide"],
    ["Stored", (each) => (each.finished ? number(each.stored) : "unfinished"), "number"],
    ["Repeated", (each) => number(each.repeated), "number.wide"],
    ["Rejected", (each) => number(each.rejected), "number.wide"],
    ["", (each) => (each.reverted ? "reverted" : revertButton(each)), "number"],
  ];
  return [
    heading("Imports"),
    may("clerk") && uploadCard(),
    card("Imported files", table(columns, imports, "None yet.")),
  ];
}

function uploadCard() {
  const file = h("input", { type: "file", required: true });
  const more = h("details", h("summary", "More options"), h("div.options", options()));
  const result = h("div.stack.preview", { tabIndex: -1, hidden: true });
  let previews = 0;

  // What is stored must be what was shown, so any change takes the preview away.
  function oninput() {
    previews++;
    fill(result).hidden = true;
  }

  async function onsubmit(event) {
    event.preventDefault();
    const turn = ++previews;
    const [chosen] = file.files;
    const parameters = { ...valuesOf(form), name: chosen.name };
    const upload = (dry_run) => sendFile("api/imports", { ...parameters, dry_run }, chosen);
    const store = async () => refresh(stored(chosen.name, await upload(false)));
    fill(result, h("p.faint", "Loading…")).hidden = false;
    const content = await upload(true).then(
      (found) => [preview(found), h("div", button("Import this file", store, ".primary"))],
      (error) => {
        more.open ||= error.status === 400;
        const advice = "Compress the file with zip or gzip, or use cistern import.";
        return [problem(error), error.status === 413 && h("p", advice)];
      },
    );
    if (turn === previews) {
      fill(result, content).focus();
    }
  }

  const form = h(
    "form.stack",
    { onsubmit, oninput },
    h(
      "div.options",
      field("File", file),
      choice("It holds", "kind", KINDS),
      input("zone, of times that name none", "zone", {
        value: session.zone ?? session.billing_zone ?? "",
        placeholder: "Europe/Madrid",
      }),
    ),
    more,
    h("div", h("button", "Check the file")),
  );
  return card("Upload a file", form, result);
}

function preview(found) {
  const facts = Object.entries({
    ...found.understanding,
    sensors: found.sensors > 0 && number(found.sensors),
    rows: `${number(found.read)} read, ${number(found.rejected)} rejected, none stored yet`,
  })
    .filter(([, value]) => value)
    .map(([name, value]) => h("div.field", h("span", name), value));
  const names = [...new Set(found.first_rows.flatMap(Object.keys))];
  const rejectionColumns = [
    ["Line", (each) => each.line],
    ["Rejected because", (each) => each.cause],
    ["Row", (each) => h("code", each.row), "wide.long"],
  ];
  return [
    h("h2", "How it is understood"),
    h("div.facts", facts),
    found.notes.map((note) => h("p.notice", note)),
    table(
      names.map((name) => [name, (row) => String(row[name] ?? "")]),
      found.first_rows,
      "It has no row that can be stored.",
    ),
    found.rejected > 0 && table(rejectionColumns, found.rejections),
    found.rejected > found.rejections.length &&
      h("p.faint", `The first ${number(found.rejections.length)} rejected rows are listed.`),
  ];
}

const stored = (name, done) =>
  [
    `${name}: ${number(done.stored)} stored, ${number(done.repeated)} there already, ` +
      `${number(done.rejected)} rejected. Bills change when you bill their period again.`,
    ...done.notes,
    ...done.rejections.slice(0, 5).map((each) => `Line ${each.line}: ${each.cause}`),
  ].join("\n");

function revertButton(entry) {
  async function act(values) {
    const done = await send("POST", path`api/imports/${entry.import_id}/revert`, values);
    const periods = [...new Set(done.bills.map((bill) => period(bill.period)))].join(", ");
    const touched =
      periods && ` It touches ${count(done.bills.length, "bill")}: draft ${periods} again.`;
    refresh([`${count(done.taken, "reading")} taken back.${touched}`, ...done.notes].join("\n"));
  }
  const fields = () => [h("p", `This takes back the readings of ${entry.file}.`), reason(false)];
  return (
    may("clerk") &&
    entry.holds === "readings" &&
    button("Revert", () => ask("Revert an import", fields(), "Revert it", act))
  );
}
