// Loaded ahead of jest, however jest is started. It lays the plan over the project's settings,
// and hands the mutant to the transformer, so that the file on disk stays as it is.
'use strict';
const Module = require('node:module');
const { fromEnvironment, markStarted } = require('../plan.cjs');
const { planned } = require('./settings.cjs');
const { planting } = require('./transform.cjs');

const session = { plan: fromEnvironment(), settings: null };

const overrides = {
  'jest-config': (original) => ({
    async readConfigs(...args) {
      session.settings ??= await original.readConfigs(...args);
      if (session.plan) markStarted(session.plan);
      // Only the whole suite has workers that must find the plan. A test has no need to.
      if (session.plan?.specs.length) delete process.env.COVERGEN_PLAN;
      return session.plan ? planned(session.settings, session.plan) : session.settings;
    },
  }),
  // jest's workers need the flag that loads this file. A test that reads its flags must not see it.
  'jest-util': (original) => ({
    installCommonGlobals(global, ...rest) {
      const installed = original.installCommonGlobals(global, ...rest);
      const at = process.execArgv.indexOf(__filename);
      if (at > 0) global.process.execArgv = process.execArgv.filter((_, n) => n < at - 1 || n > at);
      return installed;
    },
  }),
  '@jest/transform': (original) => ({
    async createScriptTransformer(config, ...rest) {
      return planting(await original.createScriptTransformer(config, ...rest), config, session);
    },
  }),
};

const load = Module._load;
Module._load = function (request, ...rest) {
  const original = load.call(this, request, ...rest);
  if (!Object.hasOwn(overrides, request)) return original;
  // Getters keep a module whole that is still loading.
  const changed = overrides[request](original);
  return new Proxy(changed, {
    get: (_, key) => changed[key] ?? original[key],
  });
};

module.exports = { session };
