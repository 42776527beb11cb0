// vitest in one lasting process, which keeps its settings and transforms. Each run has a new
// worker, so no test sees what an earlier one left.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { writeReport } from '../plan.cjs';
import { Unsure, serve } from '../serve.cjs';
import { specsOf, unhandledOf } from './results.mjs';
import { measure, planner, plantMutants } from './settings.mjs';

async function start(args, scratch) {
  Object.assign(process.env, { TEST: 'true', VITEST: 'true' });
  process.env.NODE_ENV ??= 'test';
  const entry = createRequire(path.resolve('package.json')).resolve('vitest/node');
  const { createVitest, parseCLI } = await import(pathToFileURL(entry));
  const { exclude, ...options } = parseCLI(['vitest', ...args]).options;
  // vitest keeps transformed modules in the temporary folder, and the tests' own gets emptied.
  const { TMPDIR = '/tmp' } = process.env;
  process.env.TMPDIR = scratch;
  const vitest = await createVitest('test', {
    ...options,
    cliExclude: exclude,
    watch: false,
    reporters: [{}],
    maxWorkers: 1,
    minWorkers: 1,
  });
  process.env.TMPDIR = TMPDIR;
  await (vitest.standalone ?? vitest.init).call(vitest);
  return vitest;
}

function isolate({ config }) {
  if (config.globalSetup.length) throw new Unsure('globalSetup expects a process of its own.');
  if (config.browser?.enabled || !['forks', 'threads'].includes(config.pool)) {
    throw new Unsure('only the forks and threads pools give each run a new worker.');
  }
  const pools = [config, config.poolOptions?.forks, config.poolOptions?.threads].filter(Boolean);
  const shared = pools.some((pool) => pool.isolate === false || pool.singleFork || pool.singleThread);
  for (const pool of pools) Object.assign(pool, { isolate: true, singleFork: false, singleThread: false });
  return shared;
}

const digestOf = (file) => createHash('sha256').update(readFileSync(file)).digest('hex');

function stampOf(file) {
  const stat = statSync(file, { throwIfNoEntry: false, bigint: true });
  return stat && `${stat.ino} ${stat.size} ${stat.ctimeNs}`;
}

function stampsOf(vitest) {
  const graphs = vitest.projects.flatMap(({ vite }) => Object.values(vite.environments ?? [vite]));
  const files = graphs.flatMap(({ moduleGraph }) => [...moduleGraph.fileToModulesMap.keys()]);
  const own = files.filter((file) => path.isAbsolute(file) && !/\/node_modules\/|\0/.test(file));
  return new Map(own.map((file) => [file, stampOf(file)]));
}

class Session {
  plan = { measure: [], mutant: null };
  stamps = new Map();
  /** For each spec, whether its last run with no mutant passed in a thread. */
  passesInThreads = new Map();

  constructor(vitest) {
    this.vitest = vitest;
    this.sharesWorkers = [vitest, ...vitest.projects].map(isolate).includes(true);
    this.provider = vitest.coverageProvider;
    this.apply = planner(vitest);
    plantMutants(vitest, () => this.plan.mutant);
  }

  /**
   * A thread starts faster than a process, but cannot do all that one can, such as change its
   * folder. So a failure in a thread counts only for a spec that passes there unmutated.
   */
  async run(plan) {
    if (this.sharesWorkers && plan.specs.length > 1) throw new Unsure('these specs share a worker.');
    const key = JSON.stringify([plan.specs, plan.specs.map(digestOf), plan.names]);
    const known = this.passesInThreads.get(key);
    if (plan.mutant || known !== undefined) return this.runIn(known ? 'threads' : undefined, plan);
    const result = await this.runIn('threads', plan);
    this.passesInThreads.set(key, result.exitCode === 0);
    return result.exitCode === 0 ? result : this.runIn(undefined, plan);
  }

  async runIn(pool, plan) {
    const { vitest } = this;
    const specifications = plan.specs.flatMap((spec) =>
      vitest.projects
        .filter((project) => project.matchesTestGlob(spec))
        .map((project) => project.createSpecification(spec, undefined, pool)),
    );
    if (specifications.length === 0) throw new Unsure('no project includes the spec.');
    this.invalidate(plan);
    this.plan = plan;
    this.apply(plan);
    await this.switchCoverage(plan);
    vitest.state.filesMap.clear();
    vitest.state.idMap.clear();
    await vitest.runTestSpecifications(specifications, false);
    this.stamps = stampsOf(vitest);
    const files = vitest.state.getFiles();
    const errors = unhandledOf(vitest.state.getUnhandledErrors());
    writeReport(plan, specsOf(files), errors);
    const failed = errors.length > 0 || files.some((file) => file.result?.state === 'fail');
    return { exitCode: failed ? 1 : 0 };
  }

  invalidate(next) {
    const changed = [...this.stamps.keys()].filter((file) => this.stamps.get(file) !== stampOf(file));
    const plans = [this.plan, next];
    const mutated = plans.flatMap((plan) => plan.mutant?.file ?? []);
    const instrumented = this.provider?.onFileTransform ? plans.flatMap((plan) => plan.measure) : [];
    for (const file of new Set([...changed, ...mutated, ...instrumented])) {
      this.vitest.invalidateFile(file);
    }
  }

  async switchCoverage(plan) {
    const { vitest, provider } = this;
    const wanted = plan.measure.length > 0;
    if (wanted && !provider) throw new Unsure('there is no coverage provider.');
    vitest['_coverageProvider' in vitest ? '_coverageProvider' : 'coverageProvider'] = wanted ? provider : null;
    if (wanted) return measure(vitest, provider, plan);
    for (const { config } of [vitest, ...vitest.projects]) config.coverage.enabled = false;
  }
}

serve(async ({ args, scratch }) => {
  const session = new Session(await start(args, scratch));
  return (plan) => session.run(plan);
});
