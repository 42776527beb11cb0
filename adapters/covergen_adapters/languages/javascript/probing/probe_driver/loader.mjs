// Loads new instances of the project's own modules, with other text in place of one of them.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import vm from 'node:vm';
import { compiler } from './compiling.mjs';
import { ownFile, runnerAliases } from './resolving.mjs';

const WRAPPER = ['exports', 'require', 'module', '__filename', '__dirname'];
const LOAD_MS = 10_000;
const MISSING_EXPORT = /module '(.+)' does not provide an export named '(\w+)'/;

/** A function for CommonJS, null for an ES module, and an error for anything else. */
function parsed(code, filename) {
  try {
    return vm.compileFunction(code.replace(/^#!/, '//'), WRAPPER, { filename });
  } catch {
    new vm.SourceTextModule(code);
    return null;
  }
}

function namespaceOf(exports) {
  const isModule = exports?.__esModule || exports?.[Symbol.toStringTag] === 'Module';
  return { ...exports, default: isModule && 'default' in exports ? exports.default : exports };
}

/** `require` sees all of a CommonJS module's names. One that it lacks may be in the package's ES build. */
async function dependency(specifier, importer, missed = []) {
  const importModuleDynamically = vm.constants?.USE_MAIN_CONTEXT_DEFAULT_LOADER;
  const imported = async () => vm.runInThisContext(`import(${JSON.stringify(specifier)})`, { filename: importer, importModuleDynamically });
  const required = async () => namespaceOf(createRequire(importer)(specifier));
  const [first, second] = missed.size ? [imported, required] : [required, imported];
  return { ...Object.fromEntries([...missed].map((name) => [name])), ...(await first().catch(second)) };
}

function synthetic(namespace) {
  return new vm.SyntheticModule(Object.keys(namespace), function () {
    for (const [key, value] of Object.entries(namespace)) this.setExport(key, value);
  });
}

export class Loader {
  compiled = new Map();
  /** By specifier, the types that some file passes on as if they were values. */
  types = new Map();
  located = new Map();

  constructor(opening) {
    this.opening = opening;
    this.file = realpathSync(opening.file);
    this.aliases = opening.aliases.map(([pattern, place]) => [RegExp(pattern), place]);
    this.compile = compiler(opening.compilerOptions, parsed);
  }

  /** What a spec would import, by name, if the source had this text. */
  async scope(text) {
    this.compiled.set(this.file, this.prepared(text, this.file));
    for (;;) {
      try {
        return await new Graph(this).scope(this.opening.scope);
      } catch (error) {
        if (!(await this.learnsFrom(error))) throw error;
      }
    }
  }

  async learnsFrom(error) {
    const [, specifier, name] = MISSING_EXPORT.exec(error?.message) ?? [];
    const known = this.types.get(specifier) ?? new Set();
    if (name && !known.has(name)) return this.types.set(specifier, known.add(name));
    if (this.askedRunner || !/MODULE_NOT_FOUND/.test(error?.code)) return false;
    this.askedRunner = true;
    this.located.clear();
    return this.aliases.push(...(await runnerAliases(this.opening.aliasesFrom).catch(() => [])));
  }

  locate(specifier, importer) {
    const key = `${importer}\0${specifier}`;
    if (!this.located.has(key)) this.located.set(key, ownFile(specifier, importer, this.aliases));
    return this.located.get(key);
  }

  moduleAt(file) {
    if (!this.compiled.has(file)) this.compiled.set(file, this.prepared(readFileSync(file, 'utf8'), file));
    return this.compiled.get(file);
  }

  prepared(text, file) {
    if (file.endsWith('.json')) text = `module.exports = ${text}`;
    else if (!/\.[cm]?[jt]sx?$/.test(file) || file.endsWith('.d.ts')) text = '';
    try {
      if (!text || !/\.[cm]?tsx?$/.test(file)) return { code: text, wrapper: parsed(text, file) };
    } catch {
      // It has JSX, or syntax that only the project's Babel knows.
    }
    // A compiler takes longer to load than all of a target's calls take to run.
    const kept = path.join(this.opening.scratch, `probe-${createHash('sha256').update(file + text).digest('hex')}`);
    const code = existsSync(kept) ? readFileSync(kept, 'utf8') : this.compile(text, file);
    writeFileSync(kept, code);
    return { code, wrapper: parsed(code, file) };
  }
}

class Graph {
  commonJs = new Map();
  modules = new Map();

  constructor(loader) {
    this.loader = loader;
  }

  async scope(wanted) {
    const scope = {};
    for (const [name, [place, key]] of Object.entries(wanted)) {
      const module = this.own(realpathSync(place));
      if (module.status === 'unlinked') await module.link((specifier, from) => this.linked(specifier, from.identifier));
      await module.evaluate({ timeout: LOAD_MS });
      scope[name] = module.namespace[key === 'module.exports' ? 'default' : key];
    }
    return scope;
  }

  async linked(specifier, importer) {
    const file = this.loader.locate(specifier, importer);
    return file ? this.own(file, this.loader.types.get(specifier)) : synthetic(await dependency(specifier, importer, this.loader.types.get(specifier)));
  }

  own(file, types = []) {
    if (!this.modules.has(file)) {
      const { code, wrapper } = this.loader.moduleAt(file);
      const standIns = [...types].map((name) => `\nconst $${name} = undefined; export { $${name} as ${name} };`);
      const initializeImportMeta = (meta) => Object.assign(meta, { url: pathToFileURL(file).href, env: { MODE: 'test' } });
      const module = wrapper
        ? synthetic({ ...Object.fromEntries([...types].map((name) => [name])), ...namespaceOf(this.required(file)) })
        : new vm.SourceTextModule(code + standIns.join(''), { identifier: file, initializeImportMeta });
      this.modules.set(file, module);
    }
    return this.modules.get(file);
  }

  required(file) {
    if (!this.commonJs.has(file)) {
      const module = { exports: {} };
      const native = createRequire(file);
      const require = (specifier) => {
        const found = this.loader.locate(specifier, file);
        return found && this.loader.moduleAt(found).wrapper ? this.required(found) : native(found ?? specifier);
      };
      this.commonJs.set(file, module);
      const { wrapper } = this.loader.moduleAt(file);
      wrapper.call(module.exports, module.exports, Object.assign(require, native), module, file, path.dirname(file));
    }
    return this.commonJs.get(file).exports;
  }
}
