import { EXAMPLES, UserError } from '@threadwise/contracts';
import type { CurveCheck } from '@threadwise/pipeline';
import { readTokens } from '@threadwise/tables';
import { fileOf, type Outcomes } from './outcome.ts';

export async function checkCurve({ share, examples }: CurveCheck, outcomes: Outcomes): Promise<void> {
  const { label } = await readTokens(fileOf(outcomes, examples).path, EXAMPLES);
  if (new Set(label).size >= 2) return;
  throw new UserError(
    `The share ${share} of the training split holds under two classes (items: ${label.length}), so nothing ` +
      'can be trained on it. Raise the smallest of curve.shares, or add labelled threads.',
  );
}
