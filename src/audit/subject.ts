import type { AuditRecord, LoggedAction } from './record.ts';

/** What a record is about: its commands and paths, or else its tool or event. The dashboard runs this too. */
export function subjectOf({ actions, project, event, tool }: AuditRecord): string {
  const shortened = (path: string) =>
    path.startsWith(project) && /[\\/]/.test(path.charAt(project.length)) ? path.slice(project.length + 1) : path;
  const describe = ({ kind, command, path, url, server, tool }: LoggedAction) =>
    command ?? `${kind} ${path === undefined ? (url ?? `${server} ${tool}`) : shortened(path)}`;
  return actions.map(describe).join(', ') || (tool ?? event);
}

/** Spells out the characters that could hide or reorder a part of a command for whoever reads it. */
export const visible = (text: string): string =>
  text.replace(
    /(?![\n\t\u200d])[\p{Cc}\p{Cf}\u2028\u2029]/gu,
    (character) => String.raw`\u{${character.codePointAt(0)?.toString(16)}}`,
  );
