import type { Plugin } from "chart.js";
import type { MatrixElement } from "chartjs-chart-matrix";
import { percent } from "../words";
import { Plot, shade, shortened } from "./Plot";
import { marked } from "./Unfinished";

export interface Cell {
  row: number;
  column: number;
  share: number;
  about: string;
  /** A cell that is 100% by definition is greyed, and does not set the scale. */
  given?: boolean;
  /** A cell that covers only part of its period is marked, and outlined in place of shaded. */
  unfinished?: boolean;
}

/** A grid of shares, each written in its cell. */
export function Grid({
  label,
  rows,
  columns,
  cells,
}: {
  label: string;
  rows: string[];
  columns: string[];
  cells: Cell[];
}) {
  const weight = ({ share, given, unfinished }: Cell) => (given || unfinished ? 0 : share);
  const most = Math.max(0.01, ...cells.map(weight));
  const strength = (cell: Cell) => weight(cell) / most;
  const fill = (cell: Cell) => (cell.unfinished ? "#fff" : cell.given ? "#f1f3f4" : shade(strength(cell)));
  const figures: Plugin<"matrix"> = {
    id: "figures",
    afterDatasetsDraw(chart) {
      const { ctx } = chart;
      Object.assign(ctx, { textAlign: "center", textBaseline: "middle", font: "12px Inter, system-ui, sans-serif" });
      for (const [i, cell] of cells.entries()) {
        const { x, y } = (chart.getDatasetMeta(0).data[i] as MatrixElement).getCenterPoint();
        ctx.fillStyle = strength(cell) > 0.7 ? "#fff" : "#1b2429";
        ctx.fillText(marked(percent(cell.share), cell.unfinished), x, y);
      }
    },
  };
  // Two labels may be alike, so the axes count and only their ticks are named.
  const axis = (names: string[]) => ({
    type: "category" as const,
    labels: names.map((_, i) => String(i)),
    offset: true,
    grid: { display: false },
    border: { display: false },
    ticks: { autoSkip: false, callback: (i: string | number) => shortened(names[Number(i)] ?? "") },
  });
  return (
    <Plot<"matrix">
      label={label}
      height={50 + rows.length * (rows.length > 6 ? 38 : 64)}
      width={120 + columns.length * 64}
      config={{
        type: "matrix",
        plugins: [figures],
        data: {
          datasets: [
            {
              data: cells.map(({ row, column }) => ({ x: String(column), y: String(row) })),
              backgroundColor: cells.map(fill),
              borderColor: shade(0.3),
              borderWidth: ({ dataIndex }) => (cells[dataIndex]?.unfinished ? 1 : 0),
              borderRadius: 4,
              width: ({ chart }) => (chart.chartArea?.width ?? 0) / columns.length - 3,
              height: ({ chart }) => (chart.chartArea?.height ?? 0) / rows.length - 3,
            },
          ],
        },
        options: {
          scales: { x: { ...axis(columns), position: "top" }, y: { ...axis(rows), reverse: false } },
          plugins: { tooltip: { callbacks: { title: () => "", label: ({ dataIndex }) => cells[dataIndex]?.about } } },
        },
      }}
    />
  );
}
