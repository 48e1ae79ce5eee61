const BLOCK_LENGTH = 1 << 18;

/** Hands out zeroed arrays as views of large blocks. An array with a buffer of its own costs several times more. */
export function tokenArena(): (length: number) => Int32Array {
  let block = new Int32Array(0);
  let used = 0;
  return (length) => {
    if (used + length > block.length) [block, used] = [new Int32Array(Math.max(BLOCK_LENGTH, length)), 0];
    return block.subarray(used, (used += length));
  };
}
