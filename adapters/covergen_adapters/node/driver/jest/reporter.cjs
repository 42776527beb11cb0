// Writes jest's results in the form that report.py reads.
'use strict';
const { writeReport } = require('../plan.cjs');
const { session } = require('./preload.cjs');

/** `text` is the message and the stack. `detail` is what was thrown, less what a worker lost. */
function errorOf(text, detail) {
  const [head] = text.split(/\n\s+at /);
  const [, name = 'Error', message = head] = head.match(/^(\w*Error)(?: \[\w+\])?: (.*)/s) ?? [];
  const matcher = Boolean(detail?.matcherResult);
  return { name, message, stack: text, matcher };
}

function caseOf(test) {
  const ran = test.status === 'passed' ? !test.failing : test.status === 'failed';
  return {
    titles: [...test.ancestorTitles, test.title],
    status: ran ? test.status : 'skipped',
    ms: test.duration ?? 0,
    retried: test.invocations > 1,
    errors: test.failureMessages.map((text, at) => errorOf(text, test.failureDetails?.[at])),
  };
}

/** jest looks for unloaded sources only under `roots`, which may hold nothing but tests. */
function listUnloaded(context, plan) {
  const sources = plan.specs.length ? [] : plan.measure;
  const inside = sources.filter((file) => file.startsWith(`${context.config.rootDir}/`));
  context.hasteFS.matchFilesWithGlob = () => new Set(inside);
}

module.exports = class Reporter {
  onRunComplete(contexts, results) {
    for (const context of contexts) listUnloaded(context, session.plan);
    // Leaving a spec or a case out makes its snapshots obsolete, which jest counts as a failure.
    results.snapshot.failure = false;
    const specs = results.testResults.map((spec) => ({
      file: spec.testFilePath,
      error: spec.testExecError ? spec.failureMessage || spec.testExecError.message : '',
      cases: spec.testResults.map(caseOf),
    }));
    writeReport(session.plan, specs, results.runExecError ? [results.runExecError.message] : []);
  }
};
