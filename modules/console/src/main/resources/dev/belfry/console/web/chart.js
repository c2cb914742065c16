// A live line chart of the last five minutes.
import { clock } from './format.js';

const HEIGHT = 190;
const MIN_SECONDS = 30;
const MAX_SECONDS = 300;
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** Series are [label, colour, dashes]. Returns the function that adds a time and its values. */
export function chart(box, format, series, { logarithmic = false } = {}) {
  const data = [[], ...series.map(() => [])];
  const axis = {
    stroke: () => colour('muted'), font: '12px system-ui, sans-serif',
    grid: { stroke: () => colour('line'), width: 1 }, ticks: { show: false },
  };
  const powers = (low, high) => [10 ** Math.floor(Math.log10(low ?? 1e-6)), 10 ** Math.ceil(Math.log10((high ?? 1e-3) * 1.01))];
  const plot = new uPlot({
    width: box.clientWidth,
    height: HEIGHT,
    padding: [10, 26, 0, 0],
    legend: { markers: { dash: (_, i) => (series[i - 1]?.[2] ? 'dotted' : 'solid') } },
    cursor: { drag: { x: false }, y: false },
    scales: {
      x: { range: (_, first, last) => (last == null ? [null, null] : [Math.min(first, last - MIN_SECONDS), last]) },
      y: logarithmic
        ? { distr: 3, range: (_, low, high) => powers(low, high) }
        : { range: (_, low, high) => [0, Math.max(1, (high ?? 0) * 1.1)] },
    },
    axes: [
      { ...axis, size: 30, gap: 10, space: 90, values: (_, times) => times.map((time) => clock(1000 * time)) },
      {
        ...axis, size: 66,
        ...(logarithmic && { splits: (_, __, low, high) => [...Array(10).keys()].map((i) => 10 ** (i - 7)).filter((n) => n >= low * 0.99 && n <= high * 1.01), filter: (_, splits) => splits }),
        values: (_, values) => values.map(format),
      },
    ],
    series: [{}, ...series.map(([label, name, dash], i) => ({
      label, dash, width: 2, stroke: () => colour(name), points: { show: false },
      // Without a cursor on the chart, the legend gives the newest values.
      value: (_, value, __, index) => format(index == null ? data[i + 1].at(-1) : value),
    }))],
  }, data, box);
  new ResizeObserver(() => plot.setSize({ width: box.clientWidth, height: HEIGHT })).observe(box);

  return (time, ...values) => {
    [time, ...values].forEach((value, i) => data[i].push(value));
    while (data[0][0] < time - MAX_SECONDS) data.forEach((column) => column.shift());
    plot.setData(data);
  };
}
