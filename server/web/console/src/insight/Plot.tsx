import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartConfiguration,
  type ChartType,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import { MatrixController, MatrixElement } from "chartjs-chart-matrix";
import { useLayoutEffect, useRef } from "preact/hooks";

Chart.register(BarController, BarElement, CategoryScale, Filler, LinearScale, LineController, LineElement);
Chart.register(MatrixController, MatrixElement, PointElement, Tooltip);
Object.assign(Chart.defaults, {
  animation: false,
  maintainAspectRatio: false,
  locale: "en",
  color: "#5b6670",
  borderColor: "#edf0f2",
});
Chart.defaults.font.family = "Inter, system-ui, sans-serif";
Chart.defaults.plugins.tooltip.displayColors = false;

/** The accent colour, at a strength from 0 to 1. */
export const shade = (strength: number) => `rgba(15, 118, 110, ${0.06 + 0.94 * strength})`;

export const shortened = (label: string) => (label.length > 24 ? `${label.slice(0, 23)}…` : label);

interface Props<T extends ChartType> {
  label: string;
  height?: number;
  /** The least width, below which the chart scrolls. */
  width?: number;
  config: ChartConfiguration<T>;
}

/** Draws a chart. A canvas is closed to keyboards and screen readers, so each goes with a table. */
export function Plot<T extends ChartType>({ label, height = 340, width, config }: Props<T>) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const chart = new Chart(canvas.current as HTMLCanvasElement, config);
    return () => chart.destroy();
  }, [config]);
  return (
    <div class="plot">
      <div style={{ height: `${height}px`, minWidth: `${width ?? 0}px` }}>
        <canvas ref={canvas} role="img" aria-label={label} />
      </div>
    </div>
  );
}
