import { input, matmul, openSession, type SessionOptions, type Value } from '@threadwise/autograd';

const REPEATS = 12;

/** ONNX Runtime's own fp32 rate, in FLOP a second: the best of several large products. */
export async function matrixRate(options: SessionOptions): Promise<number> {
  // A chain, so that copying the result out counts for little.
  const [size, length] = options.device === 'cpu' ? [2048, 4] : [4096, 200];
  const shape = [size, size];
  const x = input('float32', shape);
  const product = Array.from({ length }).reduce<Value>((y) => matmul(y, x), x);
  const session = await openSession([x], [product], options);
  const tensor = { shape, data: new Float32Array(size * size).fill(1 / size) };
  let fastest = Infinity;
  for (let i = 0; i < REPEATS; i++) {
    const start = performance.now();
    await session.run([tensor]);
    fastest = Math.min(fastest, (performance.now() - start) / 1000);
  }
  await session.release();
  return (length * 2 * size ** 3) / fastest;
}
