export const MEGABYTE = 1_000_000;

/** For formats that are read line by line. */
export const MAX_FILE_BYTES = 300 * MEGABYTE;
/** A JSON document and a workbook are held whole while they are parsed, and a workbook is compressed. */
export const MAX_JSON_BYTES = 150 * MEGABYTE;
export const MAX_WORKBOOK_BYTES = 10 * MEGABYTE;
export const MAX_LINES = 4_000_000;

/** One side of a pair, in characters. */
export const MAX_SENTENCE_LENGTH = 1_500;
/** A cell that is aligned into sentences. */
export const MAX_PARAGRAPH_LENGTH = 20_000;
export const MAX_PARAGRAPH_SENTENCES = 200;

/** A report counts every bad row, but lists only so many. */
export const MAX_LISTED_ROWS = 200;

/** Git history: only the newest commits are read, and no larger version of a file. */
export const MAX_COMMITS = 50_000;
export const MAX_REVISION_BYTES = 2 * MEGABYTE;
