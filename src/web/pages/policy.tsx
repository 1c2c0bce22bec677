import { useEffect, useState } from 'preact/hooks';
import type { PolicyVersion, Trial } from '../../team/api.ts';
import { ask, change, useAction, useData } from '../api.ts';
import { Badge, Card, Command, Explanation, Heading, Problem, submitted, Time } from '../parts/basics.tsx';
import type { PageProps } from '../route.ts';

const EXAMPLE = `# For example:
rules:
  publish: ask
  infra-destroy: deny
commands:
  - match: terraform apply
    decision: ask
    reason: Changes to production need a second look.`;

const VERDICTS = { pass: 'Passes', ask: 'Asks the person', defer: 'Needs an approver', deny: 'Denied' };

interface Draft {
  text: string;
  /** The version that the editing began from. */
  base: number;
}

/** Outlives the page, so that a look at another one loses no edit. */
let keptDraft: Draft | undefined;
addEventListener('beforeunload', (event) => keptDraft && event.preventDefault());

function TryCommand({ draft, isLocal }: { draft: string | undefined; isLocal: boolean }) {
  const [result, setResult] = useState<Trial>();
  const { run, busy, error } = useAction();
  useEffect(() => setResult(undefined), [draft]);
  const judge = (command: string) =>
    run(async () => {
      setResult(undefined);
      setResult(await ask<Trial>('POST', 'v1/policy/try', { command, text: draft }));
    });
  return (
    <Card title="Try a command">
      <p class="muted">
        Judged under the text in the editor, saved or not,{' '}
        {isLocal ? 'in the folder where the dashboard was started' : 'from the command alone'}. Nothing is run.
      </p>
      <form class="answer" onSubmit={submitted((field) => judge(field('command')))}>
        <input
          class="mono"
          name="command"
          aria-label="Command"
          placeholder="git push --force"
          required
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
        />
        <button disabled={busy}>Try</button>
      </form>
      <Problem text={error} />
      <div class="stack trial" role="status">
        {result && (
          <>
            <div class="line">
              <Badge tone={result.decision === 'pass' ? 'approved' : result.decision}>
                {VERDICTS[result.decision]}
              </Badge>
              {result.rule && <code>{result.rule}</code>}
            </div>
            <Explanation {...result} />
          </>
        )}
      </div>
    </Card>
  );
}

function History({ mayEdit }: { mayEdit: boolean }) {
  const { data, error } = useData<{ versions: PolicyVersion[] }>('v1/policy/versions');
  const action = useAction();
  const rollBack = (version: number) => action.run(() => change('POST', 'v1/policy/rollback', { version }));
  return (
    <Card title="History">
      <Problem text={error ?? action.error} />
      {data?.versions.length === 0 && <p class="muted">Each save becomes a version that you can roll back to.</p>}
      {data?.versions.map(({ version, text, author, note, created }, index) => (
        <details key={version} class="version">
          <summary>
            <b>Version {version}</b> {index === 0 && <Badge tone="approved">In force</Badge>}
            <small>
              {note && `${note} · `}
              {author} · {created && <Time time={created} />}
            </small>
          </summary>
          <Command text={text} />
          {mayEdit && index > 0 && (
            <button disabled={action.busy} onClick={() => rollBack(version)}>
              Roll back to version {version}
            </button>
          )}
        </details>
      ))}
    </Card>
  );
}

export function Policy({ me }: PageProps) {
  const { data: saved, error } = useData<PolicyVersion>('v1/policy');
  const [draft, setDraft] = useState(keptDraft);
  const [done, setDone] = useState<PolicyVersion>();
  const saving = useAction();
  if (!saved) return <Problem text={error} />;

  const mayEdit = me.role === 'admin';
  const edit = (next: Draft | undefined) => setDraft((keptDraft = next));
  const save = (note: string, form: HTMLFormElement) =>
    saving.run(async () => {
      setDone(await change<PolicyVersion>('PUT', 'v1/policy', { ...draft, note }));
      edit(undefined);
      form.reset();
    });
  const text = draft?.text ?? saved.text;
  const about = me.local ? (
    <>
      Your own file, <code>{saved.path}</code>. A project's policy lies over it.
    </>
  ) : (
    <>
      No person or project can loosen it. Here, <code>ask</code> means that an approver decides.
    </>
  );
  return (
    <>
      <Heading title="Policy" about={about} />
      <div class="columns uneven">
        <Card
          title={
            me.local
              ? 'gatehook.yaml'
              : saved.version > 0
                ? `Version ${saved.version}`
                : 'No policy yet: the defaults hold'
          }
        >
          <div class="editor">
            <pre aria-hidden="true">{text.split('\n').map((_, index) => `${index + 1}\n`)}</pre>
            <textarea
              aria-label="Policy, as YAML"
              value={text}
              placeholder={EXAMPLE}
              readOnly={!mayEdit}
              spellcheck={false}
              autocapitalize="off"
              wrap="off"
              rows={Math.max(16, text.split('\n').length + 1)}
              onInput={({ currentTarget: { value } }) =>
                edit(value === saved.text ? undefined : { text: value, base: draft?.base ?? saved.version })
              }
            />
          </div>
          <Problem text={draft && saving.error} />
          {mayEdit && (
            <form class="answer" onSubmit={submitted((field, form) => draft && save(field('note'), form))}>
              {!me.local && (
                <input name="note" aria-label="What changed" placeholder="What changed, and why" maxLength={500} />
              )}
              <button type="button" disabled={!draft} onClick={() => edit(undefined)}>
                Discard
              </button>
              <button class="primary" disabled={!draft || saving.busy}>
                Save
              </button>
            </form>
          )}
          {!draft && done?.version === saved.version && (
            <p class="muted" role="status">
              Saved. {me.local ? 'It holds from the next event.' : 'Machines that are at work have it within seconds.'}
            </p>
          )}
        </Card>
        <div class="stack">
          <TryCommand draft={draft?.text} isLocal={me.local} />
          {!me.local && <History mayEdit={mayEdit} />}
        </div>
      </div>
    </>
  );
}
