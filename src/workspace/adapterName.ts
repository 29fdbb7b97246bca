const MAX_LENGTH = 60;

/** Why a name cannot be an adapter's. Adapters are committed, so it must be a file name on every system. */
export function adapterNameProblem(name: string): string | undefined {
  if (name.trim() === '') return 'An adapter needs a name.';
  if (name.length > MAX_LENGTH) return `An adapter's name can have at most ${MAX_LENGTH} characters.`;
  if (/\p{Cc}/u.test(name)) return "An adapter's name cannot hold a control character.";
  if (/[<>:"/\\|?*]/.test(name)) return `An adapter's name cannot hold any of < > : " / \\ | ? *`;
  if (/^[.\s]|[.\s]$/.test(name)) return "An adapter's name cannot start or end with a dot or a space.";
  if (/\.safetensors$/i.test(name)) return "Leave .safetensors out of the adapter's name.";
  if (/^(none|copy)$/i.test(name)) return `The name "${name}" has another meaning in LAPA. Choose another.`;
  if (/^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name)) return `Windows reserves the name "${name}". Choose another.`;
  return undefined;
}
