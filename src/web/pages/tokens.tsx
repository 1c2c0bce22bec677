import { useState } from 'preact/hooks';
import type { Role, Token } from '../../team/api.ts';
import { change, useAction, useData } from '../api.ts';
import { Badge, Card, Command, CopyButton, Heading, Problem, submitted, Time } from '../parts/basics.tsx';

const ROLES: Record<Role, string> = {
  agent: 'For a machine or a CI job. It pulls the policy, ships events and asks for approval.',
  approver: 'For a person. It reads the audit trail and answers requests.',
  admin: 'For a person. It also changes the policy and makes tokens.',
};

type Made = Token & { secret: string };

const Secret = ({ made: { name, role, secret } }: { made: Made }) => (
  <div class="secret" role="status">
    <p>
      The token for <b>{name}</b>. Copy it now: it is not shown again.
    </p>
    <div class="answer">
      <Command text={secret} />
      <CopyButton text={secret} />
    </div>
    {role === 'agent' && (
      <p>
        On the machine, run <code>gatehook login {location.origin + location.pathname.replace(/\/$/, '')}</code> and
        paste it.
      </p>
    )}
  </div>
);

function NewToken() {
  const [role, setRole] = useState<Role>('agent');
  const [made, setMade] = useState<Made>();
  const { run, busy, error } = useAction();
  const make = submitted((field, form) =>
    run(async () => {
      setMade(
        await change<Made>('POST', 'v1/tokens', { name: field('name'), role, slackUser: field('slack') || undefined }),
      );
      for (const input of form.querySelectorAll('input')) input.value = '';
    }),
  );
  return (
    <Card title="New token">
      <form class="answer" onSubmit={make}>
        <label>
          Name
          <input name="name" required maxLength={100} autocomplete="off" placeholder="The person or the machine" />
        </label>
        <label>
          Role
          <select value={role} onChange={({ currentTarget }) => setRole(currentTarget.value as Role)}>
            {Object.keys(ROLES).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        {role !== 'agent' && (
          <label>
            Slack member ID (optional)
            <input name="slack" autocomplete="off" placeholder="U012AB3CD" />
          </label>
        )}
        <button class="primary" disabled={busy}>
          Make the token
        </button>
      </form>
      <p class="muted">{ROLES[role]}</p>
      <Problem text={error} />
      {made && <Secret made={made} />}
    </Card>
  );
}

export function Tokens() {
  const { data, error } = useData<{ tokens: Token[] }>('v1/tokens');
  const action = useAction();
  const revoke = ({ id, name }: Token) => {
    if (confirm(`Revoke the token of ${name}? It cannot be brought back.`))
      action.run(() => change('DELETE', `v1/tokens/${id}`));
  };
  return (
    <>
      <Heading title="Tokens" about="The server keeps only a hash of each." />
      <NewToken />
      <Problem text={error ?? action.error} />
      {data && (
        <ol class="card rows" aria-label="Tokens">
          {data.tokens.map((token) => (
            <li key={token.id} class="row token">
              <div class="subject">
                <b>{token.name}</b>
                <small>
                  Made <Time time={token.created} />
                  {token.slackUser && ` · Slack ${token.slackUser}`}
                </small>
              </div>
              <Badge tone={token.role === 'agent' || token.revoked ? 'pass' : 'accent'}>{token.role}</Badge>
              {token.revoked ? (
                <small>
                  Revoked <Time time={token.revoked} />
                </small>
              ) : (
                <button class="danger" aria-label={`Revoke ${token.name}`} onClick={() => revoke(token)}>
                  Revoke
                </button>
              )}
            </li>
          ))}
        </ol>
      )}
    </>
  );
}
