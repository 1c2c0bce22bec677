import type { Redirection } from 'unbash';
import { concat, type Stream } from '../values.ts';
import type { Expander } from './expand.ts';
import type { Shell } from './shell.ts';

/** Joins the shell's streams to files. Call the result when the command has run, to deliver what it printed. */
export async function redirect(
  shell: Shell,
  expander: Expander,
  redirections: readonly Redirection[],
): Promise<() => void> {
  const closers: (() => void)[] = [];
  for (const redirection of redirections) {
    const { context, files, simulation } = shell;
    const { operator, descriptor } = redirection;
    const number = descriptor?.type === 'FileDescriptor' ? descriptor.value : descriptor && -1;
    const readFrom = (stream: Stream) => {
      if (!number) shell.context = { ...context, stdin: { stream } };
    };
    const writeTo = (sink: Stream[], both: boolean) => {
      if (both || (number ?? 1) === 1) shell.context = { ...shell.context, stdout: sink };
      if (both || number === 2) shell.context = { ...shell.context, stderr: sink };
    };

    if (redirection.type === 'HereDoc') readFrom(simulation.holes.stream(await expander.hereDocument(redirection)));
    else if (!redirection.target) continue;
    else if (operator === '<<<') readFrom(simulation.holes.stream(`${await expander.text(redirection.target)}\n`));
    else {
      // bash refuses a target of several words, and zsh writes to each.
      for (const target of await expander.fields([redirection.target])) {
        if (operator.endsWith('&') && /^(?:\d+-?|-)$/.test(target)) {
          if (operator === '>&') writeTo(target === '1' ? context.stdout : target === '-' ? [] : context.stderr, false);
        } else if (operator.startsWith('<')) readFrom(files.read(target));
        else {
          const keeps = operator.endsWith('>>') || (operator !== '>|' && shell.state.options.has('noclobber'));
          const sink: Stream[] = [];
          const close = files.open(target, keeps ? 'append' : 'replace');
          closers.push(() => close(concat(sink)));
          writeTo(sink, operator.includes('&'));
        }
      }
    }
  }
  return () => closers.forEach((close) => close());
}
