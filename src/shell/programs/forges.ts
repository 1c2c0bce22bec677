import type { Call } from '../call.ts';
import type { Program } from '../program.ts';
import {
  destroys,
  printsCredential,
  publishes,
  readsOnly,
  tool,
  when,
  withSwitch,
  type Subcommand,
} from '../subcommands.ts';

const VALUES = `-R --repo --hostname -t --title -b --body -F --body-file --notes-file -n --notes -X --method -f --field
  --raw-field -H --header --input -q --jq --search -S --desc --filename --target --visibility`;

const host = (call: Call) => (call.name === 'gh' ? 'GitHub' : 'GitLab');

/** Posts a title, a body or notes, given as text or in a file. */
const post: Subcommand = (call, rest) => {
  call.send(rest.values('-t', '--title', '-b', '--body', '-n', '--notes').join('\n'), host(call));
  for (const file of rest.values('-F', '--body-file', '--notes-file')) call.send(call.input([file]), host(call));
};

const gist: Subcommand = (call) => {
  const { operands } = call.options({ values: '-d --desc -f --filename -t --title' });
  call.send(call.input(operands.slice(2)), host(call));
};

const release: Subcommand = (call, rest) => {
  for (const asset of rest.operands.slice(1)) call.send(call.files.read(asset.replace(/#.*/, '')), host(call));
  if (!call.args.includes('create') || rest.has('--draft', '-d')) return post(call, rest);
  return publishes('publish a release and its tag', 'Make it a draft with `--draft`')(call, rest);
};

/** What can be made again at no cost. */
const MINOR_RESOURCE = /\/(?:labels|reactions|assignees|requested_reviewers|caches|comments|subscription|starred)\b/;

const api: Subcommand = (call, rest) => {
  const fields = rest.values('-f', '-F', '--field', '--raw-field');
  const files = [
    ...rest.values('--input'),
    ...rest.values('-F', '--field').flatMap((field) => /=@(.+)/.exec(field)?.[1] ?? []),
  ];
  for (const file of files) call.send(call.input([file]), host(call));
  const deletes = /^delete$/i.test(rest.value('-X', '--method') ?? '') && !MINOR_RESOURCE.test(rest.operands[0] ?? '');
  const mutates = fields.some((field) =>
    /^query=\s*mutation\b[^]*\bdelete(?:Repository|Ref|Issue|Project|BranchProtectionRule)/.test(field),
  );
  if (deletes || mutates)
    return destroys(`delete something on ${host(call)} for everyone`, 'Show it with a GET request')(call, rest);
};

const forGood = (what: string) => destroys(`${what} for everyone`, 'Show it with `view` or `list`');

export const programs: Program[] = [
  tool(
    'gh glab',
    {
      'repo delete': forGood('delete the repository with its issues and pull requests'),
      'repo archive': forGood('make the repository read-only'),
      'repo edit': when((rest) => rest.has('--visibility'), forGood('change who can see the repository')),
      'repo sync': withSwitch('--force', forGood("discard the branch's own commits")),
      'release delete|delete-asset': forGood('delete a release or its files'),
      'issue|gist|project|secret|variable|ssh-key|gpg-key|codespace delete|remove': forGood('delete it'),
      'release create|upload': release,
      'gist|snippet create|new': gist,
      // gh then resets the branch with git, which takes uncommitted edits with it.
      'pr checkout': withSwitch('--force -f', (call) => call.exec(['git', 'reset', '--hard'])),
      'pr merge': withSwitch('--admin', (call) =>
        call.hazard(
          'skip-checks',
          "`--admin` would merge past the branch's required checks and reviews.",
          'Merge with `--auto`, which waits for them.',
        ),
      ),
      'pr|mr|issue create|comment|edit|review|note': post,
      api,
      'auth token': printsCredential,
      'auth status': (call, rest) => (rest.has('-t', '--show-token') ? call.printCredential() : undefined),
      'config get .*token': printsCredential,
      '.* view|list|ls|status|diff|checks|watch': readsOnly,
      'search|status|version': readsOnly,
    },
    { values: VALUES },
  ),
];
