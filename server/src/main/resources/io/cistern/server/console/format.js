// Numbers and times for people. Times are shown in one zone: the server's, or else that of the last
// bill run, or else the browser's.

export let zone;
let clock;

export function useZone(name) {
  // Java writes offsets as "Z" and "UTC+01:00" too, which browsers do not know.
  const timeZone = name?.replace(/^Z$/, "UTC").replace(/^(UTC|GMT|UT)(?=[+-])/, "");
  // Swedish is the locale that writes times as ISO 8601 does.
  clock = new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "medium" });
  zone = clock.resolvedOptions().timeZone;
}

const formatter = (options, unit = "") => {
  const format = new Intl.NumberFormat("en", options);
  return (value) => (value == null ? "" : format.format(value) + unit);
};

export const number = formatter({ maximumSignificantDigits: 10 });
export const liters = formatter({ maximumFractionDigits: 0 }, " L");
export const money = formatter({ minimumFractionDigits: 2 });
export const change = formatter({ minimumFractionDigits: 2, signDisplay: "exceptZero" });

/** Returns "2026-06-10 14:00:00" for an ISO instant or epoch milliseconds. */
export const wallTime = (time) => clock.format(new Date(time));

export const moment = (time) => (time == null ? "" : wallTime(time).replace(/:00$/, ""));

/** Returns the epoch milliseconds at which the zone's clocks show "2026-06-10T14:00". */
export function fromWallTime(text) {
  const wanted = Date.parse(`${text}Z`);
  const offset = (time) => Date.parse(`${wallTime(time).replace(" ", "T")}Z`) - time;
  return wanted - offset(wanted - offset(wanted));
}

export const zoneOf = (periodKey) => periodKey?.split("/").slice(2).join("/");

/** Names a billing period, given as "2026-06-01/2026-07-01/Europe/Madrid". */
export function period(key) {
  const [from, to] = key.split("/", 2).map((date) => new Date(date));
  const last = new Date(to - 1);
  const wholeMonths = from.getUTCDate() === 1 && to.getUTCDate() === 1;
  const style = wholeMonths ? { month: "long", year: "numeric" } : { dateStyle: "medium" };
  return new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...style }).formatRange(from, last);
}
