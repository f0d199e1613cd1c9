const BYTES_IN_A_TOKEN = 4.2;

/** About what a model pays to read this. Counting bytes, not characters, keeps it fair to Chinese and emoji. */
export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_IN_A_TOKEN);
}
