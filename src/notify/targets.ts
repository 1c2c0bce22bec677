import { createHmac } from 'node:crypto';
import type { Environment } from '../core/event.ts';
import type { Post } from '../core/http.ts';
import { digest } from '../core/text.ts';
import type { Occasion, Target } from '../policy/sections/notify.ts';
import type { Notice } from './notice.ts';

const PAGERDUTY = 'https://events.pagerduty.com/v2/enqueue';

const SEVERITY: Record<Occasion, string> = {
  attention: 'warning',
  finished: 'info',
  denial: 'warning',
  approval: 'warning',
  'gave-up': 'error',
};

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };
const withoutMarkup = (text: string) => text.replace(/[&<>]/g, (character) => ENTITIES[character] ?? '');

const reasonOf = ({ rule, reason }: Notice) => (rule ? `[${rule}] ${reason}` : reason);

/** The variables that a target cannot do without. */
export const variablesOf = ({ urlEnv, secretEnv, routingKeyEnv }: Target): string[] =>
  [urlEnv, secretEnv, routingKeyEnv].filter((name) => name !== undefined);

/** Rich text is shown as it is, so that `<!channel>` in a command calls nobody. `text` is for the alert. */
function slack(notice: Notice) {
  const part = (type: string, text: string | undefined, style?: object) =>
    text ? [{ type, elements: [{ type: 'text', text, style }] }] : [];
  const elements = [
    ...part('rich_text_section', notice.title, { bold: true }),
    ...part('rich_text_section', reasonOf(notice)),
    ...part('rich_text_preformatted', notice.call),
  ];
  const blocks = [{ type: 'rich_text', elements }];
  return { text: withoutMarkup(notice.title), mrkdwn: false, unfurl_links: false, unfurl_media: false, blocks };
}

function pagerDuty(notice: Notice, key: string) {
  const { type, agent, session, project, rule, reason, call, title, time } = notice;
  return {
    routing_key: key,
    event_action: 'trigger',
    // An agent that tries the same thing again adds to one incident.
    dedup_key: digest(JSON.stringify([type, agent, session, rule, call])),
    client: 'gatehook',
    payload: {
      summary: [title, reasonOf(notice)].filter(Boolean).join(': ').slice(0, 1024),
      source: project,
      severity: SEVERITY[type],
      timestamp: time,
      component: agent,
      class: type,
      custom_details: { rule, reason, call, session },
    },
  };
}

/** As Standard Webhooks has it. The time is the attempt's, so that a receiver can refuse a replay. */
function signatureHeaders(id: string, body: string, secret: string): Record<string, string> {
  const key = secret.startsWith('whsec_') ? Buffer.from(secret.slice('whsec_'.length), 'base64') : secret;
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${signature}` };
}

/** For every target but the desktop. */
export function requestFor(target: Target, notice: Notice, env: Environment): Post {
  const valueOf = (name = '') => env[name] ?? '';
  const url = target.urlEnv ? valueOf(target.urlEnv) : (target.url ?? PAGERDUTY);
  if (target.type === 'slack') return { url, body: JSON.stringify(slack(notice)) };
  if (target.type === 'pagerduty')
    return { url, body: JSON.stringify(pagerDuty(notice, valueOf(target.routingKeyEnv))) };
  const body = JSON.stringify(notice);
  return { url, body, headers: signatureHeaders(notice.id, body, valueOf(target.secretEnv)) };
}

const APPLESCRIPT = ['on run argv', 'display notification (item 2 of argv) with title (item 1 of argv)', 'end run'];

const POWERSHELL =
  'Add-Type -AssemblyName System.Windows.Forms, System.Drawing; $icon = New-Object Windows.Forms.NotifyIcon; ' +
  '$icon.Icon = [Drawing.SystemIcons]::Information; $icon.Visible = $true; ' +
  '$icon.ShowBalloonTip(5000, $env:GATEHOOK_TITLE, $env:GATEHOOK_BODY, 1); Start-Sleep 5; $icon.Dispose()';

/** The text is never part of a script. */
export function desktopCommand(notice: Notice, platform = process.platform): { words: string[]; env?: Environment } {
  const body = [reasonOf(notice), notice.call].filter(Boolean).join('\n') || notice.project;
  if (platform === 'darwin')
    return { words: ['osascript', ...APPLESCRIPT.flatMap((line) => ['-e', line]), notice.title, body] };
  if (platform === 'win32') {
    return {
      words: ['powershell', '-NoProfile', '-Command', POWERSHELL],
      env: { GATEHOOK_TITLE: notice.title, GATEHOOK_BODY: body },
    };
  }
  // notify-send reads markup and backslash escapes in the body.
  return {
    words: ['notify-send', '--app-name=gatehook', '--', notice.title, withoutMarkup(body).replaceAll('\\', '\\\\')],
  };
}
