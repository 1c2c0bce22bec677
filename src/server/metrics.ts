import type { MiddlewareHandler } from 'hono';
import { routePath } from 'hono/route';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Decision } from '../core/verdict.ts';
import type { Env } from './access.ts';

/** One replica's figures, for Prometheus. */
export class Metrics {
  readonly registry = new Registry();
  private readonly own = { registers: [this.registry] };

  readonly stored = new Counter({ ...this.own, name: 'gatehook_events_stored_total', help: 'Audit records stored.' });
  readonly errors = new Counter({ ...this.own, name: 'gatehook_errors_total', help: 'Failures that were logged.' });

  private readonly decisions = new Counter({
    ...this.own,
    name: 'gatehook_decisions_total',
    help: 'Decisions of the hook endpoint.',
    labelNames: ['decision'],
  });

  private readonly requests = new Histogram({
    ...this.own,
    name: 'gatehook_request_duration_seconds',
    help: 'Time to answer a request.',
    labelNames: ['method', 'route', 'status'],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 30],
  });

  constructor(countPending: () => Promise<number>) {
    collectDefaultMetrics({ register: this.registry });
    new Gauge({
      ...this.own,
      name: 'gatehook_approvals_pending',
      help: 'Requests that wait for an approver, on all replicas together.',
      async collect() {
        // The other figures matter most when the database is down.
        this.set(await countPending().catch(() => NaN));
      },
    });
  }

  decided(decision: Decision): void {
    this.decisions.inc({ decision });
  }

  readonly timing: MiddlewareHandler<Env> = async (c, next) => {
    const started = performance.now();
    await next();
    const labels = { method: c.req.method, route: routePath(c), status: c.res.status };
    this.requests.observe(labels, (performance.now() - started) / 1000);
  };
}
