import { restoreRedactedPath } from '../state/markers.ts';
import type { AuditRecord } from './record.ts';

/** The log has a marker for any secret in a project's path. */
export const isOfProject = ({ project }: AuditRecord, root: string): boolean =>
  project === root || (project.includes('[redacted ') && restoreRedactedPath(project) === root);
