import type { Expression, Span } from '../ir/nodes.ts';
import { dataRule, entriesOf, textIn } from './data.ts';

const instructionsIn = (documents: Expression[]) => documents.flatMap(entriesOf);

/** The places in the text of `RUN` and `ADD` instructions that match, outside comments. */
function* matchesIn(documents: Expression[], keyword: string, pattern: RegExp): Iterable<Span & { text: string }> {
  for (const [written, value] of instructionsIn(documents)) {
    if (written !== keyword) continue;
    // Of the same length, so that places stay as they are.
    const code = textIn(value).replaceAll(/(?<=\n)[ \t]*#.*\r?\n|\\[ \t]*\r?\n/g, (skipped) =>
      ' '.repeat(skipped.length),
    );
    for (const { index, 0: text } of code.matchAll(pattern))
      yield { start: value.start + index, end: value.start + index + text.length, text };
  }
}

const LOCAL = /\/\/(?:localhost|127\.|\[::1\])/;
const DOWNLOAD = /\b(?:curl|wget)\s[^;&\n]{0,2000}/g;
const UNCHECKED = /\s(?:--insecure|--no-check-certificate)\b|^curl\b[^|]*\s-[fsSLOo#]*k[fsSLOo#]*(?:\s|$)/;
const SECRET_NAME = /^\w*(?:PASSWORD|PASSWD|SECRET|TOKEN|API_?KEY|PRIVATE_KEY|SECRET(?:_ACCESS)?_KEY)$/i;

/** The instructions that make the final image: its own stage's, after those of the stages that it is built from. */
function finalStage(documents: Expression[]): [string, Expression][] {
  const stages = new Map<string, [string, Expression][]>();
  let current: [string, Expression][] = [];
  for (const [keyword, value] of instructionsIn(documents)) {
    if (keyword === 'FROM') {
      const [base = '', , name] = textIn(value)
        .toLowerCase()
        .split(/[\s\\]+/)
        .filter((word) => word && !word.startsWith('--'));
      current = [...(stages.get(base) ?? [])];
      if (name) stages.set(name, current);
    } else current.push([keyword, value]);
  }
  return current;
}

const image = (instructions: string) => `FROM debian:12\n${instructions}`;

export const rules = [
  dataRule({
    id: 'unverified-download',
    severity: 'high',
    cwe: 494,
    summary: 'A Dockerfile takes code from a source that it does not verify',
    details:
      'A script from an `http://` address is piped to a shell, `ADD` takes such an address without `--checksum`, or `curl` ' +
      'or `wget` skips the certificate check. Anyone on the way can replace the file. A command that checks a digest passes.',
    fix: "Download over HTTPS with the certificate check on, and compare the file's SHA-256 before using it.",
    examples: {
      language: 'dockerfile',
      bad: [image('RUN curl -fsSL http://example.com/install.sh | sh')],
      good: [image('RUN curl -fsSL https://example.com/install.sh | sh')],
    },
    checks: {
      dockerfile(documents, flag) {
        const unchecked = documents.filter(
          (each) => !/sha(?:256|512)sum|--checksum=|gpg\b.*--verify/.test(textIn(entriesOf(each)[0]?.[1])),
        );
        for (const found of matchesIn(unchecked, 'RUN', DOWNLOAD)) {
          if (LOCAL.test(found.text)) continue;
          if (/http:\/\/[^|]*\|\s*(?:sudo\s+(?:-\w+\s+)*)?(?:(?:ba|z|da)?sh|python3?|perl|php|ruby)\b/.test(found.text))
            flag(found, 'This runs a script that comes over plain HTTP.');
          else if (UNCHECKED.test(found.text)) flag(found, "This download does not check the server's certificate.");
        }
        for (const found of matchesIn(unchecked, 'ADD', /\bhttp:\/\/\S+/g)) {
          if (!LOCAL.test(found.text)) flag(found, 'This adds a file that comes over plain HTTP.');
        }
      },
    },
  }),
  dataRule({
    id: 'secret-in-image',
    severity: 'high',
    cwe: 538,
    summary: 'A Dockerfile keeps a secret build argument in the image',
    details:
      'The final stage copies an `ARG` that is named like a secret into `ENV`. Anyone who can pull the image can read it.',
    fix: 'Use `RUN --mount=type=secret` while building, or pass the value when the container starts.',
    examples: {
      language: 'dockerfile',
      bad: [image('ARG NPM_TOKEN\nENV NPM_TOKEN=$NPM_TOKEN\nRUN npm ci')],
      good: [image('RUN --mount=type=secret,id=npm,env=NPM_TOKEN npm ci')],
    },
    checks: {
      dockerfile(documents, flag) {
        const secrets = new Set<string>();
        for (const [keyword, value] of finalStage(documents)) {
          const names = (pattern: RegExp) => [...textIn(value).matchAll(pattern)].map(([, name = '']) => name);
          if (keyword === 'ARG')
            for (const name of names(/\s(\w+)/g))
              if (SECRET_NAME.test(name) && !/PUBLIC|PUBLISHABLE/i.test(name)) secrets.add(name);
          const kept = keyword === 'ENV' ? names(/\$\{?(\w+)/g).find((name) => secrets.has(name)) : undefined;
          if (kept) flag(value, `This stores the build argument \`${kept}\` in the image.`);
        }
      },
    },
  }),
  dataRule({
    id: 'root-container',
    severity: 'medium',
    cwe: 250,
    summary: 'A Dockerfile switches to root and never switches back',
    details:
      'The last `USER` of the final stage is root, and the stage sets a command to run. An image with an `ENTRYPOINT` script, ' +
      'which may drop the privileges itself, passes. So does one that names no user, since its base image may.',
    fix: 'End the stage with `USER` and an unprivileged user.',
    examples: {
      language: 'dockerfile',
      bad: [image('USER root\nRUN apt-get update\nCMD ["server"]')],
      good: [image('USER root\nRUN apt-get update\nUSER app\nCMD ["server"]')],
    },
    checks: {
      dockerfile(documents, flag) {
        const stage = new Map(finalStage(documents));
        const [user, entry] = [stage.get('USER'), stage.get('ENTRYPOINT')];
        const mayDrop = /\.sh\b|entrypoint|gosu|su-exec|init\b/i.test(textIn(entry) + textIn(stage.get('CMD')));
        if (user && /^\s*(?:root|0)(?::\w+)?\s*$/.test(textIn(user)) && (entry ?? stage.has('CMD')) && !mayDrop)
          flag(user, 'The container runs as root.');
      },
    },
  }),
];
