// Shows the page that the address names. A page is an async function that returns its content.

import { accountPage } from "./account.js";
import { get, hasSession, logIn, logOut, path } from "./api.js";
import { billPage, invoicePage } from "./bill.js";
import { fill, h, problem } from "./dom.js";
import { accountsPage, findPage, sensorsPage } from "./find.js";
import { useZone, zone, zoneOf } from "./format.js";
import { loginPage } from "./login.js";
import { latestRunPage, runPage } from "./run.js";
import { datastreamPage, sensorPage } from "./sensor.js";

// By the first segment of the address, then by how many follow it.
const PAGES = new Map([
  ["runs", [latestRunPage, runPage]],
  ["bills", [latestRunPage, accountPage, billPage]],
  ["invoices", [latestRunPage, accountPage, invoicePage]],
  ["accounts", [accountsPage, accountPage]],
  ["sensors", [sensorsPage, sensorPage]],
  ["datastreams", [sensorsPage, datastreamPage]],
  ["find", [sensorsPage, findPage]],
]);

const [header, main, find] = ["header", "main", "#find"].map((part) =>
  document.querySelector(part),
);
let visits = 0;

async function content() {
  const token = location.hash.match(/^#token=(.+)/);
  if (token) {
    history.replaceState(null, "", "#/");
    await logIn(token[1]).catch(() => {});
  }
  header.hidden = !hasSession();
  if (!hasSession()) {
    return loginPage(show);
  }
  if (!zone) {
    const lastBilled = async () => zoneOf((await get("api/runs")).at(-1)?.period);
    useZone((await get("api/session")).zone ?? (await lastBilled()));
  }
  const [route, query] = location.hash.slice(2).split("?");
  const [area, ...names] = (route || "runs").split("/").map(decodeURIComponent);
  for (const tab of header.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.hash === `#/${area}` ? "page" : null;
  }
  if (area !== "find") {
    find.value = "";
  }
  const page = PAGES.get(area)?.[names.length];
  if (!page) {
    throw new Error("There is no such page.");
  }
  return h("div.stack", await page(...names, Object.fromEntries(new URLSearchParams(query))));
}

async function show() {
  const visit = ++visits;
  main.ariaBusy = "true";
  const page = await content().catch(problem);
  if (visit === visits) {
    fill(main, page).ariaBusy = "false";
    scrollTo(0, 0);
  }
}

let typing;
find.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(() => {
    const go = location.hash.startsWith("#/find/") ? "replace" : "assign";
    location[go](find.value.trim() ? path`#/find/${find.value.trim()}` : "#/sensors");
  }, 200);
};
document.querySelector("#log-out").onclick = logOut;
addEventListener("hashchange", show);
addEventListener("logout", show);
show();
