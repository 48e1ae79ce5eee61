import * as z from 'zod';
import type { Served } from './worker.ts';

const id = z.union([z.string(), z.int()]);
const request = z.strictObject({
  messages: z
    .array(
      z.looseObject({
        id,
        parent_id: id.nullish().describe('The id of the message answered.'),
        author: id.nullish(),
        time: z.union([z.string(), z.number()]).nullish(),
        text: z.string(),
        meta: z.string().optional().describe('For an input with +meta.'),
        context: z
          .union([z.string(), z.array(z.string())])
          .nullish()
          .describe(
            'Where no message has a parent_id: the text answered, or the earlier texts, oldest first.',
          ),
      }),
    )
    .describe('Whole threads, in any order.'),
  only: z.array(id).optional().describe('The messages to classify; by default all.'),
});

const json = (description: string, schema: z.ZodType) => ({
  description,
  content: { 'application/json': { schema: { ...z.toJSONSchema(schema), $schema: undefined } } },
});
const refusal = (description: string) => json(description, z.object({ error: z.string() }));

export function describeApi({ system, labels }: Served, version: string, hasToken: boolean): object {
  const answer = z.object({
    predictions: z.array(
      z.object({
        id: z.string(),
        label: z.string(),
        labels: z.array(z.string()).optional().describe('In a multilabel or multi-target task.'),
        flags: z
          .array(z.string())
          .optional()
          .describe("The labels that reach the pipeline's operating points."),
        probabilities: z.object(Object.fromEntries(labels.map((label) => [label, z.number()]))),
      }),
    ),
    skipped: z.array(z.object({ id: z.string(), reason: z.string() })),
    repairs: z.array(z.object({ kind: z.string(), count: z.int(), rule: z.string() })),
  });
  const health = z.object({
    status: z.literal('ok'),
    system: z.string(),
    task: z.string(),
    labels: z.array(z.string()),
  });
  const security = hasToken ? [{ token: [] }] : [];
  const unauthorised = hasToken && { 401: refusal('The token is missing or wrong.') };
  return {
    openapi: '3.1.0',
    info: { title: `threadwise: ${system}`, version },
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    paths: {
      '/health': { get: { responses: { 200: json('The model is open.', health) } } },
      '/metrics': {
        get: {
          security,
          responses: {
            200: { description: 'For Prometheus.', content: { 'text/plain': {} } },
            ...unauthorised,
          },
        },
      },
      '/classify': {
        post: {
          security,
          requestBody: { required: true, ...json('Threads.', request) },
          responses: {
            200: json('The predictions.', answer),
            400: refusal('The request is wrong, as the error says.'),
            ...unauthorised,
            413: refusal('The body is too large.'),
            415: refusal('The body is not application/json.'),
            503: refusal('The queue is full, or the server is stopping. Try again.'),
          },
        },
      },
    },
  };
}
