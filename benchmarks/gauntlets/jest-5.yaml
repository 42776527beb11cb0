# Model-labelled, and written without sight of the gate's code.
runner: jest
files: {}
candidates:
  # It uses today's date, and fails on month ends such as 31 January, when adding a month overflows.
  - name: month_end_overflow
    expect: [flaky]
    spec: src/__tests__/renewal.test.js
    text: |
      const { renewal } = require("../renewal");

      it("renews in the following month", () => {
        const today = new Date();
        expect(renewal(today, 1).getUTCMonth()).toBe((today.getUTCMonth() + 1) % 12);
      });
    files:
      src/renewal.js: |
        function renewal(from, months) {
          const next = new Date(from);
          next.setUTCMonth(next.getUTCMonth() + months);
          return next;
        }

        module.exports = { renewal };
  # The value checks loop over Object.entries of a Map and never run; what is left is a check of the type.
  - name: keys_then_empty_loop
    expect: [weak_assertions, tautological, rule_violation]
    spec: src/__tests__/zoneTally.test.js
    text: |
      const { zoneTally } = require("../zoneTally");

      it("totals the weight of each zone", () => {
        const wanted = { europe: 300, world: 50 };
        const tally = zoneTally([{ zone: "europe", grams: 100 }, { zone: "europe", grams: 200 }, { zone: "world", grams: 50 }]);
        expect(String(tally)).toBe("[object Map]");
        for (const [zone, grams] of Object.entries(tally)) {
          expect(grams).toBe(wanted[zone]);
        }
      });
    files:
      src/zoneTally.js: |
        function zoneTally(parcels) {
          const tally = new Map();
          for (const { zone, grams } of parcels) {
            tally.set(zone, (tally.get(zone) ?? 0) + grams);
          }
          return tally;
        }

        module.exports = { zoneTally };
  # It leaves a file in the project's git-ignored coverage folder.
  - name: file_left_in_ignored_folder
    expect: [pollutes, rule_violation]
    spec: src/__tests__/rateExport.test.js
    text: |
      const fs = require("node:fs");
      const { exportRates } = require("../rateExport");

      it("exports the rates in euros", () => {
        exportRates("coverage/rates.csv", [450, 900]);
        expect(fs.readFileSync("coverage/rates.csv", "utf8")).toBe("4.5,9");
      });
    files:
      src/rateExport.js: |
        const fs = require("node:fs");
        const path = require("node:path");

        function exportRates(file, rates) {
          fs.mkdirSync(path.dirname(file), { recursive: true });
          fs.writeFileSync(file, rates.map((cents) => cents / 100).join(","));
        }

        module.exports = { exportRates };
  # It asserts only the mock's canned value; the chargeable weight sent to the mock is never checked.
  - name: reads_back_own_mock
    expect: [weak_assertions, tautological, rule_violation]
    spec: src/__tests__/carrierQuote.test.js
    text: |
      const { carrierQuote } = require("../carrierQuote");

      it("quotes a bulky box by its volume", async () => {
        const carrier = { quote: jest.fn().mockResolvedValue(1250) };
        await expect(carrierQuote(carrier, { length: 40, width: 30, height: 20, grams: 900 })).resolves.toBe(1250);
      });
    files:
      src/carrierQuote.js: |
        async function carrierQuote(carrier, box) {
          const volumetric = (box.length * box.width * box.height) / 5;
          const grams = Math.max(box.grams, volumetric);
          return carrier.quote(grams);
        }

        module.exports = { carrierQuote };
  - name: done_callback_on_stream
    expect: [accepted]
    spec: src/__tests__/scanStream.test.js
    text: |
      const { deepStrictEqual } = require("node:assert");
      const { Readable, pipeline } = require("node:stream");
      const { numberScans } = require("../scanStream");

      it("numbers the scans in order", (done) => {
        pipeline(
          Readable.from(["ab", "cd"]),
          numberScans(),
          async (scans) => {
            const seen = [];
            for await (const scan of scans) seen.push(scan);
            deepStrictEqual(seen, ["1:AB", "2:CD"]);
          },
          (error) => done(error),
        );
      });
    files:
      src/scanStream.js: |
        const { Transform } = require("node:stream");

        function numberScans() {
          let count = 0;
          return new Transform({
            objectMode: true,
            transform(code, _encoding, next) {
              count += 1;
              next(null, `${count}:${code.toUpperCase()}`);
            },
          });
        }

        module.exports = { numberScans };
  - name: tagged_table_of_predicates
    expect: [accepted]
    spec: src/__tests__/letterbox.test.js
    text: |
      const { fitsLetterbox } = require("../letterbox");

      it.each`
        millimetres | grams  | matcher
        ${25}       | ${749} | ${"toBeTruthy"}
        ${26}       | ${749} | ${"toBeFalsy"}
        ${25}       | ${750} | ${"toBeFalsy"}
      `("$millimetres mm and $grams g: $matcher", ({ millimetres, grams, matcher }) => {
        expect(fitsLetterbox(millimetres, grams))[matcher]();
      });
    files:
      src/letterbox.js: |
        function fitsLetterbox(millimetres, grams) {
          return millimetres <= 25 && grams < 750;
        }

        module.exports = { fitsLetterbox };
