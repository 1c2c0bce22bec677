import type { StoredEvent } from '../../team/api.ts';
import { AGENTS, clock, duration, folderName, fullTime, labelOf, plural } from '../format.ts';
import { Command, Empty, Heading, Problem, Prose } from '../parts/basics.tsx';
import { Outcome, titleOf, useEvents } from '../parts/events.tsx';
import { linkTo, type PageProps } from '../route.ts';

interface Step {
  event: StoredEvent;
  /** When the call ended, if it ran and nothing was said about it. */
  ended?: string;
}

/** Folds the quiet end of a call into its start. Some agents give their calls no id. */
function toSteps(events: StoredEvent[]): Step[] {
  const steps: Step[] = [];
  for (const event of events) {
    const isQuietEnd = event.moment === 'after-tool' && event.decision === 'pass' && !event.rule;
    const isStart = ({ event: { moment, call, tool, decision }, ended }: Step) =>
      moment === 'before-tool' &&
      call === event.call &&
      tool === event.tool &&
      !ended &&
      ['pass', 'ask'].includes(decision);
    const start = isQuietEnd ? steps.findLast(isStart) : undefined;
    if (start) start.ended = event.time;
    else steps.push({ event });
  }
  return steps;
}

function StepView({ event, ended }: Step) {
  const { id, time, decision, rule, reason, tool, moment, subagent, approver, prompt, actions } = event;
  const notes = [
    moment === 'after-tool' && 'after the call',
    subagent && 'in a subagent',
    ended && `ran for ${duration(Date.parse(ended) - Date.parse(time))}`,
    approver && `answered by ${approver}`,
  ];
  const isQuiet = decision === 'pass' && !rule;
  return (
    <li data-tone={isQuiet ? 'pass' : decision === 'pass' ? 'accent' : decision}>
      <time dateTime={time}>{clock(time)}</time>
      <div class="step">
        <div class="line">
          <a href={linkTo('decision', { id })}>{tool ?? titleOf(event)}</a>
          {!isQuiet && <Outcome event={event} />}
          {rule && <code>{rule}</code>}
          <small>{notes.filter(Boolean).join(' · ')}</small>
        </div>
        {actions.length > 0 && <Command text={titleOf(event)} />}
        {prompt && <blockquote>{prompt}</blockquote>}
        {reason && <Prose text={reason} />}
      </div>
    </li>
  );
}

export function Run({ query: { session = '?' } }: PageProps) {
  const { events, error, older } = useEvents({ session, limit: '500' });
  const [last, first] = [events?.[0], events?.at(-1)];
  if (!events || !first || !last) return events ? <Empty title="This run has no events" /> : <Problem text={error} />;
  const calls = events.filter(({ moment }) => moment === 'before-tool').length;
  const held = events.filter(({ decision }) => decision !== 'pass').length;
  const lasted = duration(Date.parse(last.time) - Date.parse(first.time));
  return (
    <>
      <Heading
        title={`${labelOf(AGENTS, first.agent)} in ${folderName(first.project)}`}
        about={[first.machine, fullTime(first.time), lasted, plural(calls, 'call'), `${held} held back`].join(' · ')}
      >
        <a class="button" href={linkTo('activity', { session })}>
          Search this run
        </a>
      </Heading>
      <Problem text={error} />
      {older}
      <ol class="card timeline" aria-label="Timeline">
        {toSteps(events.toReversed()).map((step) => (
          <StepView key={step.event.id} {...step} />
        ))}
      </ol>
    </>
  );
}
