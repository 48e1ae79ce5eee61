import { expect, test } from 'vitest';
import { arithmeticOnly } from './arithmetic-only.js';

const noticesEdit = (source: string) => arithmeticOnly(source) !== arithmeticOnly(source.replace('7', '8'));

test.each([
  "if (random.below(7) < 0) throw new Error('no');",
  "if (!advance(state, 7)) throw new Error('no');",
  "if (!delete table[7]) throw new Error('no');",
  "try { if (x > 7) throw new Error('no'); y = x; } catch { y = 0; }",
  'try { throw 7; } catch (value) { y = value; }',
  'tape.record(7);',
  'runtime.progress({ done: (step += 7) });',
  'runtime.log(`${rows.splice(7).length} left out`);',
  'const loss = new SquaredError(7);',
  'const width = z.number().max(7).catch(0);',
  'const rate = z.union([z.number().max(7), z.number().transform(() => 0)]);',
])('an edit to %s can change bytes, and is kept', (source) => {
  expect(noticesEdit(source)).toBe(true);
});

test.each([
  "if (new Set(labels).size < 7 || !data.every(Number.isFinite)) throw new UserError('no');",
  'try { y = x; } catch (error) { if (!isFull(error, 7)) throw error; }',
  'runtime.log(`loss ${mean(losses).toFixed(7)}`);',
  'options.record?.({ budget: 7 });',
  "const refusal = new UserError('7');",
  'const width = z.number().max(7);',
  "const rate = z.union([z.number().describe('7'), z.null()]);",
])('an edit to %s cannot, and is left out', (source) => {
  expect(noticesEdit(source)).toBe(false);
});
