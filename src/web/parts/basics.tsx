import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { visible } from '../../audit/subject.ts';
import { fullTime, shortTime } from '../format.ts';

interface Parent {
  children?: ComponentChildren;
}

export const Heading = ({ title, about, children }: Parent & { title: string; about?: ComponentChildren }) => (
  <div class="heading">
    <div>
      <h1>{title}</h1>
      {about && <p>{about}</p>}
    </div>
    {children && <div class="buttons">{children}</div>}
  </div>
);

export const Card = ({ title, children }: Parent & { title: string }) => (
  <section class="card" aria-label={title}>
    <h2>{title}</h2>
    {children}
  </section>
);

export const Empty = ({ title, children }: Parent & { title: string }) => (
  <div class="card empty">
    <strong>{title}</strong>
    {children && <p>{children}</p>}
  </div>
);

export const Problem = ({ text }: { text?: string }) =>
  text ? (
    <p class="problem" role="alert">
      {text}
    </p>
  ) : null;

/** `tone` is a decision, a severity or a request's state. */
export const Badge = ({ tone, children }: Parent & { tone: string }) => (
  <span class="badge" data-tone={tone}>
    {children}
  </span>
);

export const Time = ({ time }: { time: string }) => (
  <time dateTime={time} title={fullTime(time)}>
    {shortTime(time)}
  </time>
);

export const Command = ({ text }: { text: string }) => <pre class="command">{visible(text)}</pre>;

/** gatehook's messages set commands in backticks. */
export const Prose = ({ text }: { text: string }) => (
  <p class="prose">
    {visible(text)
      .split(/`([^`\n]+)`/)
      .map((piece, index) => (index % 2 === 1 ? <code key={index}>{piece}</code> : piece))}
  </p>
);

export const Facts = ({ facts }: { facts: Record<string, ComponentChildren> }) => (
  <dl class="facts">
    {Object.entries(facts).map(
      ([name, value]) =>
        value && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);

interface Explained {
  reason?: string;
  instead?: string;
  effects?: string[];
}

/** What a rule has against a call. */
export function Explanation({ reason, instead, effects = [] }: Explained) {
  return (
    <>
      {reason && <Prose text={reason} />}
      {effects.length > 0 && (
        <div>
          <h3>What is at stake</h3>
          <ul class="effects">
            {effects.map((effect) => (
              <li key={effect}>
                <Prose text={effect} />
              </li>
            ))}
          </ul>
        </div>
      )}
      {instead && (
        <div>
          <h3>The way forward</h3>
          <Prose text={instead} />
        </div>
      )}
    </>
  );
}

/** A browser lets only a secure page copy. Elsewhere the text beside it can still be selected. */
export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState<string>();
  const copy = () =>
    void navigator.clipboard.writeText(text).then(
      () => setCopied(text),
      () => setCopied(undefined),
    );
  return isSecureContext ? <button onClick={copy}>{copied === text ? 'Copied' : 'Copy'}</button> : null;
}

/** The handler of a form that is never sent as one. */
export const submitted = (use: (field: (name: string) => string, form: HTMLFormElement) => void) => (event: Event) => {
  event.preventDefault();
  const form = event.currentTarget as HTMLFormElement;
  const fields = new FormData(form);
  use((name) => ((fields.get(name) as string | null) ?? '').trim(), form);
};
