// What one run is asked to do, and the report that it leaves. See plan.py and report.py.
'use strict';
const { readFileSync, realpathSync, writeFileSync } = require('node:fs');
const path = require('node:path');

const MOST_GLOBS = 40;

function real(file) {
  try {
    return realpathSync(file);
  } catch {
    return file;
  }
}

const byRealPath = (table) =>
  Object.fromEntries(Object.entries(table).map(([file, value]) => [real(file), value]));

/** Runners name files by their real paths. */
function resolved(plan) {
  return {
    ...plan,
    specs: plan.specs.map(real),
    measure: plan.measure.map(real),
    only: byRealPath(plan.only),
    first: byRealPath(plan.first),
    mutant: plan.mutant && { ...plan.mutant, file: real(plan.mutant.file) },
  };
}

/** The plan of a cold run. */
function fromEnvironment() {
  const file = process.env.COVERGEN_PLAN;
  return file ? resolved(JSON.parse(readFileSync(file, 'utf8'))) : null;
}

/** Globs from `root` that match at least these files. Matching is slow, so many become few. */
function globsFor(files, root) {
  const globs = files.map((file) => {
    // Each glob library escapes in its own way, but all take `?` for the bracket in `[id].ts`.
    const exact = path.relative(root, file).replace(/[[\]{}()!*+@|\\]/g, '?');
    if (files.length <= MOST_GLOBS) return exact;
    const [top] = exact.match(/^(\.\.\/)*([^/]+\/)?/);
    return `${top}${top && '**/'}*${path.extname(file)}`;
  });
  return [...new Set(globs)];
}

const needsArranging = (plan) => Object.keys({ ...plan.only, ...plan.first }).length > 0;

/**
 * specs: [{file, error, cases: [{titles, status, ms, retried, errors}]}], where each of a case's
 * errors is {name, message, stack, matcher}. `errors` holds the text of those outside any spec.
 */
function writeReport(plan, specs, errors) {
  writeFileSync(plan.report, JSON.stringify({ specs, errors }));
}

/** Says that the runner has read the project's settings, so what fails later is not its set-up. */
function markStarted(plan) {
  writeFileSync(path.join(path.dirname(plan.report), 'started'), '');
}

module.exports = { fromEnvironment, globsFor, markStarted, needsArranging, resolved, writeReport };
