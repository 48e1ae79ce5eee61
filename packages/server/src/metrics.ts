import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

/** No label of a metric holds anything that a client chose. */
export function createMetrics(waiting: () => number) {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  new Gauge({
    name: 'threadwise_queued_requests',
    help: 'Requests that wait for the model.',
    registers,
    collect() {
      this.set(waiting());
    },
  });
  return {
    registry,
    seconds: new Histogram({
      name: 'threadwise_request_seconds',
      help: 'The time to answer a request.',
      labelNames: ['route', 'status'],
      registers,
    }),
    predictions: new Counter({
      name: 'threadwise_predictions_total',
      help: 'Messages classified.',
      registers,
    }),
  };
}
