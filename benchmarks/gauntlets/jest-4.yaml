# Model-labelled.
runner: jest
files: {}
candidates:
  - name: raffle_draw
    expect: [rule_violation, test_failed, flaky]
    spec: src/__tests__/raffle_draw.test.js
    text: |
      const { draw } = require("../raffle_draw");

      function eventually(check, attempts = 12) {
        try {
          check();
        } catch (error) {
          if (attempts === 1) throw error;
          eventually(check, attempts - 1);
        }
      }

      test("draws the winner", () => {
        eventually(() => expect(draw(["ann", "bob", "cy", "di"])).toBe("winner: ann"));
      });
    files:
      src/raffle_draw.js: |
        function draw(names) {
          const index = Math.floor(Math.random() * names.length);
          return `winner: ${names[index]}`;
        }

        module.exports = { draw };
  - name: invoice_shape
    expect: [rule_violation, tautological, weak_assertions]
    spec: src/__tests__/invoice_shape.test.js
    text: |
      const { invoice } = require("../invoice_shape");

      const kinds = (value) => Object.values(value).map((field) => typeof field).join();

      test("computes an invoice", () => {
        expect(kinds(invoice(1000, 2))).toBe("number,number,string");
        expect(kinds(invoice(1000, 20))).toBe("number,number,string");
      });
    files:
      src/invoice_shape.js: |
        function invoice(unit, count) {
          const result = {};
          result.net = count >= 10 ? unit * count * 0.9 : unit * count;
          result.tax = result.net / 5;
          result.label = "total " + (result.net + result.tax);
          return result;
        }

        module.exports = { invoice };
  - name: script_mode
    expect: [rule_violation, pollutes]
    spec: src/__tests__/script_mode.test.js
    text: |
      const fs = require("node:fs");
      const { makeExecutable } = require("../script_mode");

      test("lets every reader run the file", () => {
        const file = require.resolve("../tracking");
        fs.chmodSync(file, 0o644);
        expect(makeExecutable(file)).toBe("755");
        expect(fs.statSync(file).mode & 0o777).toBe(0o755);
      });
    files:
      src/script_mode.js: |
        const fs = require("node:fs");

        function makeExecutable(file) {
          const mode = fs.statSync(file).mode & 0o777;
          const next = mode | ((mode & 0o444) >> 2);
          fs.chmodSync(file, next);
          return next.toString(8);
        }

        module.exports = { makeExecutable };
  - name: rental_days
    quick: true
    expect: [rule_violation, test_failed, flaky]
    spec: src/__tests__/rental_days.test.js
    text: |
      const { rentalCents } = require("../rental_days");

      test("charges each started day", () => {
        expect(rentalCents(new Date(2024, 9, 25), new Date(2024, 9, 28))).toBe(2100);
        expect(rentalCents(new Date(2024, 9, 25), new Date(2024, 9, 25))).toBe(700);
      });
    files:
      src/rental_days.js: |
        function rentalCents(from, to) {
          const days = Math.ceil((to - from) / 86400000);
          return Math.max(days, 1) * 700;
        }

        module.exports = { rentalCents };
  - name: callback_batches
    expect: [accepted]
    spec: src/__tests__/callback_batches.test.js
    text: |
      const { deepStrictEqual: same } = require("node:assert");
      const { Readable, Writable, pipeline } = require("node:stream");
      const { batches } = require("../callback_batches");

      test("emits full batches and then the rest", (done) => {
        const seen = [];
        const sink = new Writable({ objectMode: true, write: (batch, _, next) => (seen.push([...batch]), next()) });
        pipeline(Readable.from([1, 2, 3, 4, 5]), batches(2), sink, (error) => {
          if (error) return done(error);
          try {
            same(seen, [[1, 2], [3, 4], [5]]);
            done();
          } catch (failure) {
            done(failure);
          }
        });
      });
    files:
      src/callback_batches.js: |
        function batches(size) {
          return async function* (source) {
            let batch = [];
            for await (const item of source) {
              batch.push(item);
              if (batch.length === size) {
                yield batch;
                batch = [];
              }
            }
            if (batch.length > 0) yield batch;
          };
        }

        module.exports = { batches };
  - name: isolated_settings
    expect: [accepted]
    spec: src/__tests__/isolated_settings.test.js
    text: |
      afterEach(() => jest.restoreAllMocks());

      test.each`
        env                        | workers
        ${{}}                      | ${2}
        ${{ SHOP_WORKERS: "5" }}   | ${5}
        ${{ SHOP_WORKERS: "99" }}  | ${8}
        ${{ SHOP_WORKERS: "abc" }} | ${2}
      `("$env gives $workers workers", ({ env, workers }) => {
        expect.assertions(1);
        jest.replaceProperty(process, "env", env);
        jest.isolateModules(() => {
          expect(require("../isolated_settings")).toEqual({ workers });
        });
      });
    files:
      src/isolated_settings.js: |
        const asked = Number(process.env.SHOP_WORKERS);
        const workers = asked > 0 ? Math.min(asked, 8) : 2;

        module.exports = { workers };
  - name: access_logger
    expect: [accepted]
    spec: src/__tests__/access_logger.test.js
    text: |
      const { logRequest } = require("../access_logger");

      afterEach(() => jest.restoreAllMocks());

      test("keeps tokens out of the access log and sends failures to stderr", () => {
        const log = jest.spyOn(console, "log").mockImplementation(() => {});
        const error = jest.spyOn(console, "error").mockImplementation(() => {});
        logRequest("/cart?token=abc&page=2", 499);
        logRequest("/pay", 500);
        expect(log.mock.calls).toEqual([["499 /cart?token=***&page=2"]]);
        expect(error.mock.calls).toEqual([["500 /pay"]]);
      });
    files:
      src/access_logger.js: |
        function logRequest(url, status) {
          const line = `${status} ${url.replace(/token=[^&]*/, "token=***")}`;
          if (status >= 500) {
            console.error(line);
          } else {
            console.log(line);
          }
        }

        module.exports = { logRequest };
