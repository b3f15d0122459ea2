// The parts of proto/throng/v1 that the console uses, as JSON spells them.

/** A 64-bit integer. */
export type Long = string;

export type Kind =
  "KIND_TAG" | "KIND_TEXT" | "KIND_NUMBER" | "KIND_DATE" | "KIND_LOCATION" | "KIND_EVENT" | "KIND_SAVED_SEGMENT";

export type Period = "PERIOD_DAY" | "PERIOD_WEEK" | "PERIOD_MONTH";

export interface NameInfo {
  name: string;
  kind: Kind;
  users: Long;
  layout: string;
  forms: string;
  bytes: Long;
  first_day: string;
  last_day: string;
  expression: string;
}

export interface FoundName {
  info: NameInfo;
  segments: string[];
  feeds: string[];
}

export interface ExpressionError {
  message: string;
  line: number;
  column: number;
}

export interface CountResult {
  count?: Long;
  error?: ExpressionError;
  warnings: string[];
}

export interface ConditionRow {
  text: string;
  function: string;
  name: string;
  window: string;
  operator: string;
  values: string[];
}

export interface Clause {
  negated: boolean;
  group?: { operator: string; threshold: number; clauses: Clause[] };
  condition?: ConditionRow;
}

export interface Group {
  label: string;
  condition: string;
  count: Long;
  share: number;
  lift: number;
  latitude: number;
  longitude: number;
  /** The day the data ends on, if that is within this period. */
  through: string;
}

export interface Breakdown {
  by: string;
  kind: Kind;
  count: Long;
  groups: Group[];
  missing: Long;
  other: Long;
  width: string;
  summary?: { sum: string; mean: string; percentiles: { percent: number; value: string }[] };
  warnings: string[];
}

export interface Cohort {
  label: string;
  condition: string;
  size: Long;
  returned: Long[];
  /** The day the data ends on, if that is within the last period of returned. */
  through: string;
}

export interface Profile {
  tags: string[];
  attributes: { name: string; value: string }[];
  events: { name: string; times: Long; days: Long; amount: string; first_day: string; last_day: string }[];
  segments: string[];
  warnings: string[];
}

export interface Question {
  expression: string;
  as_of: string;
}

/** Each call's request and reply, by its path. */
export interface Calls {
  "batch-count": [{ expressions: string[]; as_of: string }, { results: CountResult[] }];
  "list-ids": [Question & { page_size: number }, { ids: string[] }];
  "find-names": [
    { text?: string; kinds?: Kind[]; names?: string[]; offset?: number; limit?: number; with_uses?: boolean },
    { names: FoundName[]; matches: Long; known_users: Long },
  ];
  write: [{ changes: ({ save: { name: string; expression: string } } | { drop: { name: string } })[] }, unknown];
  parse: [{ expression: string }, { expression: string; root: Clause }];
  complete: [
    { text: string },
    { start: number; candidates: { text: string; kind: Kind | "KIND_UNSPECIFIED"; is_value: boolean; users: Long }[] },
  ];
  waterfall: [Question, { steps: { operator: string; clause: string; count: Long; running: Long }[] }];
  why: [
    Question & { id: string },
    { reasons: { depth: number; condition: string; holds: boolean; evidence: string }[] },
  ];
  "get-user": [{ id: string; as_of: string }, Profile];
  breakdown: [Question & { by: string; limit: number; period?: Period }, Breakdown];
  overlap: [
    { expressions: string[]; as_of: string },
    { rows: { count: Long; exclusive: Long; shared: Long[] }[]; union: Long; warnings: string[] },
  ];
  retention: [
    Question & { event: string; returning: string; period: Period },
    { cohorts: Cohort[]; warnings: string[] },
  ];
}
