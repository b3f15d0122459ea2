import { useCall } from "../api/query";
import { usePlace } from "../place";
import { Remove } from "../ui/fields";
import { AsOf, Heading } from "../ui/Heading";
import { NamePicker } from "../ui/NamePicker";
import { Empty, Loaded, Warnings } from "../ui/states";
import { Table } from "../ui/Table";
import { having, number, quantity, ratio } from "../words";
import { Grid } from "./Grid";

export function OverlapPage() {
  const { get, set, question } = usePlace();
  const others = get("with").split("\n").filter(Boolean); // No name has a line break.
  const setOthers = (to: string[]) => set({ with: [...new Set(to)].join("\n") });
  const own = get("q").trim() ? [question.expression] : [];
  const expressions = [...own, ...others];
  const query = useCall("overlap", expressions.length > 1 ? { expressions, as_of: question.as_of } : undefined);
  const labels = [...own.map(() => "Your segment"), ...others];

  return (
    <>
      <Heading title="Overlap" about="How many users your audiences have in common.">
        <AsOf />
      </Heading>
      <section class="card stack">
        <div class="row">
          {own.length > 0 && (
            <span class="chip" title={question.expression}>
              Your segment
            </span>
          )}
          {others.map((expression, i) => (
            <span key={expression} class="chip">
              {expression}
              <Remove label={`Remove ${expression}`} onClick={() => setOthers(others.toSpliced(i, 1))} />
            </span>
          ))}
          <NamePicker
            label="Add an audience"
            placeholder="Add an audience…"
            kinds={["KIND_SAVED_SEGMENT", "KIND_TAG", "KIND_EVENT"]}
            value=""
            onPick={(info) => setOthers([...others, having(info)])}
          />
        </div>
        {expressions.length < 2 && (
          <Empty title="Choose two or more audiences">Saved segments, tags and events can all be compared.</Empty>
        )}
        {/* An earlier answer would have other rows than the labels. */}
        <Loaded query={query.loading ? { ...query, data: undefined } : query}>
          {({ rows, union, warnings }) => (
            <>
              <Warnings texts={warnings} />
              <p class="muted">
                Together they reach {quantity(union, "user")}. Each cell is the share of its row that is also in its
                column.
              </p>
              <Grid
                label="The share of each audience that is in each other"
                rows={labels}
                columns={labels}
                cells={rows.flatMap(({ count, shared }, row) =>
                  shared.map((users, column) => ({
                    row,
                    column,
                    share: ratio(users, count),
                    about: quantity(users, "user"),
                    given: row === column,
                  })),
                )}
              />
              <Table
                head={["Audience", "Users", "In no other", ...labels.map((label) => `In ${label}`)]}
                figures={(column) => column > 0}
                rows={rows.map(({ count, exclusive, shared }, i) => [
                  labels[i],
                  ...[count, exclusive, ...shared].map(number),
                ])}
              />
            </>
          )}
        </Loaded>
      </section>
    </>
  );
}
