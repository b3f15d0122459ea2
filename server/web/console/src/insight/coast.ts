import type { Plugin } from "chart.js";
import { mesh } from "topojson-client";
import world from "world-atlas/land-110m.json";

/** Draws the world's coasts beneath a chart whose axes are longitude and latitude. */
export const coast: Plugin<"matrix"> = {
  id: "coast",
  beforeDatasetsDraw({ ctx, chartArea, scales: { x, y } }) {
    if (!x || !y || y.max - y.min < 8) return; // Any closer, these lines would mislead.
    ctx.save();
    ctx.beginPath();
    ctx.rect(chartArea.left, chartArea.top, chartArea.width, chartArea.height);
    ctx.clip();
    ctx.beginPath();
    for (const line of mesh(world as unknown as Parameters<typeof mesh>[0]).coordinates) {
      let before = Number.POSITIVE_INFINITY;
      for (const [east = 0, north = 0] of line) {
        const jumps = Math.abs(east - before) > 180; // at the start, and at the date line
        ctx[jumps ? "moveTo" : "lineTo"](x.getPixelForValue(east), y.getPixelForValue(north));
        before = east;
      }
    }
    ctx.strokeStyle = "#b4bec5";
    ctx.stroke();
    ctx.restore();
  },
};
