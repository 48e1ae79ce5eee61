import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from './serve.ts';

vi.mock('node:stream/consumers', () => ({ json: () => ({ checkpoint: { file: '', everySeconds: 60 } }) }));

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s asks a run to save', async (signal) => {
  const on = vi.spyOn(process, 'on').mockReturnValue(process);
  onTestFinished(() => on.mockRestore());
  let asked: boolean | undefined;
  await serve((_settings, _inputs, _out, { checkpoint }) => {
    for (const [event, listener] of on.mock.calls) if (event === signal) listener();
    asked = checkpoint?.stop.aborted;
    return Promise.resolve();
  });
  expect(asked).toBe(true);
});
