export function lowerCaseText(codePoints: Int32Array): string {
  let text = '';
  for (const codePoint of codePoints) text += String.fromCodePoint(codePoint);
  return text.toLowerCase();
}
