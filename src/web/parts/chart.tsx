import { useEffect, useRef } from 'preact/hooks';
import UPlot from 'uplot';
import { Card } from './basics.tsx';
import { THEMED } from './theme.tsx';

export interface Series {
  label: string;
  /** As a badge's. */
  tone: string;
  values: (number | null)[];
}

interface Props {
  title: string;
  /** The start of each period. */
  labels: string[];
  series: Series[];
  /** Stacked bars of counts, or lines of milliseconds. */
  kind: 'counts' | 'latency';
}

const HEIGHT = 200;

function draw(box: HTMLElement, { labels, series, kind }: Props): UPlot {
  const swatches = [...(box.parentElement?.querySelectorAll('.legend i') ?? [])];
  const colours = swatches.map((swatch) => getComputedStyle(swatch).color);
  const { color: ink, borderColor: rule, fontFamily } = getComputedStyle(box);
  const isStacked = kind === 'counts';
  // A stack is drawn as running totals, the tallest first.
  const layers = series
    .map(({ values }, index) => ({
      colour: colours[index],
      values: isStacked
        ? labels.map((_, at) => series.slice(0, index + 1).reduce((sum, each) => sum + (each.values[at] ?? 0), 0))
        : values,
    }))
    .reverse();
  const axis = { stroke: ink, font: `12px ${fontFamily}`, ticks: { show: false } };
  const wholeSteps = Array.from({ length: 10 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();
  const options: UPlot.Options = {
    width: box.clientWidth,
    height: HEIGHT,
    padding: [8, 12, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: {
      x: { time: false, range: [-0.6, labels.length - 0.4] },
      y: { range: (_plot, _least, most) => [0, Math.max((most ?? 0) * 1.1, isStacked ? 4 : 1)] },
    },
    axes: [
      {
        ...axis,
        size: 28,
        space: 64,
        incrs: [1, 2, 3, 4, 6, 8, 12],
        grid: { show: false },
        values: (_plot, ticks) => ticks.map((at) => labels[at] ?? ''),
      },
      {
        ...axis,
        size: 46,
        incrs: isStacked ? wholeSteps : undefined,
        grid: { stroke: rule, width: 1 },
        values: (_plot, ticks) => ticks.map((tick) => tick.toLocaleString(undefined, { notation: 'compact' })),
      },
    ],
    series: [
      {},
      ...layers.map(({ colour }) =>
        isStacked
          ? { fill: colour, width: 0, paths: UPlot.paths.bars?.({ size: [0.7, 40] }), points: { show: false } }
          : { stroke: colour, width: 2, spanGaps: true, points: { show: true, size: 5, fill: colour } },
      ),
    ],
    hooks: {
      setCursor: [
        ({ cursor: { idx: at }, over }) => {
          if (typeof at === 'number')
            over.title = [labels[at], ...series.map(({ label, values }) => `${label}: ${values[at] ?? '–'}`)].join(
              '\n',
            );
        },
      ],
    },
  };
  return new UPlot(options, [labels.map((_, at) => at), ...layers.map(({ values }) => values)], box);
}

/** A canvas says nothing to a screen reader, so the same figures come as a table. */
export function Chart(props: Props) {
  const { title, labels, series } = props;
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    let plot = draw(element, props);
    const redraw = () => {
      plot.destroy();
      plot = draw(element, props);
    };
    const sizing = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT }));
    sizing.observe(element);
    addEventListener(THEMED, redraw);
    return () => {
      removeEventListener(THEMED, redraw);
      sizing.disconnect();
      plot.destroy();
    };
  }, [JSON.stringify(props)]);
  return (
    <Card title={title}>
      <div class="legend">
        {series.map(({ label, tone }) => (
          <span key={label}>
            <i data-tone={tone} /> {label}
          </span>
        ))}
      </div>
      <div class="plot" ref={box} role="img" aria-label={`${title}, as a chart`} />
      <details>
        <summary>Show as a table</summary>
        <table class="figures">
          <thead>
            <tr>
              <th>From</th>
              {series.map(({ label }) => (
                <th key={label}>{label}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {labels.map((label, at) => (
              <tr key={at}>
                <td>{label}</td>
                {series.map(({ values }, column) => (
                  <td key={column}>{values[at] ?? '–'}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </details>
    </Card>
  );
}
