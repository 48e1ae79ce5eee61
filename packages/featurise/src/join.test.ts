import { packTexts } from '@threadwise/tables';
import { expect, it } from 'vitest';
import { joinOn } from './join.ts';

it.each([0, 1, 2, 4096])('finds each of %i keys, and no other text', (length) => {
  const keys = Array.from({ length }, (_, i) => (i === 1 ? '' : `é${i}`));
  const rows = joinOn(packTexts(keys))(packTexts([...keys.toReversed(), 'é', 'é00', 'e0']));
  expect([...rows]).toEqual([...[...keys.keys()].reverse(), -1, -1, -1]);
});
