import { input, matmul, openSession, type SessionOptions } from '@threadwise/autograd';

const SIZE = 2048;
const REPEATS = 12;

/** ONNX Runtime's own fp32 rate, in FLOP a second: the best of several large products. */
export async function matrixRate(options: SessionOptions): Promise<number> {
  const shape = [SIZE, SIZE];
  const x = input('float32', shape);
  // A chain of four, so that copying the result out counts for little.
  const product = [1, 2, 3, 4].reduce((y) => matmul(y, x), x);
  const session = await openSession([x], [product], options);
  const tensor = { shape, data: new Float32Array(SIZE * SIZE).fill(1 / SIZE) };
  let fastest = Infinity;
  for (let i = 0; i < REPEATS; i++) {
    const start = performance.now();
    await session.run([tensor]);
    fastest = Math.min(fastest, (performance.now() - start) / 1000);
  }
  await session.release();
  return (4 * 2 * SIZE ** 3) / fastest;
}
