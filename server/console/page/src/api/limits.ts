// The server counts texts in bytes of UTF-8, and a field's maxLength does not.

export const NAME_BYTES = 128;
export const NOTES_BYTES = 4096;

export const cutToBytes = (text: string, bytes: number) =>
  text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
