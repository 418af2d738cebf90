// The buttons for a billing office's decisions. Each is left out for a role that may not take it.

import { get, getFile, path, send } from "./api.js";
import { ask, checkbox, choice, input, reason } from "./dialog.js";
import { button, download, go, h, refresh } from "./dom.js";
import { change, count, money, number, period } from "./format.js";
import { may } from "./session.js";

/** Returns the ways to settle a hold or a queue's holds: none, if the account is at fault. */
function waysFor(held) {
  // The hold's page counts a reading that is too large as not measured, yet accepting bills it.
  const accepted = ["outlier", "max_flow"].includes(held.reason_code ?? held.code)
    ? "Every reading, also those that seem too large"
    : "What was measured, with nothing filled in";
  return [
    ["estimate", "An estimate from its history"],
    ["accept", accepted],
    ["liters", "A number of litres"],
  ].filter(([way]) => held.release_ways?.split(" ").includes(way));
}

export const billRoute = (bill) => path`api/accounts/${bill.account_id}/bills/${bill.period}`;

const about = (bill) => `${bill.account_id} for ${period(bill.period)}`;

/** Shows the bill as it stands now, also if an earlier revision was open. */
const showBill = (bill, outcome) => go(path`bills/${bill.account_id}/${bill.period}`, outcome);

/** Returns what to say of a bill after its account has been billed again. */
function rebilled(run, before, now) {
  if (run.number && !now) {
    return `Run ${run.number}: the hold is lifted, and no bill is due for this period.`;
  } else if (run.number && now.status === "held") {
    return `Run ${run.number}: the account is held.`;
  } else if (run.number) {
    const lifted = before.status === "held" ? "the hold is lifted, and " : "";
    return `Run ${run.number}: ${lifted}the bill is ${money(now.standing_total)}.`;
  } else if (now?.run !== before.run) {
    return "Somebody else has changed this bill since you opened it. This is how it stands now.";
  } else if (run.held && now.status !== "held") {
    return "Nothing was billed: the account has a bill for another period that overlaps this one.";
  }
  return `Nothing has changed, so the ${now?.status === "held" ? "hold" : "bill"} stands.`;
}

/** `bill` is the last word on the account and period, which may be a reversal. */
export function billAgainButton(bill) {
  const keepsTerms = bill.revision > 0 && bill.status !== "cancelled";
  const fields = () => [
    h("p", "If its readings, links or annotations have changed, this issues a bill or a revision."),
    keepsTerms && [
      checkbox("Use the account and its tariff as they are now", "current_terms"),
      h("p.faint", "Tick this after correcting a value such as the meter size, or a price."),
    ],
    reason(false),
  ];
  async function act(values) {
    // The tariff and class matter only if the first run supplied them, for an account that names none.
    const run = await send("POST", "api/runs", {
      ...values,
      period: bill.period,
      accounts: [bill.account_id],
      tariff: bill.tariff,
      class: bill.class,
    });
    showBill(bill, rebilled(run, bill, (await get(`${billRoute(bill)}/revisions`)).at(-1)));
  }
  return (
    may("clerk") &&
    button("Bill again", () => ask(`Bill ${about(bill)} again`, fields(), "Bill it", act))
  );
}

export function releaseButton(bill) {
  function open() {
    const liters = input("Litres, for the whole account and period", "liters", {
      type: "number",
      min: 0,
      step: "any",
      required: true,
    });
    const needsLiters = (needed) => (liters.hidden = liters.control.disabled = !needed);
    needsLiters(false);
    const onchange = (event) => needsLiters(event.target.value === "liters");
    const fields = [choice("What to bill", "way", waysFor(bill), { onchange }), liters, reason()];
    ask(`Release ${about(bill)}`, fields, "Release it", async (values) => {
      const run = await send("POST", `${billRoute(bill)}/release`, values);
      showBill(bill, `Run ${run.number}: ${bill.account_id} is released.`);
    });
  }
  return may("clerk") && waysFor(bill).length > 0 && button("Release", open);
}

export function releaseAllButton(key, queue) {
  async function act(values) {
    const route = path`api/periods/${key}/release`;
    const run = await send("POST", route, { ...values, code: queue.code });
    const refused = Object.entries(run.refused);
    const lines = refused.slice(0, 10).map(([id, why]) => `${id} stays held: ${why}`);
    refresh(
      [
        run.number
          ? `Run ${run.number}: ${count(run.billed + run.estimated, "account")} released.`
          : "None is released.",
        ...lines,
        refused.length > lines.length
          ? `${number(refused.length - lines.length)} more stay held.`
          : [],
      ]
        .flat()
        .join("\n"),
    );
  }
  const title = `Release ${count(queue.bills, "account")} held as ${queue.code}`;
  const ways = waysFor(queue).filter(([way]) => way !== "liters");
  const open = () =>
    ask(title, [choice("What to bill", "way", ways), reason()], "Release them", act);
  return may("clerk") && ways.length > 0 && button("Release all", open);
}

export function adjustButton(bill) {
  function fields() {
    const effect = h("p.faint", { role: "status" }, `The total is ${money(bill.total)}.`);
    function oninput({ target }) {
      const after = (Math.round(100 * bill.total) + Math.round(100 * target.value)) / 100;
      const debt = after < 0 ? ", which is owed to the customer" : "";
      effect.textContent = `The total goes from ${money(bill.total)} to ${money(after)}${debt}.`;
    }
    return [
      input("Amount: negative for a credit", "amount", {
        type: "number",
        step: 0.01,
        required: true,
        oninput,
      }),
      effect,
      input("Its line on the bill (optional)", "line", {
        maxLength: 100,
        placeholder: "Such as leak credit",
      }),
      reason(),
    ];
  }
  async function act(values) {
    const run = await send("POST", `${billRoute(bill)}/adjust`, values);
    showBill(bill, `Run ${run.number}: the bill is adjusted by ${change(run.adjustments)}.`);
  }
  return (
    may("clerk") && button("Adjust", () => ask(`Adjust ${about(bill)}`, fields(), "Adjust it", act))
  );
}

export function cancelBillButton(bill) {
  const effect =
    bill.revision > 0
      ? `This reverses ${money(bill.standing_total)}, with all its revisions, credits and fees.`
      : "This ends the hold.";
  const fields = () => [
    h("p", `${effect} The period's next run bills the account anew.`),
    reason(),
  ];
  async function act(values) {
    const run = await send("POST", `${billRoute(bill)}/cancel`, values);
    showBill(bill, `Run ${run.number}: it is cancelled.`);
  }
  return (
    may("clerk") &&
    button("Cancel bill", () => ask(`Cancel ${about(bill)}`, fields(), "Cancel it", act))
  );
}

export function approveButton(draft) {
  const effect = [
    `This issues ${count(draft.issued, "new bill")} and ${count(draft.revised, "revision")}, exactly as drafted.`,
    draft.held > 0 && ` It leaves ${count(draft.held, "account")} held.`,
  ];
  async function act(values) {
    const run = await send("POST", path`api/runs/${draft.number}/approve`, values);
    go(path`periods/${run.period}`, `Run ${run.number}: draft ${draft.number} is issued.`);
  }
  const open = () =>
    ask(`Approve draft ${draft.number}`, [h("p", effect), reason(false)], "Issue the bills", act);
  return may("approver") && button("Approve", open, ".primary");
}

export function discardButton(draft) {
  async function act(values) {
    await send("POST", path`api/runs/${draft.number}/discard`, values);
    go("periods", `Draft ${draft.number} is discarded.`);
  }
  const open = () => ask(`Discard draft ${draft.number}`, reason(false), "Discard it", act);
  return may("clerk") && button("Discard", open);
}

export function cancelRunButton(run) {
  const effect =
    "The bills that it issued are reversed, those that it revised are as they were before, and its holds end.";
  async function act(values) {
    const entry = await send("POST", path`api/runs/${run.number}/cancel`, values);
    go(path`runs/${entry.number}`, `Run ${entry.number}: run ${run.number} is cancelled.`);
  }
  const open = () => ask(`Cancel run ${run.number}`, [h("p", effect), reason()], "Cancel it", act);
  return may("approver") && button("Cancel run", open);
}

export function postingsButton() {
  const fields = () => [
    h(
      "p",
      "Finance books each posting once. Give the run that your last download went up to, or 0 for all periods from the start.",
    ),
    input("After run", "after_run", { type: "number", min: 0, step: 1, required: true }),
  ];
  async function act({ after_run }) {
    const { blob, headers } = await getFile("api/postings", { after_run, format: "csv" });
    const through = headers.get("Cistern-Through-Run");
    download(blob, `postings-after-${after_run}-through-${through}.csv`);
    refresh(
      `These postings go up to run ${through}. Next time, download those after run ${through}.`,
    );
  }
  return button("Postings", () => ask("Download postings", fields(), "Download", act));
}
