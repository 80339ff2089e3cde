/** Tests a label against the list of secret words that the server uses too. */
import { words } from "../../../core/language/secret_words.json";

const withoutAccents = (text: string) => text.normalize("NFKD").replace(/\p{M}/gu, "");

const SECRET_WORDS = new RegExp(withoutAccents(words.join("|")).replaceAll("_", "\\W?"), "i");

export const namesASecret = (label: string): boolean =>
  SECRET_WORDS.test(withoutAccents(label.replace(/([a-z])([A-Z])/g, "$1 $2").replaceAll("_", " ")));
