/** A canvas can't read CSS variables itself. */
export function themeValue(name: string): string {
  return getComputedStyle(document.body).getPropertyValue(`--vscode-${name}`);
}

export function onThemeChange(listener: () => void): void {
  new MutationObserver(listener).observe(document.documentElement, { attributeFilter: ['style'] });
}
