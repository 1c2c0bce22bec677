import type { Stats } from '../../team/api.ts';
import { useData, withQuery } from '../api.ts';
import { count, DECISIONS, duration } from '../format.ts';
import { Card, Heading, Problem } from '../parts/basics.tsx';
import { Chart } from '../parts/chart.tsx';
import { linkTo, type PageProps } from '../route.ts';

const RANGES = [
  { days: 1, label: '24 hours' },
  { days: 7, label: '7 days' },
  { days: 30, label: '30 days' },
];
const MOST_RULES = 7;
const REFRESH_MILLISECONDS = 10_000;

const sum = (counts: Record<string, number>) => Object.values(counts).reduce((a, b) => a + b, 0);

/** Days begin at the person's own midnight. */
function statsPath(days: number): string {
  if (days === 1) return 'v1/stats';
  const since = new Date();
  since.setDate(since.getDate() - days + 1);
  since.setHours(0, 0, 0, 0);
  return withQuery('v1/stats', { hours: '24', periods: String(days), since: since.toISOString() });
}

function periodLabel(start: string, days: number): string {
  if (days === 1) return new Date(start).toLocaleTimeString(undefined, { timeStyle: 'short', hourCycle: 'h23' });
  // Noon is in the right day, also where the clocks have changed since.
  return new Date(Date.parse(start) + 12 * 3_600_000).toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
}

const Tile = ({ label, value, note, href }: Record<'label' | 'value' | 'note' | 'href', string>) => (
  <a class="card tile" href={href}>
    <span>{label}</span>
    <strong>{value}</strong>
    <small>{note}</small>
  </a>
);

function Rules({ rules }: { rules: Record<string, number> }) {
  const ranked = Object.entries(rules)
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_RULES);
  if (!ranked[0]) return <p class="muted">No rule has held anything back.</p>;
  const [, most] = ranked[0];
  return (
    <ol class="ranking">
      {ranked.map(([rule, times]) => (
        <li key={rule}>
          <a href={linkTo('activity', { rule })}>{rule}</a>
          <span class="bar" style={{ width: `${(100 * times) / most}%` }} />
          <b>{count(times)}</b>
        </li>
      ))}
    </ol>
  );
}

function Figures({ stats: { total, periods }, days }: { stats: Stats; days: number }) {
  const { deny = 0, ask = 0, defer = 0 } = total.decisions;
  const { critical = 0, high = 0 } = total.findings;
  const labels = periods.map(({ start }) => periodLabel(start, days));
  const counted = (group: 'decisions' | 'findings', names: Record<string, string>) =>
    Object.entries(names).map(([tone, label]) => ({
      tone,
      label,
      values: periods.map((each) => each[group][tone] ?? 0),
    }));
  const timed = (key: 'p50' | 'p95') => periods.map(({ latency }) => latency?.[key] ?? null);
  return (
    <>
      <div class="tiles">
        <Tile
          label="Events"
          value={count(sum(total.decisions))}
          note={`${count(total.decisions['pass'] ?? 0)} passed`}
          href={linkTo('activity')}
        />
        <Tile
          label="Denied"
          value={count(deny)}
          note={`${count(ask + defer)} more put to a person`}
          href={linkTo('activity', { decision: 'deny' })}
        />
        <Tile
          label="Findings"
          value={count(sum(total.findings))}
          note={`${count(critical + high)} high or critical`}
          href={linkTo('findings')}
        />
        <Tile
          label="Median hook"
          value={total.latency ? duration(total.latency.p50) : '–'}
          note={total.latency ? `95% within ${duration(total.latency.p95)}` : 'No hook has run'}
          href={linkTo('activity')}
        />
      </div>
      <div class="columns">
        <Chart
          title="Calls held back"
          kind="counts"
          labels={labels}
          series={counted('decisions', { deny: DECISIONS.deny, defer: DECISIONS.defer, ask: DECISIONS.ask })}
        />
        <Card title="Rules that held the most">
          <Rules rules={total.rules} />
        </Card>
        <Chart
          title="Findings"
          kind="counts"
          labels={labels}
          series={counted('findings', { critical: 'Critical', high: 'High', medium: 'Medium', low: 'Low' })}
        />
        <Chart
          title="Hook latency (ms)"
          kind="latency"
          labels={labels}
          series={[
            { label: 'Median', tone: 'accent', values: timed('p50') },
            { label: '95th percentile', tone: 'low', values: timed('p95') },
          ]}
        />
      </div>
    </>
  );
}

export function Overview({ me, query }: PageProps) {
  const days = RANGES.find((range) => String(range.days) === query['days'])?.days ?? 1;
  const { data, error } = useData<Stats>(statsPath(days), REFRESH_MILLISECONDS);
  return (
    <>
      <Heading title="Overview" about={`What ${me.local ? 'your' : "the team's"} agents did, and what was held back.`}>
        <div class="segments" role="group" aria-label="Period">
          {RANGES.map((range) => (
            <a key={range.days} href={linkTo('', { days: String(range.days) })} aria-current={range.days === days}>
              {range.label}
            </a>
          ))}
        </div>
      </Heading>
      <Problem text={error} />
      {data && <Figures stats={data} days={days} />}
    </>
  );
}
