/** A typed phone number as Meta writes it, in digits alone. Undefined if the text is not one. */
export function phoneDigits(typed: string): string | undefined {
  // Numbers copied from a chat carry invisible direction marks and odd hyphens.
  const plain = typed.normalize("NFKC").replace(/^tel:|\(0\)|[\s\p{Cf}\p{Pd}().+/]/giu, "");
  return /^\d+$/.test(plain) ? plain.replace(/^00/, "") : undefined;
}
