/** A user's value as an error shows it: on one line, without control characters, and short. */
export function quote(value: string): string {
  return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);
}

export function quoteAll(values: readonly string[], most = 12): string {
  const rest = values.length > most ? ` and ${values.length - most} more` : '';
  return values.slice(0, most).map(quote).join(', ') + rest;
}
