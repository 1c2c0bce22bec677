import { visible } from '../../audit/subject.ts';
import type { Approval } from '../../team/api.ts';

/** Slack allows a text 3,000 characters. */
const MOST_CHARACTERS = 2900;

/** In rich text, Slack reads no markup, mention or link out of what a `text` element holds. */
const literal = (text: string, style?: { bold?: true; code?: true }) => ({
  type: 'text',
  text:
    visible(text)
      .slice(0, MOST_CHARACTERS)
      .replace(/\p{Surrogate}/gu, '') || ' ',
  style,
});

const section = (...elements: object[]) => ({ type: 'rich_text_section', elements });

const button = (text: string, fields: object) => ({ type: 'button', text: { type: 'plain_text', text }, ...fields });

function outcomeOf({ state, approver, note }: Approval): string {
  if (!approver) return 'Nobody answered in time.';
  return `${state === 'denied' ? 'Denied' : 'Approved'} by ${approver}${note ? `: ${note}` : '.'}`;
}

/** A request as Slack shows it: with buttons while it is pending, and with its outcome after that. */
export function messageFor(approval: Approval, dashboard: string | undefined) {
  const { id, state, machine, agent, cwd, call, rule, reason, effects } = approval;
  const isWhole = visible(call).length <= MOST_CHARACTERS;
  const details = [
    section(
      literal(machine, { bold: true }),
      literal(` (${agent}) asks to run this in `),
      literal(cwd, { code: true }),
    ),
    { type: 'rich_text_preformatted', elements: [literal(call)] },
    section(literal(rule, { code: true }), literal(` ${reason}`)),
    ...(effects.length > 0
      ? [
          {
            type: 'rich_text_list',
            style: 'bullet',
            elements: effects.map((effect) => section(literal(effect.slice(0, 300)))),
          },
        ]
      : []),
    ...(isWhole ? [] : [section(literal('This is only the start of the call. Read and approve it in the dashboard.'))]),
    ...(state === 'pending' ? [] : [section(literal(outcomeOf(approval), { bold: true }))]),
  ];
  const buttons = [
    // Nobody should approve what they have not been shown.
    ...(isWhole ? [button('Approve', { action_id: 'approve', value: id, style: 'primary' })] : []),
    button('Deny', { action_id: 'deny', value: id, style: 'danger' }),
    ...(dashboard ? [button('Open the dashboard', { action_id: 'open', url: `${dashboard}/#/approvals` })] : []),
  ];
  return {
    // Notifications show this, and read markup in it.
    text: state === 'pending' ? "An agent's call waits for approval." : 'A request for approval is settled.',
    blocks: [
      { type: 'rich_text', elements: details },
      ...(state === 'pending' ? [{ type: 'actions', elements: buttons }] : []),
    ],
  };
}
