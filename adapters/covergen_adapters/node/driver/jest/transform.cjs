// Gives jest's transformer the mutant in place of the source.
'use strict';
const { readFileSync } = require('node:fs');

const MOST_REMEMBERED = 5000;
const remembered = new Map();
const lastMutated = new Set();

const isDependency = (file) => file.includes('/node_modules/');

/**
 * jest remembers a transform by the file's modification time, which a mutant does not change.
 * For the project's own files that memory is replaced by one that goes by content.
 */
function planting(transformer, config, session) {
  const project = JSON.stringify(config);
  const typeChecked = config.transform.some(([, module]) => module.includes('ts-jest'));

  function forget(file) {
    const files = transformer._cache.transformedFiles;
    for (const key of files.keys()) if (key.startsWith(file)) files.delete(key);
  }

  // ts-jest checks types against the last text that it was given for each file. A comment makes
  // the original miss the cache on disk, so that it gets through.
  function unmutate(options) {
    for (const file of lastMutated) {
      if (file === session.plan.mutant?.file) continue;
      lastMutated.delete(file);
      const text = `${readFileSync(file, 'utf8')}\n// ${process.hrtime.bigint()}`;
      transformer.transformSource(file, text, { ...options, instrument: false });
    }
  }

  for (const method of ['transform', 'transformAsync']) {
    const transform = transformer[method].bind(transformer);
    transformer[method] = (file, options, source) => {
      if (!session.plan || isDependency(file)) return transform(file, options, source);
      const { mutant } = session.plan;
      const text = file === mutant?.file ? mutant.text : source;
      const key = [method, project, file, JSON.stringify(options), text].join('\0');
      if (text === undefined || !remembered.has(key)) {
        if (typeChecked) unmutate(options);
        if (typeChecked && file === mutant?.file) lastMutated.add(file);
        if (remembered.size > MOST_REMEMBERED) remembered.clear();
        forget(file);
        remembered.set(key, transform(file, options, text));
      }
      return remembered.get(key);
    };
  }
  return transformer;
}

module.exports = { planting };
