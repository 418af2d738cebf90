// Shows the page that the address names. A page is an async function that returns its content.

import { accountPage } from "./account.js";
import { get, logIn, logOut, path } from "./api.js";
import { billPage, invoicePage } from "./bill.js";
import { button, fill, h, heading, problem } from "./dom.js";
import { accountsPage, findPage, sensorsPage } from "./find.js";
import { useZone, zone } from "./format.js";
import { importsPage } from "./imports.js";
import { loginPage } from "./login.js";
import { latestPeriodPage, periodPage } from "./period.js";
import { runPage } from "./run.js";
import { datastreamPage, sensorPage } from "./sensor.js";
import { describeSession, endSession, session, sessionKey } from "./session.js";

// By the first segment of the address: its tab, then its pages by how many segments follow.
const AREAS = new Map([
  ["periods", ["periods", latestPeriodPage, periodPage]],
  ["runs", ["periods", latestPeriodPage, runPage]],
  ["bills", ["periods", latestPeriodPage, accountPage, billPage]],
  ["invoices", ["periods", latestPeriodPage, accountPage, invoicePage]],
  ["imports", ["imports", importsPage]],
  ["accounts", ["accounts", accountsPage, accountPage]],
  ["sensors", ["sensors", sensorsPage, sensorPage]],
  ["datastreams", ["sensors", sensorsPage, datastreamPage]],
  ["find", ["", sensorsPage, findPage]],
]);

const [header, main, footer, find, stalled] = ["header", "main", "footer", "#find", "#stalled"].map(
  (part) => document.querySelector(part),
);
let visits = 0;

async function content() {
  const token = location.hash.match(/^#token=(.+)/);
  if (token) {
    history.replaceState(null, "", "#/");
    await logIn(token[1]).catch(
      (error) =>
        sessionKey() ??
        endSession(error.status === 401 ? "This link's token is no longer valid." : error.message),
    );
  }
  header.hidden = footer.hidden = !sessionKey();
  if (!sessionKey()) {
    find.value = "";
    return loginPage(show);
  }
  // Asked for every page, because the first run, or one in another zone, changes the zone.
  describeSession(await get("api/session"));
  useZone(session.zone ?? session.billing_zone);
  const who = session.name ? `as ${session.name}, ${session.role}` : "with the full token";
  fill(footer, `Logged in ${who}. Times are in ${zone}.`);

  const [route, query] = location.hash.slice(2).split("?");
  const [area, ...names] = (route || "periods").split("/").map(decodeURIComponent);
  const [tab, ...pages] = AREAS.get(area) ?? [];
  for (const each of header.querySelectorAll("nav a")) {
    each.ariaCurrent = each.hash === `#/${tab}` ? "page" : null;
  }
  if (area !== "find") {
    find.value = "";
  }
  const page = pages[names.length];
  if (!page) {
    throw new Error("There is no such page.");
  }
  return h("div.stack", await page(...names, Object.fromEntries(new URLSearchParams(query))));
}

const failurePage = (error) =>
  h(
    "div.stack",
    heading(
      "Cannot show this page",
      "",
      button("Try again", () => show()),
    ),
    problem(error),
  );

/** Shows the page anew, below a line that says what has just been done, if anything has. */
async function show(outcome) {
  const visit = ++visits;
  main.ariaBusy = "true";
  const page = await content().catch(failurePage);
  if (visit !== visits) {
    return;
  }
  const focused = document.activeElement.id;
  const notice = outcome && h("p.notice.done", { role: "status", tabIndex: -1 }, outcome);
  fill(main, notice, page).ariaBusy = "false";
  scrollTo(0, 0);
  // A keyboard goes on from the field that led here, or else from the top of the new page.
  const field = main.querySelector("[autofocus]") ?? document.getElementById(focused);
  const next = notice || field || main.querySelector("h1");
  next?.focus({ preventScroll: true });
}

function search() {
  const go = location.hash.startsWith("#/find/") ? "replace" : "assign";
  location[go](find.value.trim() ? path`#/find/${find.value.trim()}` : "#/sensors");
}

let typing;
find.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(search, 200);
};
document.querySelector("#log-out").onclick = logOut;
addEventListener("hashchange", () => show());
addEventListener("refresh", (event) => show(event.detail));
addEventListener("session", () => {
  // What one person had open is gone at once, however long the next page takes.
  fill(main);
  show();
});
addEventListener("stalled", ({ detail: isStalled }) => {
  stalled.hidden = !isStalled;
  // The page that was left must not stand in for the one that waits.
  if (isStalled && main.ariaBusy === "true") {
    fill(main);
  }
});
// A tab that was left open finds out that its login has ended when it is looked at again.
addEventListener("focus", () => sessionKey() && get("api/session").catch(() => {}));
show();
