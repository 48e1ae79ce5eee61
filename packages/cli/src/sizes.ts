const UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

/** To three digits. */
export function describeBytes(bytes: number): string {
  const near = Number(bytes.toPrecision(3));
  const power = Math.max(
    0,
    UNITS.findLastIndex((_, i) => near >= 1000 ** i),
  );
  return `${near / 1000 ** power} ${UNITS[power]!}`;
}
