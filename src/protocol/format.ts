// Numbers as the user reads them, the same in a terminal, a notification, the panel and a report.

export function count(value: number): string {
  return value.toLocaleString('en');
}

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
}

export function signed(value: number, digits = 1): string {
  const fraction = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return value.toLocaleString('en', { signDisplay: 'exceptZero', ...fraction });
}

export function duration(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 59.5) return `${Math.round(seconds)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** Such as `Left out: empty target (2), duplicate (1).` Empty where nothing was. */
export function leftOut(dropped: Record<string, number>): string {
  const reasons = Object.entries(dropped).filter(([, times]) => times > 0);
  const listed = reasons.map(([reason, times]) => `${reason} (${count(times)})`).join(', ');
  return listed && `Left out: ${listed}.`;
}
