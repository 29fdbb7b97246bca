/** The theme's chart colors, in the order in which drawn runs take them. Their number limits the overlays. */
export const RUN_COLORS = ['blue', 'yellow', 'green', 'purple', 'red', 'foreground'].map((name) => `charts-${name}`);

/** A canvas can't read CSS variables itself. */
export function themeValue(name: string): string {
  return getComputedStyle(document.body).getPropertyValue(`--vscode-${name}`);
}

export function onThemeChange(listener: () => void): void {
  new MutationObserver(listener).observe(document.documentElement, { attributeFilter: ['style'] });
}
