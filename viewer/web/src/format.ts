// Numbers and messages as people read them.

export type Scalar = number | string | boolean | null;

export function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

export function count(value: number): string {
  return value.toLocaleString("en");
}

export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function ms(value: number | null | undefined): string {
  return typeof value === "number" ? value.toFixed(value >= 100 ? 0 : value >= 0.1 ? 2 : 3) : "–";
}

export function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${(bytes / 1024 ** power).toFixed(power ? 1 : 0)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

export function percent(value: number): string {
  return `${Math.round(value) || 0}%`;
}

export function scalars(values: Scalar | Scalar[] | undefined): string {
  const one = (value: Scalar | undefined): string =>
    typeof value === "number" && !Number.isInteger(value) ? String(Number(value.toPrecision(4))) : String(value ?? "?");
  return Array.isArray(values) ? values.map(one).join(", ") : one(values);
}

export function sentence(text: string): string {
  return text.replace(/^(?!gl[A-Zs])./, (first) => first.toUpperCase()) + (/[.!?]$/.test(text) ? "" : ".");
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** A command line without the program's folder. */
export function shortCommand(command: string): string {
  return command.replace(/^\S*\//, "");
}
