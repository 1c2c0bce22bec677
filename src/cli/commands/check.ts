import { Option, type Command } from 'commander';
import type { Effect } from '../../core/effect.ts';
import { listSome, shellQuote } from '../../core/text.ts';
import { commandEvent } from '../../engine/command-event.ts';
import { decide } from '../../engine/decide.ts';
import { EXIT } from '../exit-codes.ts';
import { currentSetting } from '../setting.ts';
import { formatOption, print, printJson } from '../terminal.ts';

/** A read that shows nothing and a program whose name is a hole only explain how the verdict was reached. */
function isWorthShowing(effect: Effect): boolean {
  if (effect.kind === 'read') return effect.shown || effect.sentTo !== undefined;
  if (effect.kind === 'unknown') return effect.program !== '…';
  return effect.kind !== 'exec' || effect.argv[0] !== undefined;
}

function describe(effect: Effect): string {
  if (effect.kind === 'exec')
    return `run      ${effect.argv.map((word) => (word === undefined ? '?' : shellQuote(word))).join(' ')}`;
  if (effect.kind === 'hazard') return `risk     ${effect.rule}`;
  if (effect.kind === 'discard') return `discard  uncommitted work in ${listSome(effect.paths)}`;
  const details = Object.entries(effect).flatMap(([key, value]: [string, unknown]) => {
    if (key === 'kind' || key === 'content') return [];
    return typeof value === 'string' ? value : value === true ? `(${key})` : [];
  });
  return `${effect.kind.padEnd(8)} ${details.join(' ')}`;
}

export function register(program: Command): void {
  program
    .command('check')
    .description('explain what the guard would decide about a command, and run nothing')
    .argument('<command>', 'the command, quoted as one argument')
    .showHelpAfterError("Quote the command as one argument: gatehook check 'ls -la'")
    .addOption(new Option('--shell <shell>', 'its language').choices(['posix', 'powershell', 'cmd']).default('posix'))
    .addOption(formatOption())
    .action(async (command: string, options: { shell: 'posix' | 'powershell' | 'cmd'; format: string }) => {
      const { policy, project, locations, waiting } = await currentSetting();
      const event = commandEvent(command, process.cwd(), process.env, options.shell);
      const { verdict, effects } = await decide({ event, policy, project, locations }, { stages: ['judge'] });
      const { rule = null, reason = null, instead = null } = verdict.decision === 'pass' ? {} : verdict;
      if (verdict.decision !== 'pass') process.exitCode = EXIT.findings;

      if (options.format === 'json') return printJson({ decision: verdict.decision, rule, reason, instead, effects });
      const lines = [rule ? `${verdict.decision} [${rule}]: ${reason}` : 'pass', instead];
      const steps = [...new Set(effects.filter(isWorthShowing).map(describe))];
      if (steps.length > 0) lines.push('', 'It would:', ...steps.map((step) => `  ${step}`));
      if (effects.some(({ kind }) => kind === 'commit') && policy.gates.commit.length > 0) {
        lines.push('', `The commit gates would run first: ${policy.gates.commit.map(({ run }) => run).join('; ')}`);
      }
      if (waiting.length > 0) lines.push('', `Not in force until \`gatehook trust\`: ${waiting.join(', ')}.`);
      print(lines.filter((line) => line !== null).join('\n'));
    });
}
