export const count = (value: number): string => value.toLocaleString();

export const plural = (value: number, noun: string): string => `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

export const fullTime = (time: string): string =>
  new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export const clock = (time: string): string => new Date(time).toLocaleTimeString(undefined, { hourCycle: 'h23' });

/** The time of day, after the date if that is not today's. */
export function shortTime(time: string): string {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  if (date.toDateString() === new Date().toDateString()) return clock(time);
  return date.toLocaleString(undefined, {
    year,
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
  });
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(milliseconds < 10 ? 1 : 0))} ms`;
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 90) return `${seconds} s`;
  if (seconds < 90 * 60) return `${Math.round(seconds / 60)} min`;
  return seconds < 48 * 3600 ? `${Math.round(seconds / 3600)} h` : `${Math.round(seconds / 86_400)} days`;
}

export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

/** A table's entry for a name that a machine sent, which may be anything. */
export const labelOf = (labels: Record<string, string>, name: string): string =>
  Object.hasOwn(labels, name) ? (labels[name] ?? name) : name;

export const AGENTS = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  cursor: 'Cursor',
  copilot: 'Copilot CLI',
};

export const DECISIONS = { pass: 'Passed', ask: 'Asked', defer: 'Deferred', deny: 'Denied' };

export const MOMENTS = {
  'session-start': 'Session started',
  prompt: 'Prompt',
  'before-tool': 'Before the call',
  'after-tool': 'After the call',
  stop: 'End of the turn',
  'subagent-stop': "End of a subagent's turn",
  'config-change': 'Settings changed',
  'session-end': 'Session ended',
};
