// The reporter of a cold run. It is also the way in: vitest shows it the instance before it
// looks for specs.
import { fromEnvironment, markStarted, writeReport } from '../plan.cjs';
import { specsOf, unhandledOf } from './results.mjs';
import { measure, planner, plantMutants } from './settings.mjs';

/** vitest takes a file name as a substring, and so would run `a.test.tsx` for `a.test.ts`. */
function runExactly(project, specs) {
  const glob = project.globTestFiles.bind(project);
  const wanted = (files) => files.filter((file) => specs.includes(file));
  project.globTestFiles = async () => {
    const found = await glob();
    if (Array.isArray(found)) return wanted(found);
    return { testFiles: wanted(found.testFiles), typecheckTestFiles: [] };
  };
}

export default class Reporter {
  plan = fromEnvironment();

  async onInit(vitest) {
    const { plan } = this;
    this.vitest = vitest;
    markStarted(plan);
    delete process.env.COVERGEN_PLAN;
    planner(vitest)(plan);
    plantMutants(vitest, () => plan.mutant);
    if (plan.specs.length) for (const project of vitest.projects) runExactly(project, plan.specs);
    if (plan.measure.length) await measure(vitest, vitest.coverageProvider, plan);
  }

  onTestRunEnd() {
    const { state } = this.vitest;
    writeReport(this.plan, specsOf(state.getFiles()), unhandledOf(state.getUnhandledErrors()));
  }

  /** The same moment, before vitest 3. */
  onFinished() {
    this.onTestRunEnd();
  }
}
