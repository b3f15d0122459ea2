import type { Breakdown } from "../api/messages";
import { useCall } from "../api/query";
import { usePlace } from "../place";
import { Check } from "../ui/fields";
import { Empty, Loaded, Warnings } from "../ui/states";
import { Table } from "../ui/Table";
import { number, percent, ratio } from "../words";
import { Insight, Narrow } from "./Insight";
import { Plot, shade, shortened } from "./Plot";
import { marked, Unfinished } from "./Unfinished";

export function BreakdownPage() {
  return (
    <Insight
      title="Breakdown"
      about="What a segment is made of, and how it differs from everyone."
      subject={{
        label: "Split by",
        kinds: ["KIND_TEXT", "KIND_NUMBER", "KIND_DATE", "KIND_TAG"],
        lacking: "attributes or tags",
      }}
    >
      {(name) => <Split name={name} />}
    </Insight>
  );
}

function Split({ name }: { name: string }) {
  const { get, set, question } = usePlace();
  const family = /^[^*?]*:/.exec(name)?.[0];
  const together = !!family && get("family") === family;
  const query = useCall("breakdown", { ...question, by: together ? `${family}*` : name, limit: 20 });
  return (
    <>
      {family && (together || query.data?.kind === "KIND_TAG") && (
        <Check
          label={`Show all tags that start with ${family}`}
          value={together}
          onChange={(on) => set({ family: on ? family : "" })}
        />
      )}
      <Loaded query={query}>
        {(data) =>
          data.groups.length ? (
            <Groups {...data} />
          ) : (
            <Empty title="Nothing to split">Nobody in this segment has {data.by}.</Empty>
          )
        }
      </Loaded>
    </>
  );
}

function Groups({ by, kind, groups, count, missing, other, summary, warnings }: Breakdown) {
  const ranked = kind === "KIND_TEXT" || kind === "KIND_TAG";
  const median = summary?.percentiles.find((p) => p.percent === 50)?.value;
  const figures = Object.entries({ Users: count, Average: summary?.mean, Median: median, Total: summary?.sum });
  const rest = Object.entries({ "Other values": other, "No value": missing }).filter(([, users]) => users !== "0");
  return (
    <>
      <Warnings texts={warnings} />
      <dl class="figures">
        {figures.map(
          ([label, value]) =>
            value && (
              <div key={label}>
                <dt>{label}</dt>
                <dd>{number(value)}</dd>
              </div>
            ),
        )}
      </dl>
      <Plot<"bar">
        label={`Users by ${by}`}
        height={ranked ? 50 + 32 * groups.length : undefined}
        config={{
          type: "bar",
          data: {
            labels: groups.map(({ label, through }) => marked(shortened(label), through)),
            datasets: [
              {
                label: "Users",
                data: groups.map((g) => Number(g.count)),
                backgroundColor: shade(0.85),
                borderRadius: 4,
                maxBarThickness: 64,
              },
            ],
          },
          options: {
            indexAxis: ranked ? "y" : "x",
            scales: {
              [ranked ? "y" : "x"]: { grid: { display: false } },
              [ranked ? "x" : "y"]: { ticks: { precision: 0, maxTicksLimit: 6 } },
            },
          },
        }}
      />
      <Table
        head={[by, "Users", "Share", ...(ranked ? ["Against everyone"] : [])]}
        figures={(column) => column > 0}
        rows={[
          ...groups.map((g) => [
            <Narrow key="label" {...g} label={marked(g.label, g.through)} />,
            number(g.count),
            percent(g.share),
            ...(ranked ? [`${g.lift.toFixed(2)}×`] : []),
          ]),
          ...rest.map(([label, users]) => [
            label,
            number(users),
            percent(ratio(users, count)),
            ...(ranked ? [""] : []),
          ]),
        ]}
      />
      <Unfinished through={groups.find(({ through }) => through)?.through} />
    </>
  );
}
