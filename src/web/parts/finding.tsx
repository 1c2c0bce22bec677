import type { ComponentChildren } from 'preact';
import type { Finding, Location } from '../../core/finding.ts';
import { Badge, Prose } from './basics.tsx';

const Place = ({ path, line }: Location) => (
  <code>
    {path}:{line}
  </code>
);

export function FindingCard({ finding, children }: { finding: Finding; children?: ComponentChildren }) {
  const { severity, rule, cwe, message, fix, trace = [] } = finding;
  const roleOf = (index: number) => (index === 0 ? 'Source' : index === trace.length - 1 ? 'Sink' : '');
  return (
    <article class="card">
      <div class="line">
        <Badge tone={severity}>{severity}</Badge>
        <h2>{rule}</h2>
        {cwe && <span class="muted">CWE-{cwe}</span>}
        <span class="end">
          <Place {...finding} />
        </span>
      </div>
      <Prose text={message} />
      {trace.length > 0 && (
        <ol class="trace" aria-label="From source to sink">
          {trace.map((step, index) => (
            <li key={index} data-role={roleOf(index)}>
              <b>{roleOf(index)}</b>
              <div>
                <Place {...step} />
                <Prose text={step.note} />
              </div>
            </li>
          ))}
        </ol>
      )}
      <div>
        <h3>Fix</h3>
        <Prose text={fix} />
      </div>
      {children}
    </article>
  );
}
