import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { existingFolder } from '../terminal.ts';

export function register(program: Command): void {
  program
    .command('mcp')
    .description("serve the project's context to an agent, as an MCP server on standard input and output")
    .option('--project <folder>', 'where the agent works', existingFolder, '.')
    .addOption(new Option('--plugin', 'started by the Claude Code plugin').hideHelp())
    .action(async ({ project, plugin }: { project: string; plugin?: boolean }) => {
      const cwd = resolve(project);
      const [{ serve }, { openGuide }] = await Promise.all([
        import('../../mcp/server.ts'),
        import('../../mcp/open-guide.ts'),
      ]);
      // Beside the server that `init` registered, the plugin's would only repeat every tool.
      const isSpare = plugin && (await import('../../install/companions.ts')).hasOwnServer(cwd, process.env);
      serve(isSpare ? undefined : openGuide(cwd, process.env));
    });
}
