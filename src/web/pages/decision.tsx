import type { StoredEvent } from '../../team/api.ts';
import { useData } from '../api.ts';
import { AGENTS, duration, fullTime, labelOf, MOMENTS } from '../format.ts';
import { Card, Command, Explanation, Facts, Heading, Problem } from '../parts/basics.tsx';
import { Outcome, titleOf } from '../parts/events.tsx';
import { FindingCard } from '../parts/finding.tsx';
import { linkTo, type PageProps } from '../route.ts';

function approvalOf({ approval, approver, request }: StoredEvent): string | undefined {
  const who = approver ?? 'the person at the machine';
  const told = {
    waiting: 'Waiting for an answer',
    granted: `Given by ${who}`,
    denied: `Refused by ${who}`,
    expired: 'Expired',
  };
  return approval && `${labelOf(told, approval)}${request ? ` (request ${request})` : ''}`;
}

function policyOf({ policy, teamPolicy }: StoredEvent): string {
  return [teamPolicy && `The team's version ${teamPolicy}`, policy && `revision ${policy}`].filter(Boolean).join(', ');
}

function Details({ event }: { event: StoredEvent }) {
  const { rule, machine, project, cwd, session, findings = [], actions } = event;
  const filterBy = (name: string, value: string) => <a href={linkTo('activity', { [name]: value })}>{value}</a>;
  const recorded = {
    Prompt: event.prompt,
    Content: actions.flatMap(({ content }) => content ?? []).join('\n'),
    Output: event.output,
  };
  return (
    <>
      <Heading title="Decision" about={`${labelOf(AGENTS, event.agent)} · ${fullTime(event.time)}`}>
        <a class="button" href={linkTo('run', { session })}>
          See the whole run
        </a>
      </Heading>
      <div class="columns uneven">
        <div class="stack">
          <Card title={actions.length > 0 ? 'The call' : 'The event'}>
            <Command text={titleOf(event)} />
            {Object.entries(recorded).map(
              ([name, text]) =>
                text && (
                  <div key={name}>
                    <h3>{name}</h3>
                    <Command text={text} />
                  </div>
                ),
            )}
          </Card>
          <Card title="Why">
            <div class="line">
              <Outcome event={event} />
              {rule ? <span>Rule {filterBy('rule', rule)}</span> : <span>No rule had anything against it.</span>}
            </div>
            <Explanation {...event} />
          </Card>
          {findings.map((finding, index) => (
            <FindingCard key={index} finding={finding} />
          ))}
        </div>
        <Card title="Details">
          <Facts
            facts={{
              Approval: approvalOf(event),
              Machine: filterBy('machine', machine),
              Project: project && filterBy('project', project),
              Folder: cwd !== project && cwd,
              When: `${labelOf(MOMENTS, event.moment)} (${event.event})`,
              Tool: event.tool,
              Subagent: event.subagent,
              Policy: policyOf(event),
              'Decided in': duration(event.ms),
            }}
          />
          <details>
            <summary>The record as JSON</summary>
            <Command text={JSON.stringify(event, null, 2)} />
          </details>
        </Card>
      </div>
    </>
  );
}

export function Decision({ query: { id = '-' } }: PageProps) {
  const { data, error } = useData<StoredEvent>(`v1/events/${encodeURIComponent(id)}`);
  return data ? <Details event={data} /> : <Problem text={error} />;
}
