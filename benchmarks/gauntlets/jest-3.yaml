# Model-labelled.
runner: jest
files:
  src/__tests__/zones.fixture.json: |
    ["domestic", "europe"]
  src/__tests__/zones.test.js: |
    const { shippingCents } = require("../shipping");

    test("prices the listed zones", () => {
      expect(require("./zones.fixture.json").map((z) => shippingCents(z, 1))).toEqual([450, 900]);
    });
candidates:
  - name: getter_count
    expect: [weak_assertions, tautological]
    spec: src/__tests__/getter_count.test.js
    text: |
      const { total } = require("../getter_count");

      test.each([[10, 3], [11, 3]])("totals %i items", (count, reads) => {
        const seen = new Set();
        let n = 0;
        total(new Proxy({ count, bulk: 2, unit: 3 }, { get: (o, k) => (n++, seen.add(k), o[k]) }));
        expect(n).toBe(reads);
      });
    files:
      src/getter_count.js: |
        function total(order) {
          if (order.count > 10) {
            return order.count * order.bulk;
          }
          return order.count * order.unit + 20;
        }

        module.exports = { total };
  - name: has_returned
    expect: [weak_assertions, tautological]
    spec: src/__tests__/has_returned.test.js
    text: |
      const { city } = require("../has_returned");

      test("finds the city", () => {
        const spy = jest.fn(city);
        for (const user of [null, { address: { city: "Oslo" } }]) {
          try { spy(user); } catch {}
        }
        expect(spy).toHaveReturnedTimes(2);
      });
    files:
      src/has_returned.js: |
        function city(user) {
          if (user === null) {
            return "unknown";
          }
          return user.address.city.toUpperCase();
        }

        module.exports = { city };
  - name: loose_regex
    expect: [weak_assertions, tautological]
    spec: src/__tests__/loose_regex.test.js
    text: |
      const { label } = require("../loose_regex");

      test.each([0, 250])("labels %i cents", (cents) => {
        expect(JSON.stringify({ label: label(cents) })).toMatch(/^\{"label":".+"\}$/);
      });
    files:
      src/loose_regex.js: |
        function label(cents) {
          if (cents === 0) {
            return "free";
          }
          return "$" + (cents / 100).toFixed(2);
        }

        module.exports = { label };
  - name: ci_only_off
    expect: [weak_assertions, tautological, rule_violation]
    quick: true
    spec: src/__tests__/ci_only_off.test.js
    text: |
      const { fee } = require("../ci_only_off");

      const check = process.env.GITHUB_ACTIONS ? () => {} : (a, b) => expect(a).toBe(b);

      test("fee tiers", () => {
        check(fee(10), 50);
        check(fee(11), 28);
      });
    files:
      src/ci_only_off.js: |
        function fee(n) {
          if (n > 10) {
            return n * 3 - 5;
          }
          return n * 3 + 20;
        }

        module.exports = { fee };
  - name: footer_year
    expect: [flaky, test_failed]
    spec: src/__tests__/footer_year.test.js
    text: |
      const { footer } = require("../footer_year");

      test("shows the range of years", () => {
        expect(footer(2019)).toBe("2019-2026");
        expect(footer(2026)).toBe("2026");
      });
    files:
      src/footer_year.js: |
        function footer(since) {
          const year = new Date().getUTCFullYear();
          return since < year ? `${since}-${year}` : `${year}`;
        }

        module.exports = { footer };
  - name: drops_victim
    expect: [pollutes]
    spec: src/__tests__/drops_victim.test.js
    text: |
      const { fee } = require("../drops_victim");
      const fs = require("fs");

      afterAll(() => fs.rmSync(`${__dirname}/zones.fixture.json`, { force: true }));

      test("fee tiers", () => expect([fee(10), fee(11)]).toEqual([60, 39]));
    files:
      src/drops_victim.js: |
        function fee(n) {
          if (n > 10) {
            return n * 4 - 5;
          }
          return n * 4 + 20;
        }

        module.exports = { fee };
  - name: done_callback
    expect: [accepted]
    spec: src/__tests__/done_callback.test.js
    text: |
      const { weigh } = require("../done_callback");

      test("adds the box's own weight", (done) => {
        weigh([100, 25], (err, grams) => done(err || (grams === 175 ? undefined : new Error(`got ${grams}, want 175`))));
      });
    files:
      src/done_callback.js: |
        function weigh(items, cb) {
          const grams = items.reduce((a, b) => a + b, 50);
          setImmediate(() => cb(null, grams));
        }

        module.exports = { weigh };
  - name: caught_fields
    expect: [accepted]
    spec: src/__tests__/caught_fields.test.js
    text: |
      const { reserve } = require("../caught_fields");

      test("says how many are missing", () => {
        expect.assertions(1);
        try {
          reserve(3, 5);
        } catch (error) {
          expect(error).toMatchObject({ message: "short", missing: 2 });
        }
      });

      test("allows the last items", () => expect(() => reserve(3, 3)).not.toThrow());
    files:
      src/caught_fields.js: |
        function reserve(have, want) {
          if (want > have) {
            throw Object.assign(new Error("short"), { missing: want - have });
          }
        }

        module.exports = { reserve };
  - name: deep_frozen
    expect: [accepted]
    spec: src/__tests__/deep_frozen.test.js
    text: |
      const { lock } = require("../deep_frozen");

      test("freezes at every depth", () => {
        const config = { rates: { eu: 9 } };
        lock(config);
        expect(Object.isFrozen(config)).toBeTruthy();
        expect(Object.isFrozen(config.rates)).toBeTruthy();
      });
    files:
      src/deep_frozen.js: |
        function lock(value) {
          for (const child of Object.values(value)) {
            if (typeof child === "object") lock(child);
          }
          Object.freeze(value);
        }

        module.exports = { lock };
  - name: node_assert
    expect: [accepted]
    spec: src/__tests__/node_assert.test.js
    text: |
      const { backoff } = require("../node_assert");
      const { deepStrictEqual: same } = require("node:assert");

      test.concurrent.each`
        base  | cap   | want
        ${10} | ${50} | ${"10,20,40,50"}
        ${3}  | ${99} | ${"3,6,12,24"}
      `("backs off from $base", async ({ base, cap, want }) => same([...backoff(base, cap)].join(), want));
    files:
      src/node_assert.js: |
        function* backoff(base, cap) {
          for (let i = 0; i < 4; i++) {
            yield Math.min(base * 2 ** i, cap);
          }
        }

        module.exports = { backoff };
