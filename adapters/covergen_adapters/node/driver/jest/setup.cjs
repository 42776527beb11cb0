// Runs inside the test environment, only for a plan that orders or filters the cases of a spec.
'use strict';
const { beforeAll, expect } = require('@jest/globals');
const { arrange } = require('../arrange.cjs');

const { first, only } = globalThis.covergenOrder;
delete globalThis.covergenOrder;

beforeAll(() => {
  const spec = expect.getState().testPath;
  const symbols = Object.getOwnPropertySymbols(globalThis);
  const state = globalThis[symbols.find((symbol) => symbol.description === 'JEST_STATE_SYMBOL')];
  if (state) arrange(state.rootDescribeBlock, { first: first[spec], only: only[spec] });
});
