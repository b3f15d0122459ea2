import { quoteText, unquoteText } from "../words";
import type { Operand } from "./tests";

/** Turns a value between its spelling in an expression and what its box shows. Either may not fit. */
interface Spelling {
  read: (spelled: string) => string | undefined;
  write: (shown: string) => string | undefined;
}

/** A value that is shown as it is spelled, but for a unit. */
function plain(shape: RegExp, unit = "", readUnit = unit): Spelling {
  const whole = new RegExp(`^(${shape.source})${readUnit}$`);
  return {
    read: (spelled) => whole.exec(spelled)?.[1],
    write: (shown) => (whole.test(shown + unit) ? shown + unit : undefined),
  };
}

const decimal = /-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?/;

const text: Spelling = {
  read: (spelled) => (spelled.startsWith("'") ? unquoteText(spelled) : undefined),
  write: (shown) => (shown ? quoteText(shown) : undefined),
};

export const spellings: Record<Operand, Spelling> = {
  text,
  list: text,
  contains: {
    read: (spelled) => /^%((?:[^%_\\]|\\[%_\\])+)%$/.exec(unquoteText(spelled))?.[1]?.replace(/\\(.)/g, "$1"),
    write: (shown) => (shown ? quoteText(`%${shown.replace(/[%_\\]/g, "\\$&")}%`) : undefined),
  },
  number: plain(decimal),
  latitude: plain(decimal),
  longitude: plain(decimal),
  km: plain(decimal, " km"),
  date: plain(/\d{4}-\d\d-\d\d/),
  days: plain(/\d+/, " DAYS", " DAYS?"),
};

/** The window of a total, which is empty for all time. */
export const lastDays: Spelling = {
  read: (spelled) => (spelled ? spellings.days.read(spelled.replace(/^IN LAST /, "")) : ""),
  write: (shown) => (shown ? spellings.days.write(shown)?.replace(/^/, " IN LAST ") : ""),
};
