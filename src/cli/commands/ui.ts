import type { Command } from 'commander';
import { messageOf } from '../../core/errors.ts';
import { locate } from '../../state/locations.ts';
import { portNumber, stopSignal } from '../serving.ts';
import { printUnredacted, warn } from '../terminal.ts';

export function register(program: Command): void {
  program
    .command('ui')
    .description('show your own log, approvals, checkpoints and policy in a browser')
    .option('--port <n>', 'the port (default: any that is free)', portNumber)
    .action(async ({ port = 0 }: { port?: number }) => {
      const { startLocalUi } = await import('../../server/local/local-ui.ts');
      const { env } = process;
      const report = (error: unknown) => warn(messageOf(error));
      const ui = await startLocalUi({ locations: locate(env), cwd: process.cwd(), env, port, report });
      const stopped = stopSignal();
      printUnredacted(`Open ${ui.url}/#token=${ui.secret}\nThe link works until you press Ctrl-C.`);
      await stopped;
      await ui.close();
    });
}
