import type { Effect, ReadEffect } from '../../core/effect.ts';
import { listSome } from '../../core/text.ts';
import type { Verdict } from '../../core/verdict.ts';
import { envFileKind } from '../../secrets/env-files.ts';
import { exposure } from './exposure.ts';
import { type Holding, IF_NO_SECRET, type Inquiry } from './inquiry.ts';
import { SECRET_READ, SECRET_SEND } from './secrets.rules.ts';
import { secretsAmong } from './variables.ts';
import { flowsOf } from './writes.ts';

type Reveal = Extract<Effect, { kind: 'reveal' }>;

function waysRound(inquiry: Inquiry, { path }: Holding, { search }: ReadEffect): string {
  const file = inquiry.word(path);
  const isSource = envFileKind(path) !== 'values' && inquiry.isInProject(path);
  return [
    search?.pattern !== undefined &&
      'Leave that file out of the search, or list only the names of the files that match.',
    `\`gatehook secrets --redact ${file}\` prints the file with its secrets hidden.`,
    isSource && `\`gatehook secrets --extract ${file}\` moves them to .env, and then it can be read and edited.`,
    IF_NO_SECRET,
  ]
    .filter(Boolean)
    .join(' ');
}

async function judgeRead(inquiry: Inquiry, read: ReadEffect, path: string): Promise<Verdict | undefined> {
  const holding = await exposure(inquiry, path, read.search);
  if (!holding) return undefined;
  const fact = inquiry.describe(holding);
  if (read.shown && inquiry.isOn(SECRET_READ)) {
    return inquiry.object(
      SECRET_READ,
      `${fact}. This call would show it to the model.`,
      waysRound(inquiry, holding, read),
    );
  }
  if (read.sentTo === undefined) return undefined;
  return inquiry.object(
    SECRET_SEND,
    `${fact}. This call would send it to ${read.sentTo}.`,
    `Leave that file out, or send the copy that \`gatehook secrets --redact ${inquiry.word(holding.path)}\` prints.`,
  );
}

function judgeReveal(inquiry: Inquiry, reveal: Reveal): Verdict | undefined {
  const names = secretsAmong(inquiry, reveal.name, reveal.search);
  if (names.length === 0) return undefined;
  if (reveal.to !== undefined) {
    return inquiry.object(
      SECRET_SEND,
      `This call would send the value of ${listSome(names)} to ${reveal.to}.`,
      'Leave secrets out of what is sent. To sign in with one, put its variable in an Authorization header.',
    );
  }
  return inquiry.object(
    SECRET_READ,
    `This call would show the model the value of ${listSome(names)}.`,
    `Use the variable without printing it. \`test -n "$${names[0]}" && echo set\` tells whether it is set, and ` +
      '`env | cut -d= -f1` lists the names.',
  );
}

/** Secrets that a call would show to the model or upload, from files and from the environment. */
export async function judgeReads(inquiry: Inquiry): Promise<Verdict | undefined> {
  /** Where the content of the files that this same call creates comes from. */
  const origins = new Map<string, string[]>();
  const originsOf = (path: string) => origins.get(path) ?? [path];
  for (const effect of inquiry.context.effects) {
    const flow = flowsOf(effect);
    if (flow) origins.set(flow.to, [...new Set(flow.from.flatMap(originsOf))]);
    const paths = effect.kind === 'read' && (effect.shown || effect.sentTo !== undefined) ? originsOf(effect.path) : [];
    let verdict = effect.kind === 'reveal' ? judgeReveal(inquiry, effect) : undefined;
    for (const path of paths) if (effect.kind === 'read') verdict ??= await judgeRead(inquiry, effect, path);
    if (verdict) return verdict;
  }
  return undefined;
}
