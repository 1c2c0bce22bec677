/** A redacted copy that takes the place of its file loses the secrets for good. */
import { resolve } from 'node:path';
import type { Effect } from '../../core/effect.ts';
import type { Verdict } from '../../core/verdict.ts';
import { stateOf } from '../../secrets/files.ts';
import { redactedCopy } from '../../secrets/redacted-copy.ts';
import { realPath } from '../../workspace/project.ts';
import type { Inquiry } from './inquiry.ts';
import { REDACTED_WRITE } from './secrets.rules.ts';

const MARKER = /\[redacted [^\]\n]{1,100} s[\da-f]{11}\]/g;

/** What a redacted copy of the file has in place of its secrets: markers, and whole lines where a marker says nothing. */
function markersOf(inquiry: Inquiry, path: string): string[] {
  const { context } = inquiry;
  const text = inquiry.textOf(path);
  const copy = text && redactedCopy(text, path, { root: context.project.root, env: context.event.env });
  const lines = copy.split(/\r?\n/).filter((line) => line.includes('[redacted]'));
  return [...(copy.match(MARKER) ?? []), ...lines].filter((marker) => !text.includes(marker));
}

function refuse(inquiry: Inquiry, path: string): Verdict | undefined {
  const file = inquiry.word(path);
  return inquiry.object(
    REDACTED_WRITE,
    `This call would replace a secret in ${file} with the marker that hid it.`,
    `Change only the other lines, or first move it out with \`gatehook secrets --extract ${file}\`.`,
  );
}

export function judgeMarkers(inquiry: Inquiry, path: string, content: string): Verdict | undefined {
  const isCopy = content.includes('[redacted') && markersOf(inquiry, path).some((marker) => content.includes(marker));
  return isCopy ? refuse(inquiry, path) : undefined;
}

/** Whether these effects make a redacted copy of the file, by its name or through a pipe. */
function redacts(effects: readonly Effect[], path: string): boolean {
  return effects.some((effect) => {
    if (effect.kind !== 'exec' || !effect.argv.includes('secrets')) return false;
    const words = effect.argv.flatMap((word) => word?.split(/(?<=^--redact)=/) ?? '');
    const file = words.includes('--redact') ? words[words.indexOf('--redact') + 1] : undefined;
    if (file === '-') return effects.some((other) => other.kind === 'read' && other.path === path);
    return file !== undefined && effect.cwd !== undefined && realPath(resolve(effect.cwd, file)) === path;
  });
}

/** `effect` replaces `path`, with the content of `sources` where it has any. */
export function judgeWriteBack(inquiry: Inquiry, effect: Effect, path: string, sources: string[]): Verdict | undefined {
  if (inquiry.isBlind) return undefined;
  const { effects } = inquiry.context;
  const isSpelledOut = effect.kind === 'write' && effect.content !== undefined && !effect.content.includes('…');
  if (!isSpelledOut && redacts(effects, path) && markersOf(inquiry, path).length > 0) return refuse(inquiry, path);
  if (!stateOf(path).size) return undefined;
  return sources.map((source) => judgeMarkers(inquiry, path, inquiry.textOf(source))).find(Boolean);
}
