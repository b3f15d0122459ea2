import type { Period } from "../api/messages";
import { useCall } from "../api/query";
import { usePlace } from "../place";
import { Empty, Loaded, Warnings } from "../ui/states";
import { Table } from "../ui/Table";
import { number, percent } from "../words";
import { Insight, Narrow, usePeriod } from "./Insight";
import { Plot, shade } from "./Plot";
import { marked, Unfinished } from "./Unfinished";

const shown: Record<Period, number> = { PERIOD_DAY: 90, PERIOD_WEEK: 52, PERIOD_MONTH: 24 };

export function ActivityPage() {
  const { period, unit, control } = usePeriod("PERIOD_DAY");
  return (
    <Insight
      title="Activity"
      about="How many different users did something, over time."
      subject={{ label: "Event", kinds: ["KIND_EVENT"], lacking: "events" }}
      controls={control}
    >
      {(event) => <Actives event={event} period={period} unit={unit} />}
    </Insight>
  );
}

function Actives({ event, period, unit }: { event: string; period: Period; unit: string }) {
  const query = useCall("breakdown", { ...usePlace().question, by: event, period, limit: shown[period] });
  return (
    <Loaded query={query}>
      {({ groups, warnings }) =>
        groups.some(({ count }) => count !== "0") ? (
          <>
            <Warnings texts={warnings} />
            <Plot<"line">
              label={`Users with ${event} over time`}
              config={{
                type: "line",
                data: {
                  labels: groups.map(({ label, through }) => marked(label, through)),
                  datasets: [
                    {
                      label: "Users",
                      data: groups.map(({ count }) => Number(count)),
                      borderColor: shade(1),
                      backgroundColor: shade(0.04),
                      borderWidth: 2,
                      pointRadius: groups.length > 30 ? 0 : 3,
                      fill: true,
                      segment: { borderDash: ({ p1DataIndex }) => (groups[p1DataIndex]?.through ? [4, 4] : undefined) },
                    },
                  ],
                },
                options: {
                  interaction: { mode: "index", intersect: false },
                  scales: {
                    x: { grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 32 } },
                    y: { beginAtZero: true, ticks: { precision: 0, maxTicksLimit: 6 } },
                  },
                },
              }}
            />
            <Unfinished through={groups.find(({ through }) => through)?.through} />
            <details>
              <summary>Show the figures</summary>
              <Table
                head={[unit, "Users", "Share of the segment"]}
                figures={(column) => column > 0}
                rows={groups
                  .toReversed()
                  .map((g) => [
                    <Narrow key="label" {...g} label={marked(g.label, g.through)} />,
                    number(g.count),
                    percent(g.share),
                  ])}
              />
            </details>
          </>
        ) : (
          <Empty title="No activity">Nobody in this segment had {event} in this time.</Empty>
        )
      }
    </Loaded>
  );
}
