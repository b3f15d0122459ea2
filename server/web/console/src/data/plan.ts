// What the user has chosen to do with a file, and the options of an import that say so.
import { listed, type Options } from "../api/files";

export interface Plan {
  mode: "attributes" | "tag" | "pairs" | "events";
  id: string;
  /** The name of the tag or the event. */
  name: string;
  tagColumn: string;
  time: string;
  amount: string;
  location: { name: string; latitude: string; longitude: string };
  keep: string;
  existing: "" | "append" | "replace";
  skipBad: boolean;
  dateOrder: string;
  decimal: string;
  /** The types that overrule what the cells suggest, by column. */
  types: Map<string, string>;
}

/** Guesses from the columns' names, for the user to correct. */
export function firstPlan(file: File, columns: string[]): Plan {
  const like = (shape: RegExp) => columns.find((column) => shape.test(column)) ?? "";
  return {
    mode: columns.length > 1 ? "attributes" : "tag",
    id:
      like(/^(user|customer|member|contact)[ _-]?(id)?$/i) || like(/^id$/i) || like(/^e-?mail/i) || (columns[0] ?? ""),
    name: file.name.replace(/\..*/, ""),
    tagColumn: like(/tag/i),
    time: like(/date|time|_at$/i),
    amount: like(/amount|total|revenue/i),
    location: { name: "location", latitude: like(/^lat(itude)?$/i), longitude: like(/^(lon|lng|longitude)$/i) },
    keep: "",
    existing: "",
    skipBad: false,
    dateOrder: "",
    decimal: "",
    types: new Map(),
  };
}

export function isComplete({ mode, name, tagColumn, time, location }: Plan) {
  const located = !location.latitude === !location.longitude;
  return !!{ attributes: located, tag: name.trim(), pairs: tagColumn, events: name.trim() && time }[mode];
}

export function optionsOf(plan: Plan, isList: boolean): Options {
  const { name, latitude, longitude } = plan.location;
  const reading: Options = [
    ["date_order", plan.dateOrder],
    ["decimal", plan.decimal],
  ];
  const own: Record<Plan["mode"], Options> = {
    attributes: [
      ["location", latitude && `${name}=${latitude},${longitude}`],
      ["keep", plan.keep],
      ...[...plan.types].map(([column, type]): [string, string] => ["type", `${column}=${type}`]),
      ...reading,
    ],
    tag: [["tag", plan.name.trim()]],
    pairs: [["tag_column", plan.tagColumn]],
    events: [["event", plan.name.trim()], ["time", listed(plan.time)], ["amount", plan.amount], ...reading],
  };
  return [
    ["id", isList ? "" : plan.id],
    ...own[plan.mode],
    [plan.existing, plan.existing && "true"],
    ["skip_bad", plan.skipBad ? "true" : ""],
  ];
}
