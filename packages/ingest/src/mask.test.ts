import { isPlaceholder } from '@threadwise/contracts';
import { expect, test } from 'vitest';
import { mask } from './mask.ts';

test.each([
  ['@bob, hello', '@USER, hello'],
  ['ask (@bob) or [@ann_2].', 'ask (@USER) or [@USER].'],
  [".@bob's point", ".@USER's point"],
  ['RT@bob: hi', 'RT@USER: hi'],
  ['@ann.lee-x. Next', '@USER. Next'],
  ['谢谢@张三 and @José', '谢谢@USER and @USER'],
  ['@bobさんの意見には反対です。', '@USERさんの意見には反対です。'],
  ['请联系bob@x.com谢谢你', '请联系@USER谢谢你'],
  ['https://t.co/abc这是假新闻', 'HTTPURL这是假新闻'],
  ['https://x.example/wiki/假新闻 好', 'HTTPURL 好'],
  ['http://t.co/abc—this is false', 'HTTPURL—this is false'],
  ['news.de/autor/bob and a_b%x@a.com', 'HTTPURL and @USER'],
  ['@bob@social.example said', '@USER said'],
  ['write to <bob.x+tag@mail.example.org>.', 'write to <@USER>.'],
  ['well...bob@example.org', 'well...@USER'],
  ['u/bob, /u/a-b, /user/ann and u/x\\_y', '@USER, @USER, @USER and @USER'],
  ['[the study](https://x.example/a_(b)).Then', '[the study](HTTPURL).Then'],
  ['[https://a.example](https://a.example)', '[HTTPURL](HTTPURL)'],
  ['see:HTTP://X.EXAMPLE/?q=1, or www.x.org!', 'see:HTTPURL, or HTTPURL!'],
  ['"https://x.example/@bob"\nnext', '"HTTPURL"\nnext'],
  ['pic.twitter.com/abc and t.co/x', 'HTTPURL and HTTPURL'],
  ['  two\r\nlines\u2028kept ', 'two\nlines\u2028kept'],
])('masks %j', (text, masked) => {
  expect(mask(text)).toBe(masked);
  expect(mask(masked)).toBe(masked);
});

test.each(['meet @ noon', 'p@ss', 'httpd and http', 'you/me, menu/list', 'awww.so nice', 'and/or 1/2'])(
  'leaves %j alone',
  (text) => expect(mask(text)).toBe(text),
);

test.each([
  'a',
  'a.',
  'a-',
  'a\\_',
  '\\_',
  'a@',
  '@',
  'a@a-',
  '@a.',
  'www.',
  'http://',
  'http://a(',
  'http://a[',
  '.',
  '(',
  'u/',
  'é.',
  '@张',
  'http://a/张',
  'a%',
])('masks half a million characters of %j in linear time', (piece) => {
  const run = piece.repeat(500_000 / piece.length);
  const start = performance.now();
  for (const text of [`${run} @`, `http://${run}`, `a@${run}`]) mask(text);
  // Quadratic time would be minutes.
  expect(performance.now() - start).toBeLessThan(10_000);
});

test('a placeholder has no word of its own', () => {
  expect(['', '[deleted]', '@USER HTTPURL', '?'].map(isPlaceholder)).toEqual([true, true, true, true]);
  expect(['deleted', '@USER no'].map(isPlaceholder)).toEqual([false, false]);
});
