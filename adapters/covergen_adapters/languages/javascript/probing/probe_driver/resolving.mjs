// Finds the project's own file behind an import, as bundlers and test runners do.
import { realpathSync, statSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import path from 'node:path';
import { installed } from './compiling.mjs';

const ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.json', '.d.ts'];

function fileAt(place) {
  const stem = place.replace(/\.[cm]?jsx?$/, '');
  const places = [place, ...ENDINGS.map((end) => stem + end), ...ENDINGS.map((end) => `${place}/index${end}`)];
  const found = places.find((file) => {
    try {
      return statSync(file).isFile();
    } catch {
      return false;
    }
  });
  return found && realpathSync(found);
}

/** Null for a dependency, which Node itself loads. `aliases` are pairs for `String.replace`. */
export function ownFile(specifier, importer, aliases) {
  if (isBuiltin(specifier)) return null;
  if (specifier.startsWith('.')) return fileAt(path.resolve(path.dirname(importer), specifier));
  const aliased = aliases.filter(([pattern]) => pattern.test(specifier));
  let file = aliased.map(([pattern, place]) => fileAt(path.resolve(specifier.replace(pattern, place)))).find(Boolean);
  try {
    file ??= createRequire(importer).resolve(specifier);
  } catch {
    return null;
  }
  return path.isAbsolute(file) && !file.includes('/node_modules/') ? file : null;
}

/** The aliases in the runner's own settings. Reading them is slow, so it is a last resort. */
export async function runnerAliases(tool) {
  if (tool === 'jest-config') {
    const { projectConfig } = await installed('jest', 'jest-cli', 'jest-config').readConfig({}, process.cwd());
    return projectConfig.moduleNameMapper.map(([pattern, place]) => [RegExp(`^.*?(?:${pattern}).*$`), [place].flat()[0]]);
  }
  if (tool !== 'vite') return [];
  const configFile = ['vitest.config', 'vite.config'].map((name) => fileAt(path.resolve(name))).find(Boolean);
  const config = await installed('vitest', 'vite').resolveConfig({ configFile, mode: 'test', logLevel: 'silent' }, 'serve');
  const own = config.test?.alias ?? [];
  const listed = Array.isArray(own) ? own : Object.entries(own).map(([find, replacement]) => ({ find, replacement }));
  const prefix = (text) => RegExp(`^${text.replace(/[^\w/]/g, '\\$&')}${text.endsWith('/') ? '' : '(?=/|$)'}`);
  return [...listed, ...config.resolve.alias].map(({ find, replacement }) => [
    typeof find === 'string' ? prefix(find) : find,
    replacement,
  ]);
}
