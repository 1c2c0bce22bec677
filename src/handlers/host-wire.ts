/** Sets a reply apart from whatever a check prints. */
export const REPLY_MARK = '\u001egatehook:';

export interface HostReply {
  id: number;
  /** The code is loaded, and its time begins. The reply proper follows. */
  started?: boolean;
  result?: unknown;
  error?: string;
}
