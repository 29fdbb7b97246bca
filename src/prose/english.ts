import { words } from './words';

const wordSet = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** Common English words that are rare in other languages. */
const ENGLISH = wordSet(`
  the of and to is are were be been being it its that this these those with for from by at or not but if when then than
  you your we our they their he his she him my i can could would should must may might have has had does did what which
  who how why where there here about into out up all any some more most each one new use get please just only very
  it's don't can't i'm without after before over under through
  between because while now never every many other`);

/** Common words of other languages in the Latin script that are rare in English. */
const FOREIGN = wordSet(`
  der die das den dem des ein eine einen einem einer und ist sind nicht mit von zu zum zur auf aus bei nach ich sie wir
  ihr ihre sich wird werden wurde haben kann bitte auch noch oder wenn wie im kein keine heute morgen sehr dass guten
  le la les un une du de est sont et pas pour dans avec sur qui que ce cette ces je vous nous il elle ils au aux mais ne
  ou votre mon merci bonjour veuillez c'est j'ai n'est demain
  el los las una es y en por para con del su sus se lo como pero muy este esta hay mi yo gracias hola puede tiene
  di che sono della delle gli nel alla questo questa anche ho grazie domani
  os um uma da dos na ao seu sua foi mas muito eu obrigado
  het een niet ik zijn voor op dat te wordt deze naar ook
  och att det som jag inte ett og ikke jeg til har av er
  nie jest jak czy jsem jsou bir ve bu ile yang dan ini itu untuk dengan tidak saya ja ei ovat egy az nem`);

const NAME_PARTICLE = /\b(?:L[oa]s|L[ae]|El|[Dd][aeiu]|del|von) (?=\p{Lu})/gu;

/** A guess from the script and from common words. Text that gives no sign either way counts as English. */
export function isEnglish(text: string): boolean {
  const letters = text.match(/\p{L}/gu)?.length ?? 0;
  const latin = text.match(/\p{Script=Latin}/gu)?.length ?? 0;
  if (latin < letters / 2) return false;
  let lead = /[¿¡]/.test(text) ? -1 : 0;
  const accented = new Set<string>();
  for (const [index, word] of words(text.replace(NAME_PARTICLE, '')).entries()) {
    // Past the first word, a capital marks a name.
    const common = index === 0 && word !== word.toUpperCase() ? word.toLowerCase() : word;
    if (ENGLISH.has(word.toLowerCase())) lead++;
    else if (FOREIGN.has(common)) lead--;
    else if (/^\p{Ll}/u.test(common) && /[^\p{ASCII}]/u.test(common)) accented.add(common);
  }
  // One accented word may be a loan, such as "café".
  return lead - Math.max(0, accented.size - 1) >= 0;
}
