// The bills of a period or a run: their queue by code, and their list to filter, sort and download.

import { address, getBlob, getPage, path } from "./api.js";
import { badge, button, card, download, fill, h, link, problem, table } from "./dom.js";
import { change, inZone, liters, money, number } from "./format.js";

const PAGE = 50;
const STATUSES = ["billed", "estimated", "held", "not_held"];

const spelt = (code) => code.replaceAll("_", " ");

export const billLink = (bill, text, run) =>
  link(address(path`bills/${bill.account_id}/${bill.period}`, { run }), text);

/** Returns the part of an address that opens charts on something's range. */
export const during = ({ from, to }) => `?${new URLSearchParams({ from, to })}`;

/** Columns for a bill. A fourth entry is the `sort` that the server knows the column by. */
export const COLUMNS = {
  status: ["Status", (bill) => badge(bill.status), "", "status"],
  found: [
    "Found",
    ({ reason, flags }) =>
      h("span.faint", reason ? inZone(reason) : flags?.split(" ").map(spelt).join(", ")),
    "wide",
  ],
  water: ["Water", (bill) => liters(bill.liters), "number.wide", "liters"],
  adjustment: [
    "Adjustment",
    (bill) => bill.revision > 1 && change(bill.adjustment),
    "number.wide",
    "adjustment",
  ],
  atStake: ["At stake", (bill) => money(bill.at_stake), "number.wide", "at_stake"],
  total: ["Total", (bill) => money(bill.standing_total), "number", "standing_total"],
};

/**
 * Returns the card of a queue, and that of its list. What is chosen is kept in the link.
 *
 * @param route the list's route
 * @param queues its queues, as the server gives them
 * @param asked the link's parameters
 * @param names the columns that say whose bill it is
 * @param action returns a button for a queue, if it has one
 */
export async function billCards({ route, queues, asked, names, title, file, action }) {
  const { status, code, q, sort, order } = asked;
  const chosen = { status, code, q, sort, order };
  const place = h("div");
  let loads = 0;

  const filter = (name, ariaLabel, values) =>
    h(
      "select",
      { name, ariaLabel, onchange: (event) => choose({ [name]: event.target.value }) },
      h("option", { value: "" }, `Any ${ariaLabel.toLowerCase()}`),
      [...new Set([...values, chosen[name]])]
        .filter(Boolean)
        .map((value) => h("option", { value }, spelt(value))),
    );
  let typing;
  const controls = [
    h("input", {
      type: "search",
      name: "q",
      placeholder: "Account, name or meter",
      ariaLabel: "Account, name or meter",
      oninput({ target }) {
        clearTimeout(typing);
        chosen.q = target.value;
        typing = setTimeout(() => place.isConnected && choose({}), 200);
      },
    }),
    filter("status", "Status", STATUSES),
    filter(
      "code",
      "Code",
      queues.map((queue) => queue.code),
    ),
  ];

  function sortable([name, value, style, key]) {
    if (!key) {
      return [name, value, style];
    }
    const current = (chosen.sort ?? "account_id") === key;
    const falling = current ? chosen.order !== "desc" : Boolean(style?.includes("number"));
    async function onclick() {
      await choose({ sort: key, order: falling ? "desc" : "asc" });
      place.querySelector(`[name=${key}]`)?.focus();
    }
    const arrow = current && (chosen.order === "desc" ? " ↓" : " ↑");
    return [
      h("button.sort", { name: key, title: `Sort by ${name}`, onclick }, name, arrow),
      value,
      style,
    ];
  }

  async function load() {
    const turn = ++loads;
    // Setting a value that a control has already would interrupt whoever is typing in it.
    for (const control of controls.filter(({ name, value }) => value !== (chosen[name] ?? ""))) {
      control.value = chosen[control.name] ?? "";
    }
    place.classList.add("loading");
    const columns = [...names, ...Object.values(COLUMNS)].map(sortable);
    const list = await getPage(route, { ...chosen, limit: PAGE })
      .then((page) => table(columns, page, "No bill to show."))
      .catch(problem);
    if (turn === loads) {
      fill(place, list).classList.remove("loading");
    }
  }

  function choose(changes) {
    Object.assign(chosen, changes);
    history.replaceState(null, "", address(location.hash.split("?")[0] || "#/periods", chosen));
    return load();
  }

  async function work(queue) {
    const status = queue.held ? "held" : "not_held";
    await choose({ code: queue.code, status, q: "", sort: "at_stake", order: "desc" });
    place.querySelector("a")?.focus();
  }

  const queueColumns = [
    ["Code", (queue) => button(spelt(queue.code), () => work(queue), ".link")],
    ["", (queue) => [badge(queue.held ? "held" : "flagged"), " ", action?.(queue)]],
    ["Bills", (queue) => number(queue.bills), "number"],
    ["At stake", (queue) => money(queue.at_stake), "number"],
  ];
  const csv = async () => download(await getBlob(route, { ...chosen, format: "csv" }), file);
  await load();
  return [
    card("Queue", table(queueColumns, queues, "Nothing is held or flagged.")),
    h(
      "section.card.bills",
      h("div.bar", h("h2", title), controls, button("Download CSV", csv)),
      place,
    ),
  ];
}
