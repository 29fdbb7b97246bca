const listed = (list: string): string[] => list.trim().split(/\s+/);

/** Adding, dropping or swapping one of these alone mends the grammar. */
export const GRAMMAR_WORDS = new Set(listed(`
  a an the to of in on at by for from with into as and is are was were be been being has have had do does did
  it its they their them this that these those what
`));

/** Adding or dropping any other single word mends a missing or a stray one. */
export const FILLER = /ly$|^(?:also|even|however|indeed|just|now|ok|okay|please|quite|rather|so|then|thus|very|well)$/;

export const NEGATION = /^(?:not|no|never|none|nothing|neither|without|cannot)$|n't$/;

/** Numbers and dates that are written as words. */
export const QUANTITIES = new Set(listed(`
  zero two three four five six seven eight nine ten eleven twelve twenty hundred thousand million half twice
  first second third fourth fifth january february march april june july august september october november december
`));

/** These link, hedge or stress, and state no fact of their own. */
const STYLE_WORDS = listed(`
  about above actually additionally again ahead already also although alternatively any anyway basically because
  below bit briefly but case clearly consequently course currently definitely due earlier easily essentially even
  exactly example fact finally following fortunately further furthermore generally get go going gone got hence here
  how however i if indeed instance instead itself just kind later let like likewise little luckily mean merely moreover
  much my namely next note notice now obviously ok okay once one order our out over own particular particularly place
  please point pretty previous previously purpose quite rather really remember right same say simply since situation
  so something somewhat sort specifically still such sure than then there therefore thing though through thus time too
  try turn unfortunately up upon us use used using utilize very via want way we well when whenever where whereas
  whether which while who whose will within would yet you your yourself can could may might able ability possible
`);

/** Words that editors put in each other's place. */
const SYNONYMS = `
  show display illustrate demonstrate see look view; explain describe discuss cover talk explore examine mention learn;
  begin start commence; end finish complete conclude; help assist aid; need require must necessary;
  allow permit enable; make made create build construct produce generate; change modify alter adjust edit update;
  choose select pick; contain include hold consist comprise; give provide offer supply; keep retain maintain preserve;
  remove delete eliminate; fix repair correct resolve solve address; happen occur arise; run execute perform;
  check verify confirm ensure; find locate discover determine figure; tell inform indicate signal specify;
  call name term known refer; think consider imagine suppose; buy purchase; obtain acquire receive retrieve;
  stop halt; put insert add; stay remain; seem appear; write written wrote; take took taken;
  big large huge; small tiny; many lot numerous plenty; several multiple various few couple number; each every all;
  often frequently commonly usually typically normally; enough sufficient; approximately roughly;
  easy simple straightforward; hard difficult tricky; complex complicated; fast quick rapid; main primary principal;
  important essential crucial; useful helpful handy convenient; whole entire full completely entirely fully;
  other another different additional extra more; similar analogous; before prior; wrong incorrect;
  problem issue trouble; error mistake; part portion piece section; method approach technique; goal aim;
  idea concept notion; detail information; result outcome cause; people person someone folks
`;

/** Crude, but the same for both sides of an edit. */
function stem(word: string): string {
  return word
    .replace(/(?<=..[^s])s$/, '')
    .replace(/(?<=...)(?:ation|ion|ing|ied?|ed|ly|e|(?<![aeou])y)$/, '')
    .replace(/(.)\1$/, '$1');
}

const STYLE_STEMS = new Set(STYLE_WORDS.map(stem));
const MEANINGS = new Map(SYNONYMS.split(';').flatMap((group) => listed(group).map((word) => [stem(word), group])));

/** What the words state, in a form that is the same for their inflections and synonyms. */
export function meaningsOf(words: string[]): Set<string> {
  const stems = words
    .filter((word) => !NEGATION.test(word))
    .map((word) => word.replace(/'.*/, ''))
    .filter((word) => !GRAMMAR_WORDS.has(word))
    .map(stem);
  return new Set(stems.filter((each) => !STYLE_STEMS.has(each)).map((each) => MEANINGS.get(each) ?? each));
}
