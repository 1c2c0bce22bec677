import { join } from 'node:path';
import type { Event } from '../core/event.ts';
import { digest } from '../core/text.ts';
import type { Locations } from './locations.ts';

/** For what is known about one working tree. */
export const projectFolder = (locations: Locations, root: string): string =>
  join(locations.state, 'projects', digest(root));

/** Names a tool call at its start and at its end. Where an agent gives no id, a call is known by what it asks for. */
export const callName = ({ callId, actions }: Event): string => digest(callId ?? JSON.stringify(actions));

/** For what is known about one session. It is removed after a month of disuse. */
export const sessionFolder = (locations: Locations, event: Pick<Event, 'agent' | 'sessionId'>): string =>
  join(locations.state, 'sessions', digest(`${event.agent} ${event.sessionId}`));
