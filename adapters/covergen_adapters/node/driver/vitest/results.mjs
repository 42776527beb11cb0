// Turns vitest's tasks into the form that report.py reads.

const textOf = (error) => {
  const message = error.message ?? String(error);
  return error.stack?.includes(message) ? error.stack : `${message}\n${error.stack ?? ''}`;
};

function errorOf(error) {
  const frames = error.stacks?.map(({ file, line, column }) => `    at ${file}:${line}:${column}`);
  return {
    name: String(error.name ?? ''),
    message: [error.message ?? String(error), error.diff].filter(Boolean).join('\n'),
    stack: frames?.length ? frames.join('\n') : String(error.stack ?? ''),
    matcher: String(error.constructor).includes('JestExtendError'),
  };
}

/** When a group's hook fails, vitest skips or passes its cases. Here they fail with it. */
function casesOf(group, titles, inherited) {
  const hookErrors = [...inherited, ...(group.result?.errors ?? [])];
  return group.tasks.flatMap((task) => {
    const path = [...titles, task.name];
    if (task.tasks) return casesOf(task, path, hookErrors);
    const { state, errors = [], duration = 0, retryCount = 0 } = task.result ?? {};
    const failed = state === 'fail' || hookErrors.length > 0;
    const passed = state === 'pass' && !task.fails;
    // A case that began and never ended has no result at all: its worker died.
    if (!failed && task.mode === 'run' && !['pass', 'skip'].includes(state)) return [];
    return {
      titles: path,
      status: failed ? 'failed' : passed ? 'passed' : 'skipped',
      ms: duration,
      retried: retryCount > 0,
      errors: [...errors, ...hookErrors].map(errorOf),
    };
  });
}

export function specsOf(files) {
  return files.map((file) => ({
    file: file.filepath,
    error: (file.result?.errors ?? []).map(textOf).join('\n'),
    cases: casesOf(file, [], []),
  }));
}

export const unhandledOf = (errors) => errors.map((error) => `Unhandled: ${textOf(error)}`);
