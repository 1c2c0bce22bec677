import type { Command } from 'commander';
import { UserError } from '../../core/errors.ts';
import { ago, plural } from '../../core/text.ts';
import { Approvals, GRANTED_MINUTES, WAITING_MINUTES, type Request } from '../../engine/approvals.ts';
import { locate } from '../../state/locations.ts';
import { confirm, formatOption, positiveInteger, print, printJson } from '../terminal.ts';

interface Options {
  yes?: boolean;
  list?: boolean;
  minutes: number;
  format: string;
}

const indent = (text: string) => `    ${text.replaceAll('\n', '\n    ')}`;

function show({ id, agent, cwd, call, rule, reason, asked }: Request): void {
  print(`${id.slice(0, 8)}  ${agent}, ${ago(asked)}, in ${cwd}\n${indent(call)}\n  [${rule}] ${reason}\n`);
}

export function register(program: Command): void {
  program
    .command('approve')
    .description('list the calls that are waiting for a person, and let one through, once')
    .argument('[id]', 'the call to approve; needed when several are waiting')
    .option('--list', 'only list them')
    .option('-y, --yes', 'approve without asking')
    .option('--minutes <n>', 'how long the approval lasts', positiveInteger, GRANTED_MINUTES)
    .addOption(formatOption())
    .action(async (id: string | undefined, { yes, list, minutes, format }: Options) => {
      const approvals = new Approvals(locate(process.env));
      const requests = approvals.waiting().filter((request) => request.id.startsWith(id ?? ''));
      const [request] = requests;
      if (format === 'json' && !yes && !id) return printJson(requests);
      if (!request) {
        if (id || yes) throw new UserError(`no such call is waiting. A call waits for ${WAITING_MINUTES} minutes.`);
        return print('Nothing is waiting.');
      }
      requests.forEach(show);
      if (requests.length > 1 && (id || yes))
        throw new UserError('several calls are waiting. Name one: gatehook approve ID');
      if (list || requests.length > 1 || (!id && !yes && !process.stdin.isTTY)) {
        return print('To let one through, once: gatehook approve ID');
      }
      // Typing a call's id is consent enough where there is no terminal to ask on.
      if (!yes && process.stdin.isTTY && !(await confirm('Let this call through, once?')))
        return print('Nothing changed.');
      approvals.grant(request, minutes);
      print(`Approved, once, for the next ${plural(minutes, 'minute')}. Tell the agent to repeat the call.`);
    });
}
