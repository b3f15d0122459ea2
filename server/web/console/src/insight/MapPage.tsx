import type { Scale } from "chart.js";
import type { Breakdown, Group } from "../api/messages";
import { useCall } from "../api/query";
import { usePlace } from "../place";
import { Empty, Loaded, Warnings } from "../ui/states";
import { Table } from "../ui/Table";
import { narrowed, number, percent, quantity, quoteName } from "../words";
import { coast } from "./coast";
import { Insight, Narrow } from "./Insight";
import { Plot, shade } from "./Plot";

const kmPerDegree = 111.2;
const height = 460;
const leastWidth = 640;

export function MapPage() {
  return (
    <Insight
      title="Map"
      about="Where the users of a segment are. Click a square to zoom in."
      subject={{ label: "Location", kinds: ["KIND_LOCATION"], lacking: "locations" }}
    >
      {(name) => <Places name={name} />}
    </Insight>
  );
}

function Places({ name }: { name: string }) {
  const { get, link, question } = usePlace();
  const near = get("near") && `near(${quoteName(name)}, ${get("near")})`;
  const expression = near ? narrowed(get("q"), near) : question.expression;
  const query = useCall("breakdown", { ...question, expression, by: name, limit: 2000 });
  return (
    <>
      {near && (
        <div class="row">
          <a class="button" href={link("map", { by: name })}>
            Zoom out
          </a>
          <Narrow label="Open the users of this area as a segment" condition={near} />
        </div>
      )}
      <Loaded query={query}>
        {(data) =>
          data.groups.length ? (
            <Heat {...data} />
          ) : (
            <Empty title="Nobody to show">Nobody in this segment has a location here.</Empty>
          )
        }
      </Loaded>
    </>
  );
}

function Heat({ by, groups, width, missing, warnings }: Breakdown) {
  const { link } = usePlace();
  const side = Number(width);
  const centre = ({ longitude, latitude }: Group) => ({ x: longitude + side / 2, y: latitude + side / 2 });
  const spelled = (g: Group) => `${Number(centre(g).y.toFixed(4))}, ${Number(centre(g).x.toFixed(4))}`;
  const zoom = (g: Group) => link("map", { by, near: `${spelled(g)}, ${Math.ceil(side * kmPerDegree * 20) / 10} km` });
  const points = groups.map(centre);
  const most = Number(groups[0]?.count);
  const pixels = (scale?: Scale) =>
    scale ? Math.max(2, Math.abs(scale.getPixelForValue(side) - scale.getPixelForValue(0))) : 0;
  const bounds = frame(
    points,
    side,
    Math.max(leastWidth, document.querySelector("main .card")?.clientWidth ?? 0) / height,
  );
  const ticks = {
    includeBounds: false,
    maxTicksLimit: 7,
    callback: (degrees: string | number) => `${Number(Number(degrees).toFixed(4))}°`,
  };

  return (
    <>
      <Warnings texts={warnings} />
      <Plot<"matrix">
        label={`Users by ${by}`}
        height={height}
        width={leastWidth}
        config={{
          type: "matrix",
          plugins: [coast],
          data: {
            datasets: [
              {
                data: points,
                backgroundColor: ({ dataIndex }) => shade(Math.sqrt(Number(groups[dataIndex]?.count) / most)),
                width: ({ chart }) => pixels(chart.scales.x),
                height: ({ chart }) => pixels(chart.scales.y),
              },
            ],
          },
          options: {
            scales: {
              x: { type: "linear", offset: false, ticks, ...bounds.x },
              y: { type: "linear", offset: false, reverse: false, ticks, ...bounds.y },
            },
            plugins: {
              tooltip: {
                callbacks: {
                  title: () => "",
                  label: ({ dataIndex }) => quantity(groups[dataIndex]?.count ?? 0, "user"),
                },
              },
            },
            onClick: (_, [hit]) => hit && location.assign(zoom(groups[hit.index] as Group)),
          },
        }}
      />
      <p class="muted">
        Each square is about {number((side * kmPerDegree).toPrecision(2))} km from north to south, and darker ones hold
        more users.
        {missing !== "0" && ` Not shown: ${quantity(missing, "user")} without a location.`}
      </p>
      <Table
        head={["Busiest squares", "Users", "Share"]}
        figures={(column) => column > 0}
        rows={groups.slice(0, 8).map((g) => [
          <a key="label" href={zoom(g)} title="Zoom in">
            {spelled(g)}
          </a>,
          number(g.count),
          percent(g.share),
        ])}
      />
    </>
  );
}

/** Returns axes that hold the points, and on which a kilometre is about as long either way. */
function frame(points: { x: number; y: number }[], side: number, aspect: number) {
  const extent = (values: number[]) => {
    const [min, max] = [Math.min(...values), Math.max(...values)];
    return { middle: (min + max) / 2, span: max - min + 4 * side };
  };
  const [x, y] = [extent(points.map((p) => p.x)), extent(points.map((p) => p.y))];
  const stretch = aspect / Math.max(0.2, Math.cos((y.middle * Math.PI) / 180));
  const tall = Math.max(y.span, x.span / stretch);
  const around = (middle: number, span: number, limit: number) => ({
    min: Math.max(-limit, middle - span / 2),
    max: Math.min(limit, middle + span / 2),
  });
  return { x: around(x.middle, tall * stretch, 180), y: around(y.middle, tall, 90) };
}
