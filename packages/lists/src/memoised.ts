/** `make`, called once for each argument. */
export function memoised<From, T>(make: (x: From) => T): (x: From) => T {
  const made = new Map<From, T>();
  return (x) => (made.has(x) ? made : made.set(x, make(x))).get(x)!;
}
