// The project's resolved settings, changed as far as a plan needs.
'use strict';
const path = require('node:path');
const { globsFor, needsArranging } = require('../plan.cjs');

function coverage(plan, configs, own) {
  const excluded = (own.collectCoverageFrom ?? []).filter((glob) => glob.startsWith('!'));
  const included = [own, ...configs].flatMap((config) => globsFor(plan.measure, config.rootDir));
  return {
    collectCoverage: plan.measure.length > 0,
    collectCoverageFrom: [...new Set(included), ...excluded],
    coverageDirectory: plan.coverage,
    coverageReporters: [['lcovonly', { projectRoot: process.cwd() }]],
    coverageThreshold: undefined,
  };
}

function selection(plan) {
  if (plan.specs.length === 0) return {};
  return {
    nonFlagArgs: plan.specs,
    runTestsByPath: true,
    testNamePattern: plan.names ?? undefined,
    maxWorkers: 1,
    runInBand: true,
    workerIdleMemoryLimit: undefined,
    detectOpenHandles: false,
    forceExit: true,
  };
}

function order(plan, own) {
  if (plan.seed) return { randomize: true, seed: plan.seed };
  return own.randomize ? { seed: 1 } : {};
}

function projectSettings(config, plan) {
  const arranged = needsArranging(plan) && {
    globals: { ...config.globals, covergenOrder: { first: plan.first, only: plan.only } },
    setupFilesAfterEnv: [...config.setupFilesAfterEnv, require.resolve('./setup.cjs')],
  };
  return {
    ...config,
    // These settings are part of each transform's cache key, so they vary as little as they can.
    collectCoverageFrom: [],
    cacheDirectory: path.join(plan.cache, 'transforms'),
    ...arranged,
  };
}

function planned({ globalConfig, configs, ...rest }, plan) {
  return {
    ...rest,
    configs: configs.map((config) => projectSettings(config, plan)),
    globalConfig: {
      ...globalConfig,
      reporters: [[require.resolve('./reporter.cjs'), {}]],
      testResultsProcessor: undefined,
      json: false,
      outputFile: undefined,
      notify: false,
      bail: 0,
      ci: true,
      updateSnapshot: 'none',
      watch: false,
      watchAll: false,
      watchman: false,
      onlyChanged: false,
      onlyFailures: false,
      changedSince: undefined,
      lastCommit: false,
      shard: undefined,
      ...coverage(plan, configs, globalConfig),
      ...selection(plan),
      ...order(plan, globalConfig),
    },
  };
}

module.exports = { planned };
