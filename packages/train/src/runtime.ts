import { availableParallelism } from 'node:os';
import { chooseDevice, type SessionOptions } from '@threadwise/autograd';
import type { TaskContext } from '@threadwise/contracts';

/** Settles the device and the threads, and records both beside the result. */
export async function chooseRuntime(context: TaskContext): Promise<SessionOptions> {
  const { device, reason } = await chooseDevice(context.device);
  if (reason !== null) context.log(`using ${device}, since ${reason}`);
  const runtime = { device, threads: context.threads ?? availableParallelism() };
  context.record(runtime);
  return runtime;
}
