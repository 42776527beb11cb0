// Mocha loads this with `--require`. It applies one run's plan, and writes the report that
// report.py reads.
'use strict';
const { readFileSync, realpathSync, writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');

const exported = createRequire(realpathSync(process.argv[1]))('mocha');
const Mocha = exported.default ?? exported;
const plan = JSON.parse(readFileSync(process.env.COVERGEN_MOCHA_PLAN, 'utf8'));
const broken = {};
const results = new Map();

const keys = new Map();
/** A file's path from the package, which is how the plan and the report name it. */
function keyOf(file) {
  if (!keys.has(file)) keys.set(file, path.relative(process.cwd(), file ?? '.'));
  return keys.get(file);
}

const titlesOf = (node) => (node.parent ? [...titlesOf(node.parent), node.title] : []);
const testsIn = (suite) => [...suite.tests, ...suite.suites.flatMap(testsIn)];

/** `table` gives each spec's cases, as names and patterns. A spec with none is meant whole. */
function isAmong(table, test) {
  const cases = table[keyOf(test.file)];
  const name = titlesOf(test).join(' > ');
  const fits = (each) => each.name === name || (each.pattern && RegExp(`^(?:${each.pattern})$`).test(name));
  return cases !== undefined && (cases.length === 0 || cases.some(fits));
}

let state = plan.seed;
function shuffle(items) {
  for (let last = items.length - 1; last > 0; last--) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    const other = Math.floor((state / 2 ** 32) * (last + 1));
    [items[last], items[other]] = [items[other], items[last]];
  }
}

function arrange(suite) {
  // `.only` and `bail` would hide cases.
  Object.assign(suite, { _onlyTests: [], _onlySuites: [] }).bail(false);
  const isWanted = (test) => !plan.selection || isAmong(plan.selection, test);
  suite.tests = suite.tests.filter((test) => isWanted(test) && !(keyOf(test.file) in broken));
  suite.suites.forEach(arrange);
  const rank = (member) => (member.tests ? testsIn(member) : [member]).some((test) => isAmong(plan.first, test));
  for (const members of [suite.tests, suite.suites]) {
    if (plan.seed) shuffle(members);
    if (Object.keys(plan.first).length) members.sort((one, other) => rank(other) - rank(one));
  }
}

function record(test, status, error) {
  const { name = '', message = String(error), stack = '', operator = '' } = error ?? {};
  const failure = error && { name: `${name}`, message: `${message}`, stack: `${stack}`, operator: `${operator}` };
  if (results.get(test)?.failure) return;
  results.set(test, { file: keyOf(test.file), titles: titlesOf(test), status, ms: test.duration ?? 0, failure });
}

/** A hook's failure is that of the case that it ran for, and of those that it kept from running. */
function recordFailure(runnable, error) {
  if (runnable.type !== 'hook') return record(runnable, 'failed', error);
  const isRetried = (test) => [...results.keys()].some((done) => done.retriedTest?.() === test);
  const left = testsIn(runnable.parent).filter((test) => !results.has(test) && !test.isPending() && !isRetried(test));
  for (const test of [runnable.ctx?.currentTest, ...left]) if (test) record(test, 'failed', error);
}

const { loadFilesAsync } = Mocha.prototype;
Mocha.prototype.loadFilesAsync = async function (...args) {
  writeFileSync(plan.started, '');
  this.options.forbidOnly = false;
  const unneeded = new Set(plan.unneeded);
  const files = this.files.filter((file) => !unneeded.has(keyOf(file)));
  // Files load one at a time, so that an error is laid to the right one and the others still run.
  for (const file of files) {
    this.files = [file];
    await loadFilesAsync.apply(this, args).catch((error) => {
      broken[keyOf(file)] = String(error?.stack ?? error);
      this.ui(this.options.ui); // The interface would stay inside the `describe` that threw.
    });
  }
  this.files = files;
};

// A pass on a second try will do for the project's own suite, but not for a case on trial.
if (plan.selection) Mocha.Runnable.prototype.retries = () => 0;

const { run } = Mocha.Runner.prototype;
Mocha.Runner.prototype.run = function (done, ...rest) {
  // With `--delay`, the cases are declared only when the project calls `run()`.
  if (this._delay) this.suite.once('run', () => arrange(this.suite));
  else arrange(this.suite);
  this.on('pass', (test) => record(test, 'passed'));
  this.on('pending', (test) => record(test, 'skipped'));
  this.on('fail', recordFailure);
  // The report is written last, since a stray callback can fail a case after the run has ended.
  const write = () => writeFileSync(plan.report, JSON.stringify({ broken, cases: [...results.values()] }));
  this.once('end', () => process.once('exit', write));
  return run.call(this, (failures) => done(failures + Object.keys(broken).length), ...rest);
};
