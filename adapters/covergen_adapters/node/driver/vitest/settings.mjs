// Lays a plan over a Vitest instance that has read the project's settings.
import { fileURLToPath } from 'node:url';
import { globsFor, needsArranging } from '../plan.cjs';

const SETUP = fileURLToPath(new URL('setup.mjs', import.meta.url));

/** Makes every project transform the mutant that `current()` gives in place of its source. */
export function plantMutants(vitest, current) {
  for (const project of vitest.projects) {
    const servers = [project.vite ?? project.server, project.browser?.vite].filter(Boolean);
    const environments = servers.flatMap((vite) => Object.values(vite.environments ?? [vite]));
    for (const { pluginContainer } of environments) {
      const transform = pluginContainer.transform.bind(pluginContainer);
      // An id with a query, such as `?raw`, is the file's text: it stays as it is.
      pluginContainer.transform = (code, id, ...rest) =>
        transform(id === current()?.file ? current().text : code, id, ...rest);
    }
  }
}

/** Returns a function that applies a plan, starting each time from the project's own settings. */
export function planner(vitest) {
  const sequence = { ...vitest.config.sequence };
  const setupFiles = new Map(vitest.projects.map((p) => [p, p.config.setupFiles]));
  for (const project of vitest.projects) {
    (project.vite ?? project.server).config.server.fs.allow.push(SETUP);
  }
  return (plan) => {
    const order = plan.seed ? { shuffle: true, seed: plan.seed } : { seed: 1 };
    for (const config of [vitest.config, ...vitest.projects.map((project) => project.config)]) {
      Object.assign(config.sequence, { shuffle: sequence.shuffle }, order);
      Object.assign(config, { bail: 0, changed: false, related: undefined, shard: undefined });
      config.snapshotOptions.updateSnapshot = 'none';
      if (plan.specs.length) config.testNamePattern = plan.names ? RegExp(plan.names) : undefined;
    }
    // `require` goes round Vite, so a mutant of a file that Node can load is planted there too.
    const required = /\.c?js$/.test(plan.mutant?.file ?? '') ? plan.mutant : null;
    for (const [project, own] of setupFiles) {
      const needed = (required || needsArranging(plan)) && !project.config.browser?.enabled;
      project.config.setupFiles = needed ? [SETUP, ...own] : own;
      project.provide('covergen', needed && { first: plan.first, only: plan.only, required });
    }
  };
}

/** Points the project's coverage provider at the plan's sources and folder. */
export async function measure(vitest, provider, plan) {
  const { root, coverage } = vitest.config;
  Object.assign(coverage, {
    enabled: true,
    include: globsFor(plan.measure, root),
    allowExternal: plan.measure.some((file) => !file.startsWith(`${root}/`)),
    all: plan.specs.length === 0,
    reporter: [['lcovonly', { projectRoot: process.cwd() }]],
    reportsDirectory: plan.coverage,
    reportOnFailure: true,
    thresholds: undefined,
    changed: undefined,
    skipFull: false,
  });
  provider.globCache?.clear();
  await provider.initialize(vitest);
  vitest.config.coverage = provider.resolveOptions();
  for (const project of vitest.projects) project.config.coverage = vitest.config.coverage;
  await provider.clean(true);
}
