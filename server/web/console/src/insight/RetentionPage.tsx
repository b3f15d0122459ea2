import type { Cohort, Period } from "../api/messages";
import { useCall } from "../api/query";
import { usePlace } from "../place";
import { Field } from "../ui/fields";
import { NamePicker } from "../ui/NamePicker";
import { Empty, Loaded, Warnings } from "../ui/states";
import { Table } from "../ui/Table";
import { number, ratio } from "../words";
import { Grid } from "./Grid";
import { Insight, Narrow, usePeriod } from "./Insight";
import { marked, Unfinished } from "./Unfinished";

export function RetentionPage() {
  const { get, set } = usePlace();
  const { period, unit, control } = usePeriod("PERIOD_WEEK");
  return (
    <Insight
      title="Retention"
      about="Users grouped by when they first did something, and how many came back."
      subject={{ label: "First did", kinds: ["KIND_EVENT"], lacking: "events" }}
      controls={
        <>
          <Field label="Came back for">
            <NamePicker
              label="Came back for"
              kinds={["KIND_EVENT"]}
              placeholder="The same"
              value={get("returning")}
              onPick={({ name }) => set({ returning: name })}
            />
          </Field>
          {control}
        </>
      }
    >
      {(event) => <Retention event={event} period={period} unit={unit} />}
    </Insight>
  );
}

function Retention({ event, period, unit }: { event: string; period: Period; unit: string }) {
  const { get, question } = usePlace();
  const returning = get("returning") || event;
  const query = useCall("retention", { ...question, event, returning, period });
  return (
    <Loaded query={query}>
      {({ cohorts, warnings }) => (
        <>
          <Warnings texts={warnings} />
          {cohorts.some(({ size }) => size !== "0") ? (
            <Cohorts cohorts={cohorts} unit={unit} same={returning === event} />
          ) : (
            <Empty title="No new users">
              Nobody in this segment had their first {event} in this time. Try a longer period.
            </Empty>
          )}
        </>
      )}
    </Loaded>
  );
}

const isUnfinished = ({ through, size, returned }: Cohort, column: number) =>
  through !== "" && size !== "0" && column === returned.length - 1;

function Cohorts({ cohorts, unit, same }: { cohorts: Cohort[]; unit: string; same: boolean }) {
  const columns = Array.from({ length: Math.max(...cohorts.map((c) => c.returned.length)) }, (_, i) => `${unit} ${i}`);
  const cells = cohorts.flatMap((c, row) =>
    (c.size === "0" ? [] : c.returned).map((users, column) => ({
      row,
      column,
      share: ratio(users, c.size),
      about: `${number(users)} of ${number(c.size)} users${isUnfinished(c, column) ? `, up to ${c.through}` : ""}`,
      given: same && column === 0,
      unfinished: isUnfinished(c, column),
    })),
  );
  return (
    <>
      <Grid
        label="The share of each group that came back"
        rows={cohorts.map((c) => `${c.label} (${number(c.size)})`)}
        columns={columns}
        cells={cells}
      />
      <Unfinished through={cohorts.find((c) => isUnfinished(c, c.returned.length - 1))?.through} />
      <details>
        <summary>Show the figures</summary>
        <Table
          head={["First time", "Users", ...columns]}
          figures={(column) => column > 0}
          rows={cohorts.map((c) => [
            <Narrow key="label" {...c} />,
            number(c.size),
            ...c.returned.map((users, column) => marked(number(users), isUnfinished(c, column))),
          ])}
        />
      </details>
    </>
  );
}
