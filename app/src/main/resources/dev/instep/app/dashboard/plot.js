// A live plot over the last minutes, on uPlot.

const HEIGHT = 150;
const LEAST_SECONDS = 30;
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

export class Plot {
  #holder;
  #lines;
  #format;
  #chart;

  /**
   * Each line has a label and a colour's variable; one that is `apart` gets an axis on the right. An axis reaches at
   * least to `least`, so that noise looks like noise.
   */
  constructor(holder, lines, format, least) {
    this.#holder = holder;
    this.#lines = lines;
    this.#format = format;
    const axis = { stroke: () => colour("--muted"), font: "11px Inter, system-ui, sans-serif", ticks: { show: false } };
    const scale = { range: (_, min, max) => (max == null ? [null, null] : [0, Math.max(least, max * 1.15)]) };
    const amounts = { ...axis, size: 50, space: 30, values: (_, at) => at.map(format) };
    const options = {
      width: holder.clientWidth,
      height: HEIGHT,
      padding: [10, 12, 0, 0],
      cursor: { y: false, drag: { x: false } },
      legend: { markers: { width: 0, fill: (_, index) => `var(${lines[index - 1]?.colour})` } },
      scales: {
        x: { range: (_, min, max) => [Math.min(min, max - LEAST_SECONDS), max] },
        y: scale,
        apart: scale,
      },
      axes: [
        { ...axis, size: 26, space: 70, grid: { show: false }, values: (_, at) => at.map((s) => CLOCK.format(s * 1000)) },
        { ...amounts, grid: { stroke: () => colour("--line"), width: 1 } },
        ...lines
          .filter((line) => line.apart)
          .map((line) => ({ ...amounts, scale: "apart", side: 1, grid: { show: false }, stroke: () => colour(line.colour) })),
      ],
      series: [
        {},
        ...lines.map((line) => ({
          label: line.label,
          scale: line.apart ? "apart" : "y",
          width: 2,
          points: { show: false },
          stroke: () => colour(line.colour),
          fill: () => `${colour(line.colour)}1f`,
          value: (chart, value, index, pointed) => this.#text(pointed == null ? chart.data[index]?.at(-1) : value),
        })),
      ],
    };
    this.#chart = new uPlot(options, [[], ...lines.map(() => [])], holder);
    new ResizeObserver(() => this.#chart.setSize({ width: holder.clientWidth, height: HEIGHT })).observe(holder);
    addEventListener("themechange", () => this.#chart.redraw(false, true));
  }

  show(seconds, ...values) {
    this.#chart.setData([seconds, ...values]);
    this.#holder.ariaLabel = this.#lines
      .map(({ label }, i) => `${label}: ${this.#text(values[i].at(-1))} now, at most ${this.#text(Math.max(0, ...values[i]))}`)
      .join(". ");
  }

  #text(value) {
    return value == null ? "–" : this.#format(value);
  }
}
