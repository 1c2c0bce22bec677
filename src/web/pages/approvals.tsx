import { useRef } from 'preact/hooks';
import { visible } from '../../audit/subject.ts';
import type { Approval, Ruling } from '../../team/api.ts';
import { change, LIVE_MILLISECONDS, useAction, useData } from '../api.ts';
import { AGENTS, duration } from '../format.ts';
import { Badge, Command, Empty, Explanation, Heading, Problem, Time } from '../parts/basics.tsx';
import { linkTo, type PageProps } from '../route.ts';

const STATES = { pending: 'Waiting', approved: 'Approved', used: 'Used', denied: 'Denied', expired: 'Expired' };

interface RequestProps {
  request: Approval;
  takesNote: boolean;
  busy: boolean;
  answer: (id: string, ruling: Ruling) => void;
}

function Request({ request, takesNote, busy, answer }: RequestProps) {
  const { id, machine, agent, cwd, call, rule, session, asked, expires } = request;
  const note = useRef<HTMLInputElement>(null);
  const button = (decision: Ruling['decision'], label: string, style: string) => (
    // The second click of a double click would land on the request that has moved up.
    <button
      class={style}
      disabled={busy}
      onClick={({ detail }) => detail < 2 && answer(id, { decision, note: note.current?.value.trim() })}
    >
      {label}
    </button>
  );
  return (
    <article class="card request" aria-label={`Request ${id}`}>
      <div class="line">
        <h2>{machine}</h2>
        <span class="muted">
          {AGENTS[agent]} in {visible(cwd)}
        </span>
        <small class="end">
          Asked <Time time={asked} />, expires in {duration(Math.max(1000, Date.parse(expires) - Date.now()))}
        </small>
      </div>
      <Command text={call} />
      <div class="line">
        <Badge tone="defer">{rule}</Badge>
        {session && <a href={linkTo('run', { session })}>See the run so far</a>}
      </div>
      <Explanation {...request} />
      <div class="answer">
        {takesNote && (
          <input
            ref={note}
            aria-label="A note for the agent"
            placeholder="A note for the agent (optional)"
            maxLength={500}
          />
        )}
        {button('deny', takesNote ? 'Deny' : 'Dismiss', 'danger')}
        {button('approve', 'Approve once', 'primary')}
      </div>
    </article>
  );
}

const Settled = ({
  request: { asked, state, call, machine, approver, note, rule, session },
}: {
  request: Approval;
}) => (
  <li class="row">
    <Time time={asked} />
    <Badge tone={state}>{STATES[state]}</Badge>
    <div class="subject">
      <span class="mono" title={call}>
        {visible(call)}
      </span>
      <small>
        {machine} · {approver ? `${state === 'denied' ? 'denied' : 'approved'} by ${approver}` : 'no answer'}
        {note && `: ${note}`}
      </small>
    </div>
    <span class="rule">
      <code>{rule}</code>
    </span>
    {session && (
      <a class="above" href={linkTo('run', { session })}>
        Run
      </a>
    )}
  </li>
);

export function Approvals({ me }: PageProps) {
  const pending = useData<{ approvals: Approval[] }>('v1/approvals?state=pending', LIVE_MILLISECONDS);
  const all = useData<{ approvals: Approval[] }>('v1/approvals', LIVE_MILLISECONDS);
  const settled = all.data?.approvals.filter(({ state }) => state !== 'pending') ?? [];
  const { run, busy, error } = useAction();
  const answer = (id: string, ruling: Ruling) => run(() => change('POST', `v1/approvals/${id}/decision`, ruling));
  return (
    <>
      <Heading title="Approvals" about="An approval lets one exact call through, once." />
      <Problem text={error ?? pending.error} />
      {pending.data?.approvals.length === 0 && (
        <Empty title="Nothing is waiting">
          {me.local
            ? 'A call that a rule asks about appears here.'
            : "A call appears here when the team's policy asks about it."}
        </Empty>
      )}
      {/* The oldest first, so that a new request never moves a button from under the pointer. */}
      {pending.data?.approvals.toReversed().map((request) => (
        <Request key={request.id} request={request} takesNote={!me.local} busy={busy} answer={answer} />
      ))}
      {settled.length > 0 && (
        <>
          <h2 class="section">Earlier requests</h2>
          <ol class="card rows" aria-label="Earlier requests">
            {settled.map((request) => (
              <Settled key={request.id} request={request} />
            ))}
          </ol>
        </>
      )}
    </>
  );
}
