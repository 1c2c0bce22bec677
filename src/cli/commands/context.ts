import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { type Input, isRequired, type Parameter, toolEntries, type ToolName } from '../../guide/tools.ts';
import { EXIT } from '../exit-codes.ts';
import { currentSetting } from '../setting.ts';
import { positiveInteger, print } from '../terminal.ts';

const isPositional = (parameter: Parameter) => isRequired(parameter) || parameter.type === 'texts';

function addParameter(command: Command, name: string, parameter: Parameter): void {
  const { type, description } = parameter;
  const added = isPositional(parameter)
    ? new Argument(type === 'texts' ? `[${name}...]` : `<${name}>`, description)
    : new Option(type === 'flag' ? `--${name}` : `--${name} <${name}>`, description);
  if (parameter.type === 'choice') added.choices(parameter.choices);
  if (parameter.type === 'number') {
    added.argParser((text) => {
      if (positiveInteger(text) > parameter.most) throw new InvalidArgumentError(`The most is ${parameter.most}.`);
      return Number(text);
    });
  }
  if (added instanceof Argument) command.addArgument(added);
  else command.addOption(added);
}

async function ask(name: ToolName, input: Input<ToolName>): Promise<void> {
  const { openGuide } = await import('../../mcp/open-guide.ts');
  const guide = openGuide(process.cwd(), process.env);
  try {
    const { text, objects } = await guide.ask(name, input);
    print(text);
    if (objects) process.exitCode = EXIT.findings;
  } finally {
    await guide.close();
  }
}

export function register(program: Command): void {
  const context = program
    .command('context')
    .description("ask what the MCP server answers: about the project's code, rules and dependencies")
    // With their aliases and arguments, the names would leave no room for the descriptions.
    .configureHelp({ subcommandTerm: (command) => command.name() });
  context
    .command('brief')
    .description('What an agent is told when a session starts.')
    .action(async () => {
      const { briefFor } = await import('../../guide/brief.ts');
      print(await briefFor({ ...(await currentSetting()), env: process.env }));
    });
  for (const [name, { description, parameters }] of toolEntries) {
    const command = context.command(name.replace('_', '-')).description(description);
    if (name.includes('_')) command.alias(name);
    if ('query' in parameters || 'command' in parameters)
      command.showHelpAfterError('Quote several words as one argument.');
    for (const [key, parameter] of Object.entries(parameters)) addParameter(command, key, parameter);
    const positional = Object.entries(parameters).flatMap(([key, parameter]) => (isPositional(parameter) ? key : []));
    command.action(() => {
      const given = Object.fromEntries(positional.map((key, at) => [key, command.processedArgs[at] as unknown]));
      return ask(name, { ...command.opts(), ...given });
    });
  }
}
