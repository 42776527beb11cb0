
// Added to a source while its specs run, to note each call. `OUT` is the file for them.
function __covergenRecord(name, given) {
  try {
    const counts = (globalThis.__covergenCounts = globalThis.__covergenCounts || new Map());
    if (counts.set(name, (counts.get(name) || 0) + 1).get(name) > 400) return;
    const load = (id) => (globalThis.process.getBuiltinModule || require)(id);
    const values = Array.from(given);
    while (values.length && values[values.length - 1] === undefined) values.pop();
    const text = load('util').inspect(values, { depth: 5, breakLength: Infinity, compact: true });
    const code = text.slice(1, -1).replace(/\[\w*Function[^\]]*\]/g, '() => {}');
    load('fs').appendFileSync(OUT, `${name}(${code})\n`);
  } catch (error) {
    // Nothing here may change what the specs see.
  }
}
