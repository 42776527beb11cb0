// jest compiles itself and every dependency afresh for each test environment, which is much of
// the cost of a run. A compiled script holds no state, so a warm process can run it in each.
'use strict';
const vm = require('node:vm');

const { Script, compileFunction } = vm;
const compiled = new Map();

const isDependency = (options) =>
  Boolean(options?.importModuleDynamically && options.filename?.includes('/node_modules/'));

function scriptFor(code, options) {
  let entry = compiled.get(options.filename);
  if (entry?.code !== code) {
    entry = { code };
    // `import()` must reach the runtime of the current run, not that of the first.
    const importModuleDynamically = (...args) => entry.load(...args);
    entry.script = new Script(code, { ...options, importModuleDynamically });
    compiled.set(options.filename, entry);
  }
  entry.load = options.importModuleDynamically;
  return entry.script;
}

function keepCompiledDependencies() {
  // Up to jest 29.
  vm.Script = new Proxy(Script, {
    construct: (_, [code, options], target) =>
      isDependency(options) ? scriptFor(code, options) : Reflect.construct(Script, [code, options], target),
  });
  vm.compileFunction = (code, parameters, options) => {
    if (!isDependency(options) || !options.parsingContext) {
      return compileFunction(code, parameters, options);
    }
    const { parsingContext, ...rest } = options;
    const wrapped = `(function (${parameters}) {\n${code.replace(/^#!/, '//')}\n})`;
    return scriptFor(wrapped, { ...rest, lineOffset: -1 }).runInContext(parsingContext);
  };
}

module.exports = { keepCompiledDependencies };
