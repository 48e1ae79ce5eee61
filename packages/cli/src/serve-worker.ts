// The thread in which `serve` runs its model.
import { workerData } from 'node:worker_threads';
import { answerInWorker } from '@threadwise/server';
import { findModel, type LoadOptions } from './find-model.ts';

const { model, options } = workerData as { model: string; options: LoadOptions };
await answerInWorker(() => findModel(model, options), options);
