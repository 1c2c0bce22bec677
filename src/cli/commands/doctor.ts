import type { Command } from 'commander';
import type { AgentName } from '../../core/event.ts';
import { EXIT } from '../exit-codes.ts';
import { agentOption } from '../setup-options.ts';
import { formatOption, print, printJson } from '../terminal.ts';

export function register(program: Command): void {
  program
    .command('doctor')
    .description('show for each agent whether the hooks are registered, trusted and firing')
    .addOption(agentOption())
    .addOption(formatOption())
    .action(async ({ agent, format }: { agent?: AgentName[]; format: string }) => {
      const { setupAt } = await import('../../install/setup.ts');
      const { describeDiagnosis, diagnose } = await import('../../install/doctor.ts');
      const setup = setupAt(process.cwd(), process.env);
      const diagnosis = await diagnose(setup, agent);
      if (format === 'json') printJson(diagnosis);
      else print(describeDiagnosis(setup, diagnosis));
      if (!diagnosis.healthy) process.exitCode = EXIT.failure;
    });
}
