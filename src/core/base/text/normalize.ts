import traditionalCharacters from 'opencc-js/dict/TSCharacters';

const BEYOND_ASCII = /[\u0080-\uffff]/;
const HAN = /[\u3400-\u9fff]|[\ud840-\ud8bf][\udc00-\udfff]/g;
const INVISIBLE = /[\u00ad\u200b\u2060\ufeff]/g;

/** Filled as characters are met, since a hook meets too few of them to pay for reading the whole table. */
const simplifiedForms = new Map<string, string>();

/** NFKC, with Traditional characters folded to Simplified. Letter case stays, since it splits identifiers. */
export function normalize(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text;
  return text.normalize('NFKC').replace(INVISIBLE, '').replaceAll('’', "'").replace(HAN, simplify);
}

/** The form in which two texts count as the same one. */
export function foldForComparing(text: string): string {
  return normalize(text).toLowerCase().replaceAll(/\s+/g, ' ').trim();
}

/** Gives a character's Simplified form, from a table that reads `traditional simplified|…`. */
function simplify(character: string): string {
  let simplified = simplifiedForms.get(character);
  if (simplified === undefined) {
    const at = traditionalCharacters.indexOf(`${character} `);
    simplified =
      at < 0 ? character : String.fromCodePoint(traditionalCharacters.codePointAt(at + character.length + 1) ?? 0);
    simplifiedForms.set(character, simplified);
  }
  return simplified;
}
