export interface ExportRequest {
  adapter: string;
  /** A new or empty folder, or an earlier export. */
  out: string;
}

export interface ExportResult {
  folder: string;
  files: { name: string; bytes: number }[];
  /** Stands before every sentence that the model is given. */
  prompt: string;
}
