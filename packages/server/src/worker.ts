/** The side of the server that holds the model. An encoder blocks its thread, so this has one of its own. */
import { on } from 'node:events';
import { parentPort } from 'node:worker_threads';
import { isUserError, readsVectors, UserError } from '@threadwise/contracts';
import {
  answerAll,
  type Classifier,
  openClassifier,
  prepare,
  type Prepared,
  type RuntimeOptions,
  type SavedModel,
  type ThreadRequest,
  warningsOf,
} from '@threadwise/inference';
import { inTurn } from '@threadwise/lists';
import * as z from 'zod';

/** What the worker says once the model is open. */
export interface Served {
  system: string;
  task: string;
  labels: string[];
}

export interface Reply {
  status: 200 | 400 | 500;
  /** JSON. */
  body: string;
  predictions: number;
}

export type WorkerEvent = { ready: Served } | { mistake: string } | { log: string } | { replies: Reply[] };

/** Each message to the worker is a batch of bodies, as they came, or null to end. */
export async function answerInWorker(
  find: () => Promise<SavedModel>,
  options: RuntimeOptions,
): Promise<void> {
  const port = parentPort!;
  const send = (event: WorkerEvent) => port.postMessage(event);
  try {
    const saved = await find();
    if (readsVectors(saved.description))
      throw new UserError(
        `The system ${saved.description.system} reads vectors made elsewhere, so it cannot be served.`,
      );
    const classifier = await openClassifier(saved, { ...options, log: (log) => send({ log }) });
    await warmUp(classifier);
    for (const warning of warningsOf(saved)) send({ log: `warning: ${warning}` });
    send({
      ready: {
        system: saved.description.system,
        task: saved.space.labelling.task,
        labels: classifier.labels,
      },
    });
    for await (const [bodies] of on(port, 'message') as AsyncIterable<[string[] | null]>) {
      if (bodies === null) break;
      send({ replies: await repliesTo(bodies, saved, classifier) });
    }
    await classifier.release();
  } catch (error) {
    if (!isUserError(error)) throw error;
    send({ mistake: error.message });
  }
}

/** The runtime opens at the first prediction. No client should wait for that, or be the one to find that it fails. */
async function warmUp(classifier: Classifier): Promise<void> {
  const claim = {
    parent: null,
    thread: 'a',
    text: 'a',
    depth: 0,
    localId: 0,
    minutes: 0,
    turns: 1,
    users: 1,
    meta: '',
  };
  const messages = [
    { ...claim, id: 'a' },
    { ...claim, id: 'b', parent: 'a', depth: 1 },
  ];
  await answerAll(classifier, [
    { forest: { messages, items: [{ id: 'b', message: 'b', label: '' }] }, skipped: [], repairs: [] },
  ]);
}

async function repliesTo(bodies: string[], saved: SavedModel, classifier: Classifier): Promise<Reply[]> {
  const requests = bodies.map((body) => {
    try {
      return prepare(saved, parse(body));
    } catch (error) {
      return failure(error);
    }
  });
  const sound = requests.filter((request) => 'forest' in request);
  const replies = await answering(classifier, sound);
  return requests.map((request) => ('forest' in request ? replies.shift()! : request));
}

/** If a batch fails, each request is tried alone, so that only the one at fault hears of it. */
async function answering(classifier: Classifier, requests: Prepared[]): Promise<Reply[]> {
  try {
    const answers = await answerAll(classifier, requests);
    return answers.map((answer) => ({
      status: 200,
      body: JSON.stringify(answer),
      predictions: answer.predictions.length,
    }));
  } catch (error) {
    return requests.length === 1
      ? [failure(error)]
      : (await inTurn(requests, (one) => answering(classifier, [one]))).flat();
  }
}

const requestSchema = z.strictObject({ messages: z.array(z.unknown()), only: z.unknown().optional() });

function parse(body: string): ThreadRequest {
  let json: unknown;
  try {
    json = JSON.parse(body);
  } catch {
    throw new UserError('The body is not JSON.');
  }
  const parsed = requestSchema.safeParse(json);
  if (!parsed.success)
    throw new UserError(
      'The body must be an object with a list as "messages", perhaps "only", and no other key.',
    );
  return parsed.data as ThreadRequest;
}

/** Any other error's words are not ours, and may quote a text. */
function failure(error: unknown): Reply {
  const [status, message] = isUserError(error)
    ? ([400, error.message] as const)
    : ([500, 'The model failed.'] as const);
  return { status, body: JSON.stringify({ error: message }), predictions: 0 };
}
