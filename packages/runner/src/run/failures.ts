import { isUserError, UserError } from '@threadwise/contracts';

/** A task died of something other than a user's mistake. */
export class TaskCrash extends Error {
  override name = 'TaskCrash';
}

/** Whether the message says all. A system call's error, such as a full disk, names its path and its cause. */
export function isExplained(error: unknown): error is Error {
  return isUserError(error) || error instanceof TaskCrash || (error instanceof Error && 'syscall' in error);
}

export function failureMessage(id: string, reason: string, log: string): string {
  return `${id}: ${reason}\n  Log: ${log}`;
}

/** For a failure whose log is about to be removed. */
export function withoutLogs(message: string): string {
  return message.replace(/\n {2}Log: .*/g, '');
}

/** Says each reason once, after all the tasks that failed for it. It takes text, which is all that Nx hands back. */
export function mergeMessages(messages: string[]): string {
  const byReason = new Map<string, { ids: string[]; logs: string[] }>();
  for (const message of new Set(messages)) {
    const [, id, reason = message, log] = /^(\S+): (.*)\n {2}Log: (.*)$/s.exec(message) ?? [];
    const group = byReason.get(reason) ?? { ids: [], logs: [] };
    byReason.set(reason, id && log ? { ids: [...group.ids, id], logs: [...group.logs, log] } : group);
  }
  return [...byReason]
    .map(([reason, { ids, logs }]) =>
      ids.length > 0 ? failureMessage(ids.join(', '), reason, logs.join('\n  Log: ')) : reason,
    )
    .join('\n\n');
}

/** One error for several. It is a user's mistake only if each of them is. */
export function mergeErrors(errors: unknown[]): unknown {
  if (!errors.every(isExplained)) return errors.find((error) => !isExplained(error));
  const message = mergeMessages(errors.map(({ message }) => message));
  return errors.every(isUserError) ? new UserError(message) : new TaskCrash(message);
}
