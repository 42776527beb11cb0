// The loop of a warm process: one JSON line in, one out. See warm.py.
'use strict';
const { createInterface } = require('node:readline');
const { getHeapStatistics } = require('node:v8');
const { resolved } = require('./plan.cjs');

const MOST_HEAP = 700 * 2 ** 20;
const MOST_OUTPUT = 20_000;

/** Thrown where only a cold run can be sure of the answer. */
class Unsure extends Error {}

/** `open({args, scratch})` gives the function that runs a plan and returns {exitCode, spent}. */
async function serve(open) {
  const send = process.stdout.write.bind(process.stdout);
  let output = '';
  process.stdout.write = process.stderr.write = (chunk, ...rest) => {
    output = (output + chunk).slice(-MOST_OUTPUT);
    rest.find((argument) => typeof argument === 'function')?.();
    return true;
  };

  let run;
  async function answer(message) {
    if (message.open) {
      run = await open(message.open);
      return { ready: true };
    }
    output = '';
    const { exitCode, spent } = await run(resolved(message.plan));
    return { exitCode, output, spent: spent || getHeapStatistics().used_heap_size > MOST_HEAP };
  }

  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    const reply = await answer(message).catch((error) =>
      error instanceof Unsure ? { unsure: error.message } : { unsure: error.stack, spent: true },
    );
    await new Promise((sent) => send(`\n${JSON.stringify({ ...reply, token: message.token })}\n`, sent));
  }
  process.exit(0);
}

module.exports = { Unsure, serve };
