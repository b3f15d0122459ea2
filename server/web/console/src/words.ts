import type { Kind, Long, NameInfo } from "./api/messages";

export const kindNames: Record<Kind, string> = {
  KIND_TAG: "Tag",
  KIND_TEXT: "Text",
  KIND_NUMBER: "Number",
  KIND_DATE: "Date",
  KIND_LOCATION: "Location",
  KIND_EVENT: "Event",
  KIND_SAVED_SEGMENT: "Segment",
};

export const attributeKinds: Kind[] = ["KIND_TEXT", "KIND_NUMBER", "KIND_DATE", "KIND_LOCATION"];

// The language writes decimals with a point, so figures do too.
const hundredths = new Intl.NumberFormat("en", {
  maximumFractionDigits: 2,
  maximumSignificantDigits: 2,
  roundingPriority: "morePrecision",
});
const tenths = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export const number = (n: Long | number) => hundredths.format(Number(n));

export const quantity = (n: Long | number, noun: string) => `${number(n)} ${noun}${Number(n) === 1 ? "" : "s"}`;

export const ratio = (part: Long | number, all: Long | number) => (Number(all) ? Number(part) / Number(all) : 0);

/** Never rounds some to none, or most to all. */
export function percent(share: number) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return `${tenths.format(share * 100)}%`;
}

export function bytes(size: Long) {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, Number(size))) / 10));
  return `${tenths.format(Number(size) / 1024 ** power)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

export const sentence = (text: string) =>
  /^[a-z]+[ :]/.test(text) ? text.charAt(0).toUpperCase() + text.slice(1) : text;

const quote = (text: string, mark: string) => mark + text.replaceAll(mark, mark + mark) + mark;

export const quoteText = (text: string) => quote(text, "'");

export const unquoteText = (spelled: string) =>
  spelled.startsWith("'") ? spelled.slice(1, -1).replaceAll("''", "'") : spelled;

/** Backticks are never wrong, so only the plainest names go without. */
export const quoteName = (name: string) =>
  /^(?!(and|or|xor|not)$)[\p{L}_][\p{L}\d_:.-]*$/iu.test(name) ? name : quote(name, "`");

/** Returns the expression for everyone who has a name. */
export function having({ name, kind }: Pick<NameInfo, "name" | "kind">) {
  if (kind === "KIND_SAVED_SEGMENT") return `@${quoteName(name)}`;
  return attributeKinds.includes(kind) ? `${quoteName(name)} IS NOT NULL` : quoteName(name);
}

/** A comment runs to the end of its line, so a parenthesis after one needs a new line. */
export function narrowed(expression: string, condition: string) {
  if (!expression.trim()) return condition;
  return `(${expression}${expression.includes("#") ? "\n" : ""}) AND ${condition}`;
}
