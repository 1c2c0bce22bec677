import { useEffect, useRef, useState } from 'preact/hooks';
import { visible } from '../../audit/subject.ts';
import type { StoredEvent } from '../../team/api.ts';
import { send, useAction, withQuery } from '../api.ts';
import { AGENTS, DECISIONS, folderName, labelOf } from '../format.ts';
import { Empty, Heading, Problem, submitted, Time } from '../parts/basics.tsx';
import { Outcome, titleOf, useEvents } from '../parts/events.tsx';
import { Icon } from '../parts/icon.tsx';
import { linkTo, type PageProps, type Query } from '../route.ts';

/** Filters that are set by following a link. */
const CHIPS = ['rule', 'project', 'machine', 'session'];
const MOST_SHOWN = 400;

async function download(filter: Query, format: string): Promise<void> {
  const file = await (await send('GET', withQuery('v1/events/export', { ...filter, format }))).blob();
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: `gatehook-events.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The person's own midnight at the start of a day, or of one after it. */
function midnight(day: string | undefined, later = 0): string | undefined {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + later);
  return date.getFullYear() >= 1970 ? date.toISOString() : undefined;
}

function Filters({ query }: { query: Query }) {
  const search = useRef<HTMLInputElement>(null);
  const go = (changed: Query) => location.assign(linkTo('activity', { ...query, ...changed }));
  const setter = (name: string) => (event: Event) => go({ [name]: (event.currentTarget as HTMLInputElement).value });
  useEffect(() => {
    const focusSearch = (event: KeyboardEvent) => {
      if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      search.current?.focus();
    };
    addEventListener('keydown', focusSearch);
    return () => removeEventListener('keydown', focusSearch);
  }, []);
  useEffect(() => {
    if (search.current) search.current.value = query['q'] ?? '';
  }, [query['q']]);
  const choice = (name: string, label: string, options: Record<string, string>) => (
    <select aria-label={label} value={query[name] ?? ''} onChange={setter(name)}>
      <option value="">Any {name}</option>
      {Object.entries(options).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
  return (
    <form class="filters" role="search" onSubmit={submitted((field) => go({ q: field('q') }))}>
      <input
        ref={search}
        name="q"
        type="search"
        aria-label="Search"
        placeholder="Search for whole words ( / )"
        onInput={({ currentTarget }) => currentTarget.value === '' && go({ q: '' })}
      />
      {choice('decision', 'Decision', DECISIONS)}
      {choice('agent', 'Agent', AGENTS)}
      <label>
        From <input type="date" defaultValue={query['from']} onChange={setter('from')} />
      </label>
      <label>
        To <input type="date" defaultValue={query['to']} onChange={setter('to')} />
      </label>
      <button hidden />
      {CHIPS.filter((name) => query[name]).map((name) => (
        <a key={name} class="chip" href={linkTo('activity', { ...query, [name]: '' })} title="Remove this filter">
          <span>
            {name}: {query[name]}
          </span>{' '}
          <Icon name="close" />
        </a>
      ))}
    </form>
  );
}

function Row({ event, showsMachine }: { event: StoredEvent; showsMachine: boolean }) {
  const { id, time, rule, agent, machine, project, session, moment, actions } = event;
  return (
    <li class="row">
      <Time time={time} />
      <Outcome event={event} />
      <div class="subject">
        <a class={actions.length > 0 ? 'mono cover' : 'cover'} href={linkTo('decision', { id })}>
          {visible(titleOf(event).slice(0, MOST_SHOWN))}
        </a>
        <small>
          {[
            showsMachine && machine,
            labelOf(AGENTS, agent),
            folderName(project),
            moment === 'after-tool' && 'after the call',
          ]
            .filter(Boolean)
            .join(' · ')}
        </small>
      </div>
      <span class="rule">{rule && <code>{rule}</code>}</span>
      <a class="above" href={linkTo('run', { session })}>
        Run
      </a>
    </li>
  );
}

export function Activity({ me, query }: PageProps) {
  const given = Object.fromEntries(['q', 'decision', 'agent', ...CHIPS].map((name) => [name, query[name]]));
  const filter = { ...given, since: midnight(query['from']), until: midnight(query['to'], 1) };
  const [isPaused, setPaused] = useState(false);
  const { events, error, older, isLive, toNewest } = useEvents(filter, !isPaused);
  const exporting = useAction();
  const toggleLive = () => {
    setPaused(isLive);
    toNewest();
  };
  const exportAs = (format: string, label: string) => (
    <button disabled={exporting.busy} onClick={() => exporting.run(() => download(filter, format))}>
      Export {label}
    </button>
  );
  return (
    <>
      <Heading title="Activity" about="Every event and its verdict, the newest first.">
        <button class="live" aria-pressed={isLive} onClick={toggleLive}>
          {isLive ? 'Live' : 'Paused'}
        </button>
        {exportAs('csv', 'CSV')}
        {exportAs('jsonl', 'JSONL')}
      </Heading>
      <Filters query={query} />
      <Problem text={error ?? exporting.error} />
      {events?.length === 0 &&
        (Object.values(filter).some(Boolean) ? (
          <Empty title="Nothing matches">A search finds the events that hold all of its words, each one whole.</Empty>
        ) : (
          <Empty title="No events yet">
            They appear once{' '}
            {me.local ? 'an agent runs in a project where you have run ' : 'a machine has joined with '}
            <code>gatehook {me.local ? 'init' : 'login'}</code>.
          </Empty>
        ))}
      {events?.[0] && (
        <ol class="card rows" aria-label="Events">
          {events.map((event) => (
            <Row key={event.id} event={event} showsMachine={!me.local} />
          ))}
        </ol>
      )}
      {older}
    </>
  );
}
