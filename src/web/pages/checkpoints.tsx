import { visible } from '../../audit/subject.ts';
import type { CheckpointSummary } from '../../team/api.ts';
import { useData } from '../api.ts';
import { folderName } from '../format.ts';
import { Badge, CopyButton, Empty, Heading, Problem, Time } from '../parts/basics.tsx';

const MOST_NAMED = 6;

function changesOf({ changed }: CheckpointSummary): string {
  if (!changed) return 'the call was not seen to end';
  const rest = changed.length - MOST_NAMED;
  return `changed ${changed.slice(0, MOST_NAMED).join(', ') || 'no file'}${rest > 0 ? ` and ${rest} more` : ''}`;
}

export function Checkpoints() {
  const { data, error } = useData<{ checkpoints: CheckpointSummary[] }>('v1/checkpoints');
  return (
    <>
      <Heading
        title="Checkpoints"
        about="The files as they were before each call. The command shows what it would put back, and asks first."
      />
      <Problem text={error} />
      {data?.checkpoints.length === 0 && (
        <Empty title="No checkpoints yet">One is taken before each call that may change a file.</Empty>
      )}
      {data?.checkpoints[0] && (
        <ol class="card rows" aria-label="Checkpoints">
          {data.checkpoints.map((checkpoint) => (
            <li key={checkpoint.id} class="row checkpoint">
              <Time time={checkpoint.time} />
              <div class="subject">
                <span class="mono">{visible(checkpoint.call)}</span>
                <small>
                  {checkpoint.lostWork && <Badge tone="deny">Lost work</Badge>} {folderName(checkpoint.project)} ·{' '}
                  {changesOf(checkpoint)}
                </small>
              </div>
              <div class="line">
                <code>gatehook undo {checkpoint.id}</code>
                <CopyButton text={`gatehook undo ${checkpoint.id}`} />
              </div>
            </li>
          ))}
        </ol>
      )}
    </>
  );
}
