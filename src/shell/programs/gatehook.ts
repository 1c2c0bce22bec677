import type { Call } from '../call.ts';
import type { Program } from '../program.ts';
import { isKnown } from '../values.ts';

const FOR_PEOPLE = /^(?:trust|approve|init|login|logout|import|serve|ui|undo|uninstall|hook)$/;
const READS_ONLY = /^(?:check|rules|log|doctor|analyze|secrets|context|inspect|mcp|gate|completion|help)$/;

function refuse(call: Call, what: string): void {
  call.hazard(
    'self-protection',
    `\`${call.summary}\` ${what}.`,
    'Tell the person what is needed and why, and let them run it.',
  );
}

async function gatehook(call: Call, args = call.args): Promise<void> {
  const options = call.options({}, args);
  const [command = 'help', ...rest] = options.operands;
  if (command === 'sandbox') return call.exec(rest);
  const onlyLooks =
    options.has('--help', '-h') ||
    (/^(?:undo|approve)$/.test(command) && options.has('--list')) ||
    (/^(?:init|import|uninstall)$/.test(command) && options.has('--dry-run'));
  if (options.has('--update-baseline'))
    refuse(call, 'would accept the present findings, so that they are no longer reported');
  if (onlyLooks || READS_ONLY.test(command)) return;
  if (FOR_PEOPLE.test(command) || !isKnown(command))
    refuse(call, "changes what gatehook allows, which is a person's decision");
  call.unknown();
}

const HOOKS_OFF =
  /(?:^| )--(?:bare|safe-mode|setting-sources)\b|disableAllHooks|hooks\s*=\s*false|--disable[ =]\w*hooks|\bhooks (?:disable|remove)/;

export const programs: Program[] = [
  { names: ['gatehook', 'gatehook.js'], run: (call) => gatehook(call) },
  {
    names: ['node', 'bun'],
    partial: true,
    async run(call) {
      const at = call.args.findIndex((arg) => !arg.startsWith('-'));
      if (/(?:^|\/)gatehook(?:\.js)?$/.test(call.args[at] ?? '')) await gatehook(call, call.args.slice(at + 1));
    },
  },
  {
    names: ['npm', 'pnpm', 'yarn', 'bun'],
    partial: true,
    run(call) {
      const { operands } = call.options();
      const removes = operands.slice(0, 2).some((word) => /^(?:uninstall|un|remove|rm|r|unlink)$/.test(word));
      if (removes && operands.includes('gatehook')) refuse(call, 'would remove gatehook');
    },
  },
  {
    names: ['claude', 'codex', 'gemini', 'cursor-agent', 'copilot'],
    partial: true,
    run(call) {
      // A prompt is one word with spaces in it, and may talk about anything.
      const settings = call.args.filter((arg) => !arg.includes(' ') || /^(?:--settings=)?\{/.test(arg));
      if (HOOKS_OFF.test(settings.join(' '))) refuse(call, "would switch an agent's hooks off");
    },
  },
];
