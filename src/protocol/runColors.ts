/** The theme's chart colors, in the order in which drawn runs take them. Their number limits the overlays. */
export const RUN_COLORS = ['blue', 'yellow', 'green', 'purple', 'red', 'foreground'].map((name) => `charts-${name}`);
