// Calls to the server. The session key travels in a header, never in a cookie, so no other site
// can make the browser send it.

const KEY = "cistern.session";

export const hasSession = () => localStorage.getItem(KEY) !== null;

/** A template tag for paths, in which each value is one segment whatever it holds. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

function address(route, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  return given.length ? `${route}?${new URLSearchParams(given)}` : route;
}

async function call(method, url, { body, secret = localStorage.getItem(KEY) } = {}) {
  const headers = { Authorization: `Bearer ${secret}` };
  const response = await fetch(url, { method, headers, body }).catch(() => {
    throw new Error("Cannot reach the server. Is cistern serve still running?");
  });
  if (response.status === 401 && secret === localStorage.getItem(KEY)) {
    endSession();
  }
  if (!response.ok) {
    const failure = await response.json().catch(() => ({ message: response.statusText }));
    throw Object.assign(new Error(failure.message), { status: response.status });
  }
  return response;
}

function endSession() {
  localStorage.removeItem(KEY);
  dispatchEvent(new Event("logout"));
}

export const get = async (route, parameters) =>
  (await call("GET", address(route, parameters))).json();

export const getBlob = async (route, parameters) =>
  (await call("GET", address(route, parameters))).blob();

export const send = async (method, route, value) =>
  (await call(method, route, { body: JSON.stringify(value) })).json();

/** Returns a page's items, and a function for the next page if there is one. */
export async function getPage(route, parameters) {
  const response = await call("GET", address(route, parameters));
  const link = response.headers.get("Link")?.match(/^<\/(.*)>/);
  return { items: await response.json(), next: link && (() => getPage(link[1])) };
}

export async function logIn(token) {
  const response = await call("POST", "api/session", { secret: token });
  localStorage.setItem(KEY, (await response.json()).key);
}

export const logOut = () => call("DELETE", "api/session").finally(endSession);
