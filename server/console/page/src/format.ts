// Numbers as the operator reads them.

export const NONE = "–";

const pad = (value: number) => String(value).padStart(2, "0");

// As 1:05, 1:05.3 or 1:02:05.
export function clock(seconds: number, withTenths = false) {
  const tenths = Math.floor(seconds * 10 + 1e-6);
  const whole = Math.floor(tenths / 10);
  const minutes = Math.floor(whole / 60);
  const lead = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes % 60)}`;
  return `${lead}:${pad(whole % 60)}${withTenths ? `.${tenths % 10}` : ""}`;
}

export function bytes(count: number) {
  const units = ["B", "kB", "MB", "GB", "TB"];
  const power = Math.min(Math.floor(Math.log10(Math.max(count, 1)) / 3), units.length - 1);
  const value = count / 1000 ** power;
  return `${value.toFixed(power > 0 && value < 10 ? 1 : 0)} ${units[power]}`;
}

export const percent = (share: number, digits = 0) => `${(100 * share).toFixed(digits)} %`;
export const metres = (length: number) => `${length.toFixed(2)}\u00a0m`;
export const hertz = (rate: number) => `${rate.toFixed(0)} Hz`;
export const radius = (length: number) => (length < 0.995 ? `±${(100 * length).toFixed(0)} cm` : `±${metres(length)}`);
export const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
export const dateAndTime = (iso: string) => (Number.isNaN(Date.parse(iso)) ? NONE : dates.format(new Date(iso)));
