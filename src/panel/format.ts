export const NO_VALUE = '–';

export function score(value: number | undefined): string {
  return value?.toFixed(1) ?? NO_VALUE;
}

export function loss(value: number | undefined): string {
  if (value === undefined) return NO_VALUE;
  return value < 1e4 ? value.toFixed(3) : value.toExponential(2);
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** Empty for a time that a damaged run has lost. */
export function moment(time: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return '';
  return date.toLocaleString('en', {
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    hour12: false,
  });
}
