import { useState } from 'preact/hooks';
import { subjectOf } from '../../audit/subject.ts';
import type { EventPage, StoredEvent } from '../../team/api.ts';
import { ask, LIVE_MILLISECONDS, useAction, useData, withQuery } from '../api.ts';
import { DECISIONS, labelOf, MOMENTS } from '../format.ts';
import type { Query } from '../route.ts';
import { Badge } from './basics.tsx';

/** The newest page of a search, kept live until the person asks for older ones. */
export function useEvents(filter: Query, isLive = true) {
  const path = withQuery('v1/events', filter);
  const [older, setOlder] = useState<EventPage & { path: string }>();
  const extended = older?.path === path ? older : undefined;
  const { data, error } = useData<EventPage>(path, isLive && !extended ? LIVE_MILLISECONDS : undefined);
  const action = useAction();
  const page = extended ?? data;
  const loadOlder = () =>
    action.run(async () => {
      const { events, next } = await ask<EventPage>(
        'GET',
        withQuery('v1/events', { ...filter, cursor: page?.next ?? '' }),
      );
      setOlder({ path, events: [...(page?.events ?? []), ...events], next });
    });
  return {
    events: page?.events,
    error: error ?? action.error,
    isLive: isLive && !extended,
    toNewest: () => setOlder(undefined),
    older: page?.next && (
      <button class="older" disabled={action.busy} onClick={loadOlder}>
        Show older
      </button>
    ),
  };
}

export const titleOf = (event: StoredEvent): string =>
  event.actions.length > 0 || event.tool ? subjectOf(event) : labelOf({ ...MOMENTS, other: event.event }, event.moment);

export function Outcome({ event: { decision, approval, findings } }: { event: StoredEvent }) {
  if (decision === 'pass' && approval === 'granted') return <Badge tone="approved">Approved</Badge>;
  if (decision === 'deny' && approval === 'waiting') return <Badge tone="defer">Held</Badge>;
  if (decision === 'pass' && findings?.length) return <Badge tone="ask">Finding</Badge>;
  return <Badge tone={decision}>{DECISIONS[decision]}</Badge>;
}
