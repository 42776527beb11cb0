// jest in one lasting process. Each run gets a new test environment and module registry from jest
// itself; what tests share beyond those is put back here, or ends the process.
'use strict';
const { existsSync } = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const { setImmediate: nextTurn } = require('node:timers/promises');
const { Unsure, serve } = require('../serve.cjs');
const { keepCompiledDependencies } = require('./compiled.cjs');
const { session } = require('./preload.cjs');

const SHARED_MODULES =
  'child_process crypto dns events fs fs/promises http https net os path readline timers url util';

/** Returns a function that undoes changes to the working folder and to Node's own modules. */
function snapshot() {
  const folder = process.cwd();
  const modules = SHARED_MODULES.split(' ').map((name) => require(`node:${name}`));
  const saved = modules.map((module) => [module, Object.getOwnPropertyDescriptors(module)]);
  return () => {
    process.chdir(folder);
    for (const [module, properties] of saved) {
      for (const key of Object.keys(module)) if (!(key in properties)) delete module[key];
      for (const [key, property] of Object.entries(properties)) {
        if (property.writable && module[key] !== property.value) {
          Reflect.defineProperty(module, key, property);
        }
      }
    }
  };
}

/** jest lists every file of the project for each run. Only a new spec can have changed the list. */
function keepFileMaps(Runtime) {
  const create = Runtime.createHasteMap;
  const maps = new Map();
  const specs = new Set();
  Runtime.createHasteMap = async (config, options) => {
    if (session.plan.specs.some((spec) => !specs.has(spec))) maps.clear();
    for (const spec of session.plan.specs) specs.add(spec);
    if (!maps.has(config.id)) maps.set(config.id, await create.call(Runtime, config, options));
    return maps.get(config.id);
  };
}

const handles = () =>
  process.getActiveResourcesInfo().filter((kind) => !/^(FSReq|CloseReq|Immediate|Pipe)/.test(kind));

serve(async ({ args }) => {
  process.env.NODE_ENV ??= 'test';
  const from = (require, name) => createRequire(require.resolve(`${name}/package.json`));
  const cli = from(from(createRequire(path.resolve('package.json')), 'jest'), 'jest-cli');
  const core = from(cli, '@jest/core');
  const entry = cli.resolve('jest-cli');
  const buildArgv = cli(entry).buildArgv ?? cli(path.join(entry, '../run.js')).buildArgv;
  const argv = await buildArgv(args);
  const projects = argv.projects ?? [process.cwd()];
  const { globalConfig, configs } = await core('jest-config').readConfigs(argv, projects);
  if ([globalConfig, ...configs].some((config) => config.globalSetup || config.globalTeardown)) {
    throw new Unsure('globalSetup and globalTeardown expect a process of their own.');
  }
  keepFileMaps(core('jest-runtime').default);
  keepCompiledDependencies();
  const { runCLI } = cli('@jest/core');
  const Resolver = core('jest-resolve').default;
  const restore = snapshot();

  return async (plan) => {
    if (!plan.specs.every(existsSync)) throw new Unsure('a spec is missing.');
    session.plan = plan;
    // Files come and go between candidates, but not among one candidate's mutants.
    if (!plan.mutant) Resolver.clearDefaultResolverCache();
    const before = handles().length;
    const { results } = await runCLI(argv, projects).finally(restore);
    await nextTurn();
    return { exitCode: results.success ? 0 : 1, spent: handles().length > before };
  };
});
