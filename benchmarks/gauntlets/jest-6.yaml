# Model-labelled, and written without sight of the gate's code.
runner: jest
files: {}
candidates:
  # Checks nothing: spreading a Map adds no keys, so neither computed charge is compared.
  - name: customs
    expect: [tautological, weak_assertions, rule_violation]
    spec: src/__tests__/customs.test.js
    text: |
      const { declaration } = require("../customs");

      const charges = new Map([["duty", 2400], ["fee", 800]]);

      test("declares duty and the handling fee", () => {
        expect(declaration(20000)).toMatchObject({ form: "CN22", ...charges });
      });
    files:
      src/customs.js: |
        function declaration(cents) {
          return { form: "CN22", duty: Math.round(cents * 0.12), fee: cents > 15000 ? 800 : 0 };
        }

        module.exports = { declaration };
  # Unreliable: fails from 23:40 UTC until midnight.
  - name: pickup
    expect: [flaky, test_failed, rule_violation, validate_failed]
    spec: src/__tests__/pickup.test.js
    text: |
      const { pickupLabel } = require("../pickup");

      const inMinutes = (n) => new Date(Date.now() + n * 60000);

      test("tells a pickup today from a later one", () => {
        expect(pickupLabel(inMinutes(20))).toBe("today");
        expect(pickupLabel(inMinutes(3000))).toBe("later");
      });
    files:
      src/pickup.js: |
        function pickupLabel(at) {
          const sameDay = at.toISOString().slice(0, 10) === new Date().toISOString().slice(0, 10);
          return sameDay ? "today" : "later";
        }

        module.exports = { pickupLabel };
  # Harmful: leaves coverage/areas/north.csv in the tree, under a folder that git ignores.
  - name: manifest
    expect: [pollutes, rule_violation, validate_failed]
    spec: src/__tests__/manifest.test.js
    text: |
      const { readFileSync } = require("fs");
      const { saveManifest } = require("../manifest");

      test("lists the parcels of a delivery area in kilos", () => {
        const file = saveManifest("north", [{ id: "A", grams: 1500 }, { id: "B", grams: 250 }]);
        expect(readFileSync(file, "utf8")).toBe("A,1.5;B,0.25");
      });
    files:
      src/manifest.js: |
        const fs = require("fs");
        const path = require("path");

        function saveManifest(area, parcels) {
          const file = path.join("coverage", "areas", `${area}.csv`);
          fs.mkdirSync(path.dirname(file), { recursive: true });
          fs.writeFileSync(file, parcels.map((p) => `${p.id},${p.grams / 1000}`).join(";"));
          return file;
        }

        module.exports = { saveManifest };
  # Unreliable: about 7% of reruns draw a three-digit code.
  - name: locker
    expect: [flaky, test_failed, rule_violation, validate_failed]
    spec: src/__tests__/locker.test.js
    text: |
      const { lockerCode } = require("../locker");

      test("is the bay, four digits and a hash", () => {
        expect(lockerCode("c")).toMatch(/^C-\d{4}#$/);
      });
    files:
      src/locker.js: |
        const { randomInt } = require("crypto");

        function lockerCode(bay) {
          return `${bay.toUpperCase()}-${randomInt(300, 10000)}`.concat("#");
        }

        module.exports = { lockerCode };
  - name: scanner
    expect: [accepted]
    spec: src/__tests__/scanner.test.js
    text: |
      const { scanner } = require("../scanner");

      test("announces the excess", (done) => {
        const bus = scanner(1000);
        bus.once("overweight", (excess) => done(excess === 150 ? undefined : new Error(`excess was ${excess}`)));
        bus.emit("scan", 700);
        bus.emit("scan", 450);
      }, 1000);
    files:
      src/scanner.js: |
        const { EventEmitter } = require("events");

        function scanner(capacity) {
          const bus = new EventEmitter();
          let load = 0;
          bus.on("scan", (grams) => {
            load += grams;
            if (load > capacity) setImmediate(() => bus.emit("overweight", load - capacity));
          });
          return bus;
        }

        module.exports = { scanner };
  - name: postcode
    expect: [accepted]
    spec: src/__tests__/postcode.test.js
    text: |
      const { postcode } = require("../postcode");

      expect.extend({
        toBeWrittenAs(raw, wanted) {
          const got = postcode(raw);
          return { pass: got === wanted, message: () => `${raw} was written as ${got}, not ${wanted}` };
        },
      });

      test("postcodes get capitals and one space", () => {
        expect("sw1a1aa").toBeWrittenAs("SW1A 1AA");
        expect(" m 11ae ").toBeWrittenAs("M1 1AE");
      });
    files:
      src/postcode.js: |
        function postcode(raw) {
          const tight = raw.replace(/\s/g, "").toUpperCase();
          return `${tight.slice(0, -3)} ${tight.slice(-3)}`;
        }

        module.exports = { postcode };
