// Calls to the server.

import { beginSession, endSession, sessionKey } from "./session.js";

const EXPIRED =
  "Your login has ended: it lasts 12 hours, or until the server restarts or your user is removed. " +
  "Log in to go on where you were.";

/** How many milliseconds a call may take before the store's health is asked for. */
const PATIENCE = 2000;

/** A browser opens six connections to a server, and one must stay free to ask for that. */
const MOST_AT_ONCE = 5;

/** A template tag for paths, in which each value is one segment whatever it holds. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export function address(route, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  return given.length ? `${route}?${new URLSearchParams(given)}` : route;
}

const unreachable = () => {
  throw new Error("Cannot reach the server. Is cistern serve still running?");
};

let [underWay, watch] = [0, undefined];
const queued = [];

const announce = (isStalled) => dispatchEvent(new CustomEvent("stalled", { detail: isStalled }));

/** HBase's client tries for minutes, so while calls wait for it the page says why. */
function watchHealth() {
  const mine = (watch = setTimeout(async () => {
    const { status } = await fetch("health").catch(() => ({}));
    if (watch === mine) {
      announce(status === 503);
      watchHealth();
    }
  }, PATIENCE));
}

/** Fetches when one of the connections for calls is free. */
async function fetchInTurn(url, options) {
  if (++underWay === 1) {
    watchHealth();
  } else if (underWay > MOST_AT_ONCE) {
    await new Promise((start) => queued.push(start));
  }
  try {
    return await fetch(url, options);
  } finally {
    queued.shift()?.();
    if (--underWay === 0) {
      clearTimeout(watch);
      watch = undefined;
      announce(false);
    }
  }
}

async function call(method, url, { body, secret = sessionKey() } = {}) {
  const headers = { Authorization: `Bearer ${secret}` };
  const response = await fetchInTurn(url, { method, headers, body }).catch(unreachable);
  if (response.status === 401 && secret === sessionKey() && secret !== null) {
    endSession(EXPIRED);
  }
  if (!response.ok) {
    const failure = await response.json().catch(() => ({ message: response.statusText }));
    throw Object.assign(new Error(failure.message), { status: response.status });
  }
  return response;
}

export const get = async (route, parameters) =>
  (await call("GET", address(route, parameters))).json();

/** Returns a whole answer as a blob, with its headers. */
export async function getFile(route, parameters) {
  const response = await call("GET", address(route, parameters));
  const blob = await response.blob().catch(() => {
    throw new Error("The answer broke off, so nothing is saved. The server's log says why.");
  });
  return { blob, headers: response.headers };
}

export const getBlob = async (route, parameters) => (await getFile(route, parameters)).blob;

export const send = async (method, route, value) =>
  (await call(method, route, { body: JSON.stringify(value) })).json();

export async function sendFile(route, parameters, file) {
  // A browser will not read a file that was edited since, and fetch fails as if the server were down.
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => {
      throw new Error(`${file.name} has changed or moved since you chose it. Choose it again.`);
    });
  return (await call("POST", address(route, parameters), { body: file })).json();
}

/** Returns a page's items, and a function for the next page if there is one. */
export async function getPage(route, parameters) {
  const response = await call("GET", address(route, parameters));
  const link = response.headers.get("Link")?.match(/^<\/(.*)>/);
  return { items: await response.json(), next: link && (() => getPage(link[1])) };
}

export async function logIn(token) {
  // A header cannot carry other characters, and no token has any.
  const response = await call("POST", "api/session", { secret: token.replace(/[^ -~]/g, "?") });
  beginSession((await response.json()).key);
}

/** The pages are cleared first, since the server may be slow to answer. */
export function logOut() {
  const secret = sessionKey();
  endSession("You have logged out.");
  call("DELETE", "api/session", { secret }).catch(() => {});
}
