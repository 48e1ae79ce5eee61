import { codePoints } from '@threadwise/tables';
import { expect, it } from 'vitest';
import reference from '../../../../test/reference/linear.json' with { type: 'json' };
import { nistTokens } from './nist-tokens.ts';

const spaced = (text: string) => nistTokens(codePoints(text)).join(' ');

it("gives sacreBLEU's tokens", () => {
  expect(reference.queries.map(spaced)).toEqual(reference.tokens);
});

it.each([
  ['#Brexit @you a_b', '# brexit @ you a _ b'],
  ["Don't re-run 2-1, -3", "don't re-run 2 - 1 , -3"],
  ['$3.88, 1,000. .5 5. e.g...', '$ 3.88 , 1,000 . . 5 5 . e . g . . .'],
  ['a<skipped>b &lt;i&gt; it&apos;s &quot;&#91;&#124;&#93;', 'ab < i > it\'s " [ | ]'],
  ['&amp;lt; &nbsp; &constructor;', '& lt ; & nbsp ; & constructor ;'],
  ['“Größe”\t\u00a0👍\n</s>', '“größe” 👍 < / s >'],
  [' ', ''],
])('cuts %j', (text, tokens) => {
  expect(spaced(text)).toBe(tokens);
});
