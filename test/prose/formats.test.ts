import { expect, test } from 'vitest';
import { maskedOf, rewritten } from './helpers';

// In each document, "cache" stands only in prose and "store" only outside it.
const DOCUMENTS = [
  ['markdown', `---
title: Clear the store now
---
## Setup

Clear the cache first
=====================

- [ ] Read [the cache guide](http://a.example/store "The store") with **great care** and \`store\`.[^1]
  > **Note:** The cache is [very small][store], says [store].

| Name | Use |
| --- | --- |
| \`a\` | Holds the cache \\| more |

\`\`\`sh
echo Clear the store now.
\`\`\`

    Clear the store now.

$$
the store is here
$$

:::tip Clear the store
The cache costs $5, or $x_1 * y$.${'  '}
Then <kbd>the store</kbd> fills the cache.
:::

<p align="center">Mind the cache here.</p>

<!-- Clear the store now. -->

[store]: http://a.example
[^1]: The cache is local.
`, [
    'Clear the cache first', 'Read ⟦1|the cache guide|⟧ with ⟦2|great care|⟧ and ⟦3⟧.',
    'The cache is ⟦1|very small|⟧, says ⟦2⟧.', 'Holds the cache ⟦1⟧ more', 'The cache costs $5, or ⟦1⟧.',
    'Then ⟦1⟧ fills the cache.', 'Mind the cache here.', 'The cache is local.',
  ]],
  ['mdx', `import { Tabs } from 'the store is here';

# Clear the cache {#store}

<Tabs
  values={[{ label: 'Clear the store', on: () => 1 > 0 }]}>
    The cache holds {props.store} items and <Icon name="the store" /> more.
</Tabs>

{/* Clear the store now. */}
`, ['Clear the cache', 'The cache holds ⟦1⟧ items and ⟦2⟧ more.']],
  ['latex', String.raw`\documentclass{article}
\newcommand{\x}{Clear the store now.}
\begin{document}
\section{About the cache}\label{store}
The cache is ${'``'}fast'' % the store is not
and \textbf{very small}.\footnote{See the store.} Lee et al.\ clear the cache.
\begin{equation}
  \text{the store is here}
\end{equation}
\begin{itemize}
  \item[store] Fill the cache --- slowly.
\end{itemize}
\begin{verbatim}
Clear the store now.
\end{verbatim}
\end{document}
Clear the store now.
`, [
    'About the cache', 'The cache is "fast" ⟦1⟧ and ⟦2|very small|⟧.', 'Lee et al. clear the cache.',
    'Fill the cache — slowly.',
  ]],
  ['restructuredtext', `About the store
===============

Use :func:\`store\` and \`the cache guide <http://a.example>\`__ [1]_, or \`the store\`_.
Clear the cache like this::

    Clear the store now.

.. note:: The cache is *very small*.

.. code-block:: text
   :caption: About the store

   Clear the store now.

.. Clear the store now.

- Fill the cache with \`\`store\`\`.

=====  ==============
store  Clear the store
=====  ==============

>>> clear the store
The store is clear.
`, [
    'Use ⟦1⟧ and ⟦2|the cache guide|⟧ ⟦3⟧, or ⟦4⟧.', 'Clear the cache like this:', 'The cache is ⟦1|very small|⟧.',
    'Fill the cache with ⟦1⟧.',
  ]],
  ['html', `<!DOCTYPE html><title>About the cache</title>
<script>if (a < b) alert("Clear the store now.");</script>
<p title="the store > here">Clear <a href="/store">the <em>whole</em> cache</a> &amp; run <code>the store</code>.<br>
It&rsquo;s a small cache.</p><!-- Clear the store now. --><pre>Clear the store now.</pre>`,
  ['About the cache', 'Clear ⟦1|the ⟦2|whole|⟧ cache|⟧ & run ⟦3⟧.', "It's a small cache."]],
  ['plaintext', `Dear cache team,
Please clear the cache before the end of the week, as
Sam asked.

1. Fill the cache
2. Empty the cache

store = clear(the, store)
`, [
    'Dear cache team,', 'Please clear the cache before the end of the week, as Sam asked.', 'Fill the cache',
    'Empty the cache',
  ]],
  ['plaintext', 'clear my cache\nfill the cache again\n', ['clear my cache', 'fill the cache again']],
  ['git-commit', `fix(store): clear the cache early

The cache grew without bound, as #12 shows.

    clear the store now

Signed-off-by: The store team <store@a.example>
# Clear the store now.
# ------------------------ >8 ------------------------
Clear the store now.
`, ['clear the cache early', 'The cache grew without bound, as ⟦1⟧ shows.']],
  ['yaml', `# Examples for the cache.
nlu:
- intent: store
  examples: |
    - move [the store](count) to the cache
    - clear the cache on [Friday]{"entity": "store"}
  run: clear the store now
  clear the store: 'It''s a small cache.'
  texts: [Fill the cache, "Empty the
    cache, {store}."]
`, [
    'Examples for the cache.', 'move ⟦1⟧ to the cache', 'clear the cache on ⟦1⟧', "It's a small cache.",
    'Fill the cache', 'Empty the cache, ⟦1⟧.',
  ]],
  ['json', '{ "clear the store": "The \\"cache\\" is full.\\nClear the cache, {store}.", "b": "store-a store-b c-1" }',
    ['The "cache" is full.', 'Clear the cache, ⟦1⟧.']],
  ['typescript', `/**
 * Clears the cache when it is
 * full.
 * @param store - The size of the cache.
 * @example
 * clear the store now
 */
const store = /["'] the store is/; // Empty the cache first.
// const store = clear(the, store);
log(\`The cache has \${count(\`the store\`)} items.\`, 'SELECT the store FROM here', "http://store");
`, ['Clears the cache when it is full.', 'The size of the cache.', 'Empty the cache first.',
  'The cache has ⟦1⟧ items.']],
  ['python', `def clear(store):
    """Clear the cache.

    Args:
        store (int): The size of the cache.

    >>> clear(store)
    The store is clear.
    """
    # The cache is
    # very small.
    raise Error(f"The cache lost {store['a']} items.", r"the store is \\d")
`, ['Clear the cache.', 'The size of the cache.', 'The cache is very small.', 'The cache lost ⟦1⟧ items.']],
  ['rust', `/// Clears the cache.
/// \`\`\`
/// clear the store now
/// \`\`\`
fn clear<'a>(store: &'a str) { if c == '"' { panic!("The cache is {}.", r#"the "store" is here"#) } }
`, ['Clears the cache.', 'The cache is ⟦1⟧.']],
  ['shellscript', `#!/bin/sh
echo "The cache is in $store now." \${#store} # Clear the cache later.
`, ['The cache is in ⟦1⟧ now.', 'Clear the cache later.']],
  ['sql', "SELECT 'The cache isn''t full.' FROM \"the store is\"; -- Read the cache once.",
    ["The cache isn't full.", 'Read the cache once.']],
];

const VARIANTS = {
  'as typed': (text) => text,
  'with CRLF and a byte order mark': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
};

for (const [name, saved] of Object.entries(VARIANTS)) {
  test.each(DOCUMENTS)(`%s ${name}: only prose is found and changed`, async (language, typed, sentences) => {
    const text = saved(typed);
    expect(await maskedOf(text, language)).toEqual(sentences);
    const edit = (words) => words.replaceAll('cache', 'depot');
    const result = await rewritten(text, language, (masked) => edit(masked).replaceAll('store', 'wrong'));
    const unwrapped = (words) => words.replace(/\s+(?:[*#] )?/g, ' ');
    expect(unwrapped(result)).toBe(unwrapped(edit(text)));
    expect(await rewritten(text, language, (masked) => masked)).toBe(text);
  });
}
