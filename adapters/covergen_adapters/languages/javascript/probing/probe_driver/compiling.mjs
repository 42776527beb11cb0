// Strips types and JSX with whichever compiler the project has installed, the fastest first.
import { createRequire } from 'node:module';
import * as nodeModule from 'node:module';
import path from 'node:path';

const KEPT_OPTIONS = ['experimentalDecorators', 'useDefineForClassFields', 'jsxFactory', 'jsxImportSource'];

/** The last package of `chain`, each found from the one before it, as pnpm needs. */
export function installed(...chain) {
  let from = path.resolve('package.json');
  try {
    for (const name of chain.slice(0, -1)) from = createRequire(from).resolve(`${name}/package.json`);
    return createRequire(from)(chain.at(-1));
  } catch {
    return null;
  }
}

const loaderOf = (file) => (/\.[cm]?ts$/.test(file) ? 'ts' : file.endsWith('.tsx') ? 'tsx' : 'jsx');

const COMPILERS = [
  [
    () => globalThis.Bun,
    (bun, text, file) => new bun.Transpiler({ loader: loaderOf(file), trimUnusedImports: true }).transformSync(text),
  ],
  [
    () => installed('vitest', 'vite', 'esbuild') ?? installed('tsx', 'esbuild') ?? installed('esbuild'),
    (esbuild, text, file, compilerOptions) =>
      esbuild.transformSync(text, { loader: loaderOf(file), jsx: 'automatic', target: 'es2022', tsconfigRaw: { compilerOptions } }).code,
  ],
  [
    () => installed('vitest', 'vite', 'rolldown/utils'),
    (oxc, text, file) => {
      const { code, errors } = oxc.transformSync(file, text, { lang: loaderOf(file), tsconfig: false });
      if (errors.length) throw new SyntaxError(errors[0].message);
      return code;
    },
  ],
  [
    () => installed('@swc/core'),
    (swc, text, file) => {
      const parser = { syntax: 'typescript', tsx: loaderOf(file) !== 'ts', decorators: true };
      return swc.transformSync(text, { swcrc: false, jsc: { parser, target: 'es2020' } }).code;
    },
  ],
  [
    () => installed('typescript'),
    (ts, text, fileName, options) => {
      const compilerOptions = { ...options, module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ES2020, jsx: ts.JsxEmit.ReactJSX };
      return ts.transpileModule(text, { fileName, compilerOptions }).outputText;
    },
  ],
  [
    () => installed('@babel/core') ?? installed('jest', 'jest-cli', 'jest-config', '@babel/core'),
    (babel, text, filename) => babel.transformSync(text, { filename, caller: { name: 'covergen', supportsStaticESM: true } }).code,
  ],
  // `transform` also compiles enums and the like, but Node 26 has only `strip`.
  ...['transform', 'strip'].map((mode) => [() => nodeModule.stripTypeScriptTypes, (strip, text) => strip(text, { mode })]),
];

/** `accepts(code)` throws if the compiler's output is still not JavaScript. */
export function compiler(projectOptions, accepts) {
  const options = Object.fromEntries(Object.entries(projectOptions).filter(([key]) => KEPT_OPTIONS.includes(key)));
  const tools = new Map();
  const proven = new Map();
  return (text, file) => {
    let problem = new Error(`The project has no compiler for ${file}.`);
    for (const each of proven.has(file) ? [proven.get(file)] : COMPILERS) {
      const [find, compile] = each;
      if (!tools.has(find)) tools.set(find, find());
      if (!tools.get(find)) continue;
      try {
        const code = compile(tools.get(find), text, file, options);
        accepts(code);
        proven.set(file, each);
        return code;
      } catch (error) {
        problem = error;
      }
    }
    throw problem;
  };
}
