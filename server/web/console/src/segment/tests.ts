import type { Kind } from "../api/messages";

/** What a value is asked for as. A list takes any number of texts. */
export type Operand = "text" | "list" | "contains" | "number" | "date" | "days" | "latitude" | "longitude" | "km";

/** Something that the builder can ask of a name, in the parts that Parse cuts a condition into. */
export interface Test {
  label: string;
  operator: string;
  operands: Operand[];
  function?: string;
  negated?: boolean;
  /** The word after the value. */
  unit?: string;
  /** Whether it may be kept to the last so many days. */
  windowed?: boolean;
}

const test = (label: string, operator: string, ...operands: Operand[]): Test => ({ label, operator, operands });

const total = (name: string, label: string, operator: string, unit = ""): Test => ({
  ...test(label, operator, "number"),
  function: name,
  unit,
  windowed: name !== "current_streak",
});

const presence = [test("has any value", "IS NOT NULL"), test("is empty", "IS NULL")];

const days = [
  test("is in the last", "IN LAST", "days"),
  test("is in the next", "IN NEXT", "days"),
  test("is on", "ON", "date"),
  test("is on or after", "SINCE", "date"),
  test("is before", "BEFORE", "date"),
  test("is between", "BETWEEN", "date", "date"),
];

/** The first of each kind is what a new row starts with. */
export const tests: Record<Kind, Test[]> = {
  KIND_TAG: [test("has this tag", ""), { ...test("does not have this tag", ""), negated: true }],
  KIND_SAVED_SEGMENT: [
    { ...test("is in this segment", ""), function: "@" },
    { ...test("is not in this segment", ""), function: "@", negated: true },
  ],
  KIND_TEXT: [
    test("is", "=", "text"),
    test("is not", "!=", "text"),
    test("is one of", "IN", "list"),
    test("is none of", "NOT IN", "list"),
    test("contains", "LIKE", "contains"),
    test("does not contain", "NOT LIKE", "contains"),
    ...presence,
  ],
  KIND_NUMBER: [
    test("is at least", ">=", "number"),
    test("is at most", "<=", "number"),
    test("is over", ">", "number"),
    test("is under", "<", "number"),
    test("is", "=", "number"),
    test("is not", "!=", "number"),
    test("is between", "BETWEEN", "number", "number"),
    ...presence,
  ],
  KIND_DATE: [...days, { ...test("comes round in the next", "IN NEXT", "days"), function: "anniversary" }, ...presence],
  KIND_LOCATION: [{ ...test("is near", "", "latitude", "longitude", "km"), function: "near" }, ...presence],
  KIND_EVENT: [
    test("in the last", "IN LAST", "days"),
    { ...test("not in the last", "IN LAST", "days"), negated: true },
    test("ever", ""),
    { ...test("never", ""), negated: true },
    test("on", "ON", "date"),
    test("on or after", "SINCE", "date"),
    test("before", "BEFORE", "date"),
    test("between", "BETWEEN", "date", "date"),
    total("count", "at least", ">=", "times"),
    total("count", "at most", "<=", "times"),
    total("count", "exactly", "=", "times"),
    total("sum", "worth at least", ">="),
    total("sum", "worth at most", "<="),
    total("days", "on at least", ">=", "days"),
    total("current_streak", "every day for at least", ">=", "days"),
  ],
};
