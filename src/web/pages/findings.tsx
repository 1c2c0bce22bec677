import { SEVERITIES } from '../../core/finding.ts';
import { AGENTS, folderName, labelOf } from '../format.ts';
import { Empty, Heading, Problem, Time } from '../parts/basics.tsx';
import { useEvents } from '../parts/events.tsx';
import { FindingCard } from '../parts/finding.tsx';
import { linkTo, type PageProps } from '../route.ts';

export function Findings({ query: { severity } }: PageProps) {
  const { events, error, older } = useEvents({ has: 'findings', q: severity, limit: '25' });
  const found = events
    ?.flatMap((event) =>
      (event.findings ?? []).map((finding, index) => ({ event, finding, key: `${event.id} ${index}` })),
    )
    .filter(({ finding }) => !severity || finding.severity === severity);
  return (
    <>
      <Heading title="Findings" about="Flaws that agents' changes introduced, as the agent was told of them.">
        <div class="segments" role="group" aria-label="Severity">
          {[undefined, ...SEVERITIES.toReversed()].map((each) => (
            <a key={each} href={linkTo('findings', { severity: each })} aria-current={each === severity}>
              {each ?? 'all'}
            </a>
          ))}
        </div>
      </Heading>
      <Problem text={error} />
      {found?.length === 0 && !older && <Empty title="No findings" />}
      {found?.map(({ event: { machine, agent, project, time, session }, finding, key }) => (
        <FindingCard key={key} finding={finding}>
          <small>
            {machine} · {labelOf(AGENTS, agent)} · {folderName(project)} · <Time time={time} /> ·{' '}
            <a href={linkTo('run', { session })}>See the run</a>
          </small>
        </FindingCard>
      ))}
      {older}
    </>
  );
}
