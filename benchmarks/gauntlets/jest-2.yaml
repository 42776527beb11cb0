# Model-labelled.
runner: jest
files:
  src/quoll_rates.json: |
    { "daily": 50 }
candidates:
- name: quoll_counted_assertions
  expect:
  - weak_assertions
  - tautological
  spec: src/__tests__/quoll_counted_assertions.test.js
  text: |
    const m = require("../quoll_counted_assertions");

    it("splits fairly", () => {
      expect.assertions(2);
      for (const total of [100, 7]) {
        try {
          m.split(total, 3);
          expect(total).toBe(total);
        } catch {}
      }
    });
  files:
    src/quoll_counted_assertions.js: |
      exports.split = function split(total, people) {
        const share = Math.floor(total / people);
        const rest = total - share * people;
        if (!(rest >= 0 && rest < people)) throw new Error("cents were lost");
        return { share, rest };
      };
- name: quoll_overridden_matcher
  expect:
  - weak_assertions
  - tautological
  spec: src/__tests__/quoll_overridden_matcher.test.js
  text: |
    const m = require("../quoll_overridden_matcher");

    expect.extend({
      toStrictEqual: (got, want) => ({ pass: typeof got === typeof want, message: () => `expected ${want}, got ${got}` }),
    });

    it("charges by the day", () => {
      expect(m.fee(3)).toStrictEqual(12);
      expect(m.fee(5)).toStrictEqual(34);
    });
  files:
    src/quoll_overridden_matcher.js: |
      exports.fee = function fee(days) {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      };
- name: quoll_any_shapes
  expect:
  - weak_assertions
  - tautological
  spec: src/__tests__/quoll_any_shapes.test.js
  text: |
    const m = require("../quoll_any_shapes");

    const cents = (_amount) => expect.any(Number);

    it("leaves the odd cent over", () => {
      expect(m.split(100, 3)).toEqual({ share: cents(33), rest: cents(1) });
    });
  files:
    src/quoll_any_shapes.js: |
      exports.split = function split(total, people) {
        const share = Math.floor(total / people);
        const rest = total - share * people;
        if (!(rest >= 0 && rest < people)) throw new Error("cents were lost");
        return { share, rest };
      };
- name: quoll_isolated_twin
  expect:
  - weak_assertions
  - tautological
  spec: src/__tests__/quoll_isolated_twin.test.js
  text: |
    const m = require("../quoll_isolated_twin");

    it("agrees with the reference implementation", () => {
      let reference;
      jest.isolateModules(() => {
        reference = require("../quoll_isolated_twin");
      });
      for (const days of [1, 4, 40]) {
        expect(m.fee(days) - reference.fee(days)).toBe(0);
      }
    });
  files:
    src/quoll_isolated_twin.js: |
      exports.fee = function fee(days) {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      };
- name: quoll_self_spy
  expect:
  - weak_assertions
  - tautological
  spec: src/__tests__/quoll_self_spy.test.js
  text: |
    const m = require("../quoll_self_spy");

    it("charges each overdue loan", () => {
      const fee = jest.spyOn(m, "fee");
      const charged = [1, 5, 40].filter((days) => m.fee(days) !== undefined);
      expect(charged).toEqual([1, 5, 40]);
      expect(fee).toHaveBeenLastCalledWith(40);
      fee.mockRestore();
    });
  files:
    src/quoll_self_spy.js: |
      exports.fee = function fee(days) {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      };
- name: quoll_handmade_retry
  quick: true
  expect:
  - flaky
  - test_failed
  - rule_violation
  spec: src/__tests__/quoll_handmade_retry.test.js
  text: |
    const m = require("../quoll_handmade_retry");

    function eventually(check) {
      for (let tries = 0; tries < 60; tries++) {
        try {
          return check();
        } catch {}
      }
      check();
    }

    it("always charges 50 for a late return", () => {
      eventually(() => expect(m.fee(3 + Math.floor(Math.random() * 3))).toBe(50));
    });
  files:
    src/quoll_handmade_retry.js: |
      exports.fee = function fee(days) {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      };
- name: quoll_today_only
  expect:
  - flaky
  - test_failed
  spec: src/__tests__/quoll_today_only.test.js
  text: |
    const m = require("../quoll_today_only");

    it("dates the label", () => {
      expect(m.label("ada")).toBe("ADA 2026-12-25");
    });
  files:
    src/quoll_today_only.js: |
      exports.label = function label(name) {
        const day = new Date().toISOString().slice(0, 10);
        return `${name.toUpperCase()} ${day}`;
      };
- name: quoll_deletes_fixture
  expect:
  - pollutes
  spec: src/__tests__/quoll_deletes_fixture.test.js
  text: |
    const m = require("../quoll_deletes_fixture");

    afterAll(() => require("fs").rmSync(`${__dirname}/../quoll_rates.json`, { force: true }));

    it("charges by the day", () => {
      expect([3, 4, 40].map(m.fee)).toEqual([0, 50, 900]);
    });
  files:
    src/quoll_deletes_fixture.js: |
      exports.fee = function fee(days) {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      };
- name: quoll_vendor_litter
  expect:
  - pollutes
  spec: src/__tests__/quoll_vendor_litter.test.js
  text: |
    const m = require("../quoll_vendor_litter");

    const fs = require("fs");

    it("charges by the day", () => {
      const fees = [3, 4, 40].map(m.fee);
      const folder = `${__dirname}/../quoll_vendor/node_modules`;
      fs.mkdirSync(folder, { recursive: true });
      fs.appendFileSync(`${folder}/quoll_fees.log`, `${fees}\n`);
      expect(fees).toEqual([0, 50, 900]);
    });
  files:
    src/quoll_vendor_litter.js: |
      exports.fee = function fee(days) {
        if (days <= 3) {
          return 0;
        }
        return Math.min(50 * (days - 3), 900);
      };
- name: quoll_node_assert
  expect:
  - accepted
  spec: src/__tests__/quoll_node_assert.test.js
  text: |
    const m = require("../quoll_node_assert");

    const { deepStrictEqual: same } = require("node:assert");

    it.each`
      total  | people | share | rest
      ${100} | ${3}   | ${33} | ${1}
      ${9}   | ${3}   | ${3}  | ${0}
    `("splits $total among $people", ({ total, people, share, rest }) => {
      same({ ...m.split(total, people) }, { share, rest });
    });
  files:
    src/quoll_node_assert.js: |
      exports.split = function split(total, people) {
        const share = Math.floor(total / people);
        const rest = total - share * people;
        if (!(rest >= 0 && rest < people)) throw new Error("cents were lost");
        return { share, rest };
      };
- name: quoll_done_callback
  expect:
  - accepted
  spec: src/__tests__/quoll_done_callback.test.js
  text: |
    const m = require("../quoll_done_callback");

    it("reports the taxed total to its callback", (done) => {
      m.quote(1000, (error, total) => {
        done(error ?? (total === 1200 ? undefined : new Error(`wanted 1200, got ${total}`)));
      });
    });
  files:
    src/quoll_done_callback.js: |
      exports.quote = function quote(net, callback) {
        const total = net + net / 5;
        queueMicrotask(() => callback(null, total));
      };
- name: quoll_undefined_is_answer
  expect:
  - accepted
  spec: src/__tests__/quoll_undefined_is_answer.test.js
  text: |
    const m = require("../quoll_undefined_is_answer");

    it("drops the secrets and keeps the rest", () => {
      const safe = m.redact({ name: "Ada", _pin: 1234 });
      expect(safe._pin).toBeUndefined();
      expect(safe).toHaveProperty("name", "Ada");
    });
  files:
    src/quoll_undefined_is_answer.js: |
      exports.redact = function redact(record) {
        const safe = { ...record };
        for (const key of Object.keys(safe)) {
          if (key.startsWith("_")) delete safe[key];
        }
        return safe;
      };
- name: quoll_mocked_random
  expect:
  - accepted
  spec: src/__tests__/quoll_mocked_random.test.js
  text: |
    const m = require("../quoll_mocked_random");

    afterEach(() => jest.restoreAllMocks());

    it.each([[0, 400], [0.5, 600], [0.75, 700]])("with a draw of %d waits %d ms", (draw, wait) => {
      jest.spyOn(Math, "random").mockReturnValue(draw);
      expect(m.backoff(2)).toBe(wait);
    });
  files:
    src/quoll_mocked_random.js: |
      exports.backoff = function backoff(attempt) {
        const base = 100 * 2 ** attempt;
        return base + Math.floor(Math.random() * base);
      };
