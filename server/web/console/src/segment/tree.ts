// The builder's tree. The server's parser makes it from text, and print makes text from it.
import { call } from "../api/client";
import type { Clause, ConditionRow, Kind, NameInfo } from "../api/messages";
import { quoteName } from "../words";
import { lastDays, spellings } from "./operands";
import { type Operand, type Test, tests } from "./tests";

export type Node = Group | Row | Written;

export interface Group {
  type: "group";
  key: number;
  negated: boolean;
  operator: string;
  threshold: string;
  nodes: Node[];
}

/** A row without a test has yet to be given a name. */
export interface Row {
  type: "row";
  key: number;
  name: string;
  kind?: Kind;
  test?: Test;
  values: string[];
  window: string;
}

/** A condition that has no form, and is kept as it is written. */
export interface Written {
  type: "written";
  key: number;
  text: string;
}

// Past these, a form is of no use, and would make the page slow.
const mostRows = 100;
const mostValues = 30;

let keys = 0;

export const newRow = (): Row => ({ type: "row", key: keys++, name: "", values: [], window: "" });

const written = (text: string): Written => ({ type: "written", key: keys++, text });

export function newGroup(operator: string, nodes: Node[]): Group {
  return { type: "group", key: keys++, negated: false, operator, threshold: "2", nodes };
}

export const hasThreshold = (group: Group) => group.operator === "atleast" || group.operator === "exactly";

export const operandAt = (test: Test, i: number) => (test.operands[i] ?? "list") as Operand;

/** Gives a row a test, and keeps the values that still apply. */
export function withTest(row: Row, test: Test): Row {
  const spelling = (of?: Test) => of?.operands[0] && spellings[of.operands[0]];
  const kept = spelling(row.test) === spelling(test) ? row.values : [];
  const values = test.operands.map((operand, i) => kept[i] ?? (operand === "days" ? "30" : ""));
  return { ...row, test, values: test.operands[0] === "list" && kept.length ? kept : values };
}

export function withName(row: Row, { name, kind }: NameInfo): Row {
  return kind === row.kind
    ? { ...row, name }
    : withTest({ ...newRow(), key: row.key, name, kind }, tests[kind][0] as Test);
}

export async function parse(expression: string, signal: AbortSignal): Promise<Group> {
  if (!expression.trim()) return newGroup("AND", []);
  const { root, expression: canonical } = await call("parse", { expression }, signal);
  const namesIn = (c: Clause): string[] => c.group?.clauses.flatMap(namesIn) ?? [c.condition?.name ?? ""];
  const names = namesIn(root);
  if (names.length > mostRows) return newGroup("AND", [written(`(${canonical})`)]);
  const found = await call("find-names", { names, limit: 2 * mostRows }, signal);
  const known = found.names.map(({ info }) => info);
  const convert = ({ negated, group, condition }: Clause): Node =>
    group
      ? { ...newGroup(group.operator, group.clauses.map(convert)), negated, threshold: String(group.threshold || 2) }
      : rowOf(condition as ConditionRow, negated, known);
  const top = convert(root);
  return top.type === "group" ? top : newGroup("AND", [top]);
}

function rowOf(row: ConditionRow, negated: boolean, known: NameInfo[]): Node {
  const names = known.filter(({ kind }) => (kind === "KIND_SAVED_SEGMENT") === (row.function === "@"));
  const { kind } =
    names.find(({ name }) => name === row.name) ??
    names.find(({ name }) => name.toLowerCase() === row.name.toLowerCase()) ??
    {};
  const test = (kind ? tests[kind] : []).find(
    (t) => t.operator === row.operator && (t.function ?? "") === row.function && !!t.negated === negated,
  );
  const values = row.values.map((value, i) => test && spellings[operandAt(test, i)].read(value));
  const window = lastDays.read(row.window);
  if (test && window !== undefined && values.length <= mostValues && values.every((value) => value !== undefined)) {
    return { ...newRow(), name: row.name, kind, test, values, window };
  }
  return written(`${negated ? "NOT " : ""}${row.text}`);
}

/** Returns a node's expression, without the rows that are unfinished. */
export function print(node: Node, nested = false): string {
  if (node.type !== "group") return node.type === "row" ? printRow(node) : node.text;
  const terms = node.nodes.map((inner) => print(inner, true)).filter(Boolean);
  if (terms.length === 0) return "";
  const not = node.negated ? "NOT " : "";
  if (hasThreshold(node)) return `${not}${node.operator}(${node.threshold}, ${terms.join(", ")})`;
  const chain = terms.join(` ${node.operator} `);
  return not || (nested && terms.length > 1) ? `${not}(${chain})` : chain;
}

function printRow(row: Row): string {
  const { test } = row;
  if (!test) return "";
  const values = row.values.map((value, i) => spellings[operandAt(test, i)].write(value));
  const window = test.windowed ? lastDays.write(row.window) : "";
  if (values.includes(undefined) || window === undefined) return "";

  const name = quoteName(row.name);
  if (test.function === "near") return `near(${name}, ${values.join(", ")})`;
  const subject = test.function === "@" ? `@${name}` : test.function ? `${test.function}(${name}${window})` : name;
  const operands = test.operands[0] === "list" ? `(${values.join(", ")})` : values.join(" AND ");
  return [test.negated && "NOT", subject, test.operator, operands].filter(Boolean).join(" ");
}

/** Reports whether a row was begun but is not part of the expression. */
export const isUnfinished = (node: Node): boolean =>
  node.type === "group" ? node.nodes.some(isUnfinished) : node.type === "row" && !!node.test && !print(node);
