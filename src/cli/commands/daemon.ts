import type { Command } from 'commander';
import { plural } from '../../core/text.ts';
import { controlAll } from '../../daemon/client.ts';
import { locate } from '../../state/locations.ts';
import { formatOption, print, printJson } from '../terminal.ts';

export function register(program: Command): void {
  const daemon = program.command('daemon').description('look at or stop the background process that answers hooks');

  daemon
    .command('status')
    .description('show the running daemon')
    .addOption(formatOption())
    .action(async ({ format }: { format: string }) => {
      const daemons = await controlAll(locate(process.env), ':status');
      if (format === 'json') return printJson(daemons);
      if (daemons.length === 0) print('No daemon is running. The next hook starts one.');
      for (const { build, pid, uptimeSeconds, events, memoryBytes } of daemons) {
        const megabytes = Math.round(memoryBytes / 1e6);
        print(
          `Running: pid ${pid}, build ${build}, up ${uptimeSeconds} s, ${plural(events, 'event')}, ${megabytes} MB`,
        );
      }
    });

  daemon
    .command('stop')
    .description('stop it, once its running calls are answered')
    .action(async () => {
      const stopped = await controlAll(locate(process.env), ':stop');
      print(stopped.length === 0 ? 'No daemon is running.' : `Stopped ${plural(stopped.length, 'daemon')}.`);
    });
}
