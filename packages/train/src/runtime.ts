import { availableParallelism } from 'node:os';
import { chooseDevice, type SessionOptions } from '@threadwise/autograd';
import type { TaskContext } from '@threadwise/contracts';

/** Settles the device and the threads, and records both beside the result. */
export async function chooseRuntime(context: TaskContext): Promise<SessionOptions> {
  const runtime = {
    device: await chooseDevice(context.device),
    threads: context.threads ?? availableParallelism(),
  };
  context.record(runtime);
  return runtime;
}
