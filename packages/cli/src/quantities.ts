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

export function describeSeconds(seconds: number): string {
  const [whole, minutes] = [Math.round(seconds), Math.round(seconds / 60)];
  if (whole < 120) return `${whole} s`;
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
