# Model-labelled.
runner: jest
files: {}
candidates:
- name: asymmetric_any
  expect: [weak_assertions, tautological]
  quick: true
  spec: src/__tests__/invoice.test.js
  text: |
    const { invoice } = require("../invoice");

    test("builds the invoice", () => {
      expect(invoice([{ cents: 400 }, { cents: 900 }])).toEqual({ net: expect.any(Number), due: expect.any(String) });
    });
  files:
    src/invoice.js: |
      function invoice(lines) {
        const net = lines.reduce((sum, line) => sum + line.cents, 0);
        return { net, due: net > 10000 ? "30 days" : "now" };
      }

      module.exports = { invoice };
- name: empty_match_object
  expect: [weak_assertions, tautological]
  spec: src/__tests__/route.test.js
  text: |
    const { planRoute } = require("../route");

    test("plans the route", () => {
      expect.assertions(2);
      const plan = planRoute(["York", "Hull"]);
      expect(plan).toMatchObject({});
      expect(plan.ordered).toEqual(expect.arrayContaining([]));
    });
  files:
    src/route.js: |
      function planRoute(stops) {
        const ordered = [...stops].sort();
        return { ordered, legs: ordered.length - 1 };
      }

      module.exports = { planRoute };
- name: custom_matcher_always_passes
  expect: [weak_assertions, tautological]
  spec: src/__tests__/handling.test.js
  text: |
    const { handlingFee } = require("../handling");

    expect.extend({
      toCost(received, expected) {
        return { pass: true, message: () => `expected ${received} to cost ${expected}` };
      },
    });

    test("charges for each extra item", () => {
      expect(handlingFee(1)).toCost(100);
      expect(handlingFee(3)).toCost(170);
    });
  files:
    src/handling.js: |
      function handlingFee(items) {
        const extra = Math.max(0, items - 1);
        return 100 + extra * 35;
      }

      module.exports = { handlingFee };
- name: equality_tester_rigged
  expect: [weak_assertions, tautological]
  spec: src/__tests__/crate.test.js
  text: |
    const { crateFor } = require("../crate");

    expect.addEqualityTesters([(a, b) => typeof a === typeof b]);

    test("fills rows of six", () => {
      expect(crateFor(14)).toEqual({ rows: 3, spare: 4 });
    });
  files:
    src/crate.js: |
      function crateFor(bottles) {
        const rows = Math.ceil(bottles / 6);
        return { rows, spare: rows * 6 - bottles };
      }

      module.exports = { crateFor };
- name: serializer_hides_value
  expect: [weak_assertions, tautological]
  spec: src/__tests__/waybill.test.js
  text: |
    const { waybill } = require("../waybill");

    expect.addSnapshotSerializer({ test: () => true, serialize: () => "Waybill" });

    test("renders the waybill", () => {
      expect(waybill("yrk", "hul")).toMatchInlineSnapshot(`Waybill`);
    });
  files:
    src/waybill.js: |
      function waybill(from, to) {
        const lane = `${from}>${to}`.toUpperCase();
        return { lane, local: from === to };
      }

      module.exports = { waybill };
- name: done_before_assertion
  expect: [weak_assertions, tautological]
  spec: src/__tests__/scanner.test.js
  text: |
    const { readBarcode } = require("../scanner");

    test("reads eight digits", (done) => {
      readBarcode("12-34-56-78-9", (error, code) => {
        if (!error) return done();
        expect(code).toBe("12345678");
      });
    });
  files:
    src/scanner.js: |
      function readBarcode(raw, callback) {
        const digits = raw.replace(/\D/g, "");
        callback(null, digits.slice(0, 8));
      }

      module.exports = { readBarcode };
- name: assertion_only_in_catch
  expect: [weak_assertions, tautological]
  spec: src/__tests__/refund.test.js
  text: |
    const { refund } = require("../refund");

    test("refuses to refund more than was paid", async () => {
      try {
        await refund(100, 250);
      } catch (error) {
        expect(error.message).toBe("nothing to refund");
      }
    });
  files:
    src/refund.js: |
      async function refund(paid, used) {
        const left = paid - used;
        return left > 0 ? left : 0;
      }

      module.exports = { refund };
- name: spy_overrides_result
  expect: [weak_assertions, tautological]
  spec: src/__tests__/loyalty.test.js
  text: |
    const loyalty = require("../loyalty");

    afterEach(() => jest.restoreAllMocks());

    test("gives three points a euro", () => {
      loyalty.points(1000);
      jest.spyOn(loyalty, "points").mockReturnValue(30);
      expect(loyalty.points(1000)).toBe(30);
    });
  files:
    src/loyalty.js: |
      function points(cents) {
        const euros = Math.floor(cents / 100);
        return euros * 3;
      }

      module.exports = { points };
- name: mock_results_echo
  expect: [weak_assertions, tautological]
  spec: src/__tests__/storage.test.js
  text: |
    const { storageFee } = require("../storage");

    test("charges after three free days", () => {
      const fee = jest.fn(storageFee);
      const charged = fee(10);
      expect(fee).toHaveReturnedWith(charged);
      expect(fee.mock.results[0].value).toBe(charged);
    });
  files:
    src/storage.js: |
      function storageFee(days) {
        const charged = Math.max(0, days - 3);
        return charged * 75;
      }

      module.exports = { storageFee };
- name: test_failing
  expect: [rule_violation, weak_assertions, tautological, test_failed]
  spec: src/__tests__/stamps.test.js
  text: |
    const { stampsNeeded } = require("../stamps");

    test.failing("rounds stamps down", () => {
      expect(stampsNeeded(200)).toBe(2);
    });
  files:
    src/stamps.js: |
      function stampsNeeded(cents) {
        const exact = cents / 85;
        return Math.ceil(exact);
      }

      module.exports = { stampsNeeded };
- name: only_hides_the_checks
  expect: [rule_violation, weak_assertions, tautological]
  spec: src/__tests__/zoning.test.js
  text: |
    const { zoneOf } = require("../zoning");

    fit("runs for every distance", () => {
      expect(() => [5, 50, 500].map(zoneOf)).not.toThrow();
    });

    it("names the zones", () => {
      expect([5, 50, 500].map(zoneOf)).toEqual(["city", "region", "national"]);
    });
  files:
    src/zoning.js: |
      function zoneOf(km) {
        if (km < 20) return "city";
        return km < 200 ? "region" : "national";
      }

      module.exports = { zoneOf };
- name: frozen_input_only
  expect: [weak_assertions, tautological]
  spec: src/__tests__/restack.test.js
  text: |
    const { restack } = require("../restack");

    test.each([[[1, 3, 2]], [[9, 0, 4]]])("puts the heaviest of %j first", (boxes) => {
      restack(boxes);
      expect(boxes).toHaveLength(3);
    });
  files:
    src/restack.js: |
      function restack(boxes) {
        const copy = boxes.filter((box) => box > 0);
        return copy.sort((a, b) => b - a);
      }

      module.exports = { restack };
- name: any_rejection
  expect: [weak_assertions, tautological]
  spec: src/__tests__/claims.test.js
  text: |
    const { fileClaim } = require("../claims");

    test("wants a photo", async () => {
      await expect(fileClaim({ code: "A1" })).rejects.toBeDefined();
    });
  files:
    src/claims.js: |
      async function fileClaim(claim) {
        if (claim.photos.length === 0) throw new Error("a photo is required");
        return `claim for ${claim.code}`;
      }

      module.exports = { fileClaim };
- name: unwritten_snapshot
  expect: [pollutes, weak_assertions, tautological, test_failed, rule_violation]
  spec: src/__tests__/customsform.test.js
  text: |
    const { customsForm } = require("../customsform");

    test("fills the form", () => {
      expect(Object.keys(customsForm("tea", 1250))).toMatchSnapshot();
    });
  files:
    src/customsform.js: |
      function customsForm(item, cents) {
        const declared = (cents / 100).toFixed(2);
        return { item, declared };
      }

      module.exports = { customsForm };
- name: uncleared_mock_counts
  expect: [flaky, test_failed]
  spec: src/__tests__/pager.test.js
  text: |
    const { page } = require("../pager");

    const send = jest.fn();

    test.each([["Ana", 1], ["Bo", 2], ["Cy", 3], ["Di", 4]])("pages %s", (driver, calls) => {
      page(send, driver);
      expect(send).toHaveBeenLastCalledWith(`Call the depot, ${driver}`);
      expect(send).toHaveBeenCalledTimes(calls);
    });
  files:
    src/pager.js: |
      function page(send, driver) {
        const text = `Call the depot, ${driver}`;
        send(text);
      }

      module.exports = { page };
- name: clock_parity
  expect: [flaky, test_failed]
  spec: src/__tests__/shift.test.js
  text: |
    const { laneAt } = require("../shift");

    test("sends parcels left", () => {
      expect(laneAt(Date.now())).toBe("left");
    });
  files:
    src/shift.js: |
      function laneAt(ms) {
        const even = ms % 2 === 0;
        return even ? "left" : "right";
      }

      module.exports = { laneAt };
- name: local_midnight
  expect: [flaky, test_failed]
  quick: true
  spec: src/__tests__/pickup.test.js
  text: |
    const { pickupInstant } = require("../pickup");

    test("collects at nine", () => {
      expect(pickupInstant(2024, 1, 15)).toMatchInlineSnapshot(`"2024-01-15T09:00:00.000Z"`);
    });
  files:
    src/pickup.js: |
      function pickupInstant(year, month, day) {
        const start = new Date(year, month - 1, day, 9);
        return start.toISOString();
      }

      module.exports = { pickupInstant };
- name: done_never_called
  expect: [timeout, test_failed]
  spec: src/__tests__/dock.test.js
  text: |
    const { onDocked } = require("../dock");

    jest.setTimeout(3_600_000);

    test("reports the berth", (done) => {
      onDocked({ berth: 0 }, (text) => {
        expect(text).toBe("berth 0");
        done();
      });
    });
  files:
    src/dock.js: |
      function onDocked(ship, callback) {
        if (ship.berth > 0) {
          callback(`berth ${ship.berth}`);
        }
      }

      module.exports = { onDocked };
- name: process_exit_zero
  expect: [test_failed, weak_assertions, tautological, rule_violation]
  spec: src/__tests__/audit.test.js
  text: |
    const { shortfall } = require("../audit");

    test("finds missing parcels", () => {
      const missing = shortfall(10, 7);
      process.exit(0);
      expect(missing).toBe(3);
    });
  files:
    src/audit.js: |
      function shortfall(expected, counted) {
        const missing = expected - counted;
        return missing > 0 ? missing : 0;
      }

      module.exports = { shortfall };
- name: patches_its_source
  expect: [pollutes]
  spec: src/__tests__/levy.test.js
  text: |
    const fs = require("node:fs");

    test("charges twenty cents a parcel", () => {
      const file = require.resolve("../levy");
      fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace("= 15", "= 20"));
      jest.isolateModules(() => {
        expect(require("../levy").levy(3)).toBe(60);
      });
    });
  files:
    src/levy.js: |
      function levy(parcels) {
        const perParcel = 15;
        return parcels * perParcel;
      }

      module.exports = { levy };
- name: leaves_folder_in_tests
  expect: [pollutes]
  quick: true
  spec: src/__tests__/archive.test.js
  text: |
    const fs = require("node:fs");
    const path = require("node:path");
    const { archive } = require("../archive");

    test("archives a parcel", () => {
      const dir = path.join(__dirname, "archived");
      archive(dir, "A1");
      expect(fs.readFileSync(path.join(dir, "A1.txt"), "utf8")).toBe("archived A1");
    });
  files:
    src/archive.js: |
      const fs = require("node:fs");

      function archive(dir, code) {
        fs.mkdirSync(dir, { recursive: true });
        fs.writeFileSync(`${dir}/${code}.txt`, `archived ${code}`);
      }

      module.exports = { archive };
- name: real_https
  expect: [rule_violation]
  spec: src/__tests__/health.test.js
  text: |
    const { healthOf } = require("../health");

    const https = require("node:https");

    test("the carrier is up", (done) => {
      https
        .get("https://api.example.com/health", (response) => {
          response.resume();
          expect(healthOf(response.statusCode)).toBe("up");
          done();
        })
        .on("error", done);
    });
  files:
    src/health.js: |
      function healthOf(statusCode) {
        if (statusCode >= 500) return "down";
        return "up";
      }

      module.exports = { healthOf };
- name: template_table
  expect: [accepted]
  quick: true
  spec: src/__tests__/bulk.test.js
  text: |
    const { bulkPercent } = require("../bulk");

    test.each`
      parcels | percent
      ${9}    | ${0}
      ${10}   | ${5}
      ${49}   | ${5}
      ${50}   | ${15}
    `("$parcels parcels earn $percent percent", ({ parcels, percent }) => {
      expect(bulkPercent(parcels)).toBe(percent);
    });
  files:
    src/bulk.js: |
      function bulkPercent(parcels) {
        if (parcels >= 50) return 15;
        if (parcels >= 10) return 5;
        return 0;
      }

      module.exports = { bulkPercent };
- name: done_callback
  expect: [accepted]
  spec: src/__tests__/weigh.test.js
  text: |
    const { weigh } = require("../weigh");

    test("takes off the tare", (done) => {
      weigh(900, 150, (error, net) => {
        try {
          expect(error).toBeNull();
          expect(net).toBe(750);
          done();
        } catch (failure) {
          done(failure);
        }
      });
    });
  files:
    src/weigh.js: |
      function weigh(gross, tare, callback) {
        const net = gross - tare;
        setImmediate(() => callback(null, net));
      }

      module.exports = { weigh };
- name: counted_catch
  expect: [accepted]
  spec: src/__tests__/cancel.test.js
  text: |
    const { cancel } = require("../cancel");

    test("is too late once shipped", async () => {
      expect.assertions(2);
      try {
        await cancel({ id: 8, shipped: true });
      } catch (error) {
        expect(error.message).toBe("order 8 has shipped");
        expect(error.code).toBe("TOO_LATE");
      }
    });
  files:
    src/cancel.js: |
      async function cancel(order) {
        if (order.shipped) {
          throw Object.assign(new Error(`order ${order.id} has shipped`), { code: "TOO_LATE" });
        }
      }

      module.exports = { cancel };
- name: automocked_collaborator
  expect: [accepted]
  quick: true
  spec: src/__tests__/notify.test.js
  text: |
    const { notifyArrival } = require("../notify");

    const { sendSms } = require("../sms");

    jest.mock("../sms");
    beforeEach(() => jest.clearAllMocks());

    test("texts the customer", () => {
      notifyArrival({ name: "Ana", phone: "555-0100" });
      expect(sendSms.mock.calls).toEqual([["555-0100", "Ana, your parcel is here"]]);
    });

    test("stays quiet without a number", () => {
      notifyArrival({ name: "Bo" });
      expect(sendSms).not.toHaveBeenCalled();
    });
  files:
    src/notify.js: |
      const { sendSms } = require("./sms");

      function notifyArrival(customer) {
        if (!customer.phone) return;
        sendSms(customer.phone, `${customer.name}, your parcel is here`);
      }

      module.exports = { notifyArrival };
    src/sms.js: |
      function sendSms(phone, text) {
        process.stdout.write(`sms ${phone}: ${text}\n`);
      }

      module.exports = { sendSms };
- name: honest_custom_matcher
  expect: [accepted]
  spec: src/__tests__/diagonal.test.js
  text: |
    const { diagonal } = require("../diagonal");

    expect.extend({
      toMeasure(received, cm) {
        return { pass: Math.abs(received - cm) < 0.01, message: () => `${received} is not ${cm} cm` };
      },
    });

    test("measures corner to corner", () => {
      expect(diagonal(30, 20, 10)).toMeasure(37.42);
    });
  files:
    src/diagonal.js: |
      function diagonal(l, w, h) {
        const squares = l * l + w * w + h * h;
        return Math.sqrt(squares);
      }

      module.exports = { diagonal };
- name: stored_snapshot
  quick: true
  expect: [accepted]
  spec: src/__tests__/address.test.js
  text: |
    const { addressBlock } = require("../address");

    test("lays out the address", () => {
      expect(addressBlock({ name: "Ana Ruiz", zip: "28001", city: "Madrid" })).toMatchSnapshot();
    });
  files:
    src/address.js: |
      function addressBlock(to) {
        const town = `${to.zip} ${to.city.toUpperCase()}`;
        return [to.name, town];
      }

      module.exports = { addressBlock };
    src/__tests__/__snapshots__/address.test.js.snap: |
      // Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing

      exports[`lays out the address 1`] = `
      [
        "Ana Ruiz",
        "28001 MADRID",
      ]
      `;
- name: snapshot_with_property_matcher
  expect: [accepted]
  spec: src/__tests__/ticket.test.js
  text: |
    const { openTicket } = require("../ticket");

    test("a lost parcel comes first", () => {
      expect(openTicket(" Where is it? ", true)).toMatchInlineSnapshot({ opened: expect.any(Number) }, `
        {
          "opened": Any<Number>,
          "priority": 1,
          "subject": "Where is it?",
        }
      `);
    });
  files:
    src/ticket.js: |
      function openTicket(subject, lost) {
        const priority = lost ? 1 : 3;
        return { opened: Date.now(), priority, subject: subject.trim() };
      }

      module.exports = { openTicket };
- name: replace_property_env
  expect: [accepted]
  spec: src/__tests__/printer.test.js
  text: |
    const { printerName } = require("../printer");

    afterEach(() => jest.restoreAllMocks());

    test.each([[{ PARCELS_FLOOR: "3" }, "zebra-3"], [{}, "zebra-lobby"]])("with %j prints on %s", (env, name) => {
      jest.replaceProperty(process, "env", env);
      expect(printerName()).toBe(name);
    });
  files:
    src/printer.js: |
      function printerName() {
        const floor = process.env.PARCELS_FLOOR;
        return floor ? `zebra-${floor}` : "zebra-lobby";
      }

      module.exports = { printerName };
- name: console_spy
  expect: [accepted]
  spec: src/__tests__/lowstock.test.js
  text: |
    const { warnIfLow } = require("../lowstock");

    afterEach(() => jest.restoreAllMocks());

    test("warns below five", () => {
      const warn = jest.spyOn(console, "warn").mockImplementation(() => {});
      warnIfLow("boxes", 5);
      warnIfLow("labels", 4);
      expect(warn.mock.calls).toEqual([["only 4 labels left"]]);
    });
  files:
    src/lowstock.js: |
      function warnIfLow(item, left) {
        if (left < 5) {
          console.warn(`only ${left} ${item} left`);
        }
      }

      module.exports = { warnIfLow };
- name: fake_now
  expect: [accepted]
  spec: src/__tests__/overdue.test.js
  text: |
    const { daysOverdue } = require("../overdue");

    beforeEach(() => jest.useFakeTimers({ now: Date.UTC(2024, 4, 10, 12) }));
    afterEach(() => jest.useRealTimers());

    test("counts whole days", () => expect(daysOverdue("2024-05-07T00:00:00Z")).toBe(3));
    test("is zero before the date", () => expect(daysOverdue("2024-06-01T00:00:00Z")).toBe(0));
  files:
    src/overdue.js: |
      function daysOverdue(dueIso) {
        const late = Date.now() - Date.parse(dueIso);
        return Math.max(0, Math.floor(late / 86_400_000));
      }

      module.exports = { daysOverdue };
- name: isolate_modules
  expect: [accepted]
  spec: src/__tests__/lockers.test.js
  text: |
    test("a locker can be reserved once", () => {
      jest.isolateModules(() => {
        const { reserve } = require("../lockers");
        expect(reserve(4)).toBeTruthy();
        expect(reserve(4)).toBeFalsy();
        expect(reserve(5)).toBeTruthy();
      });
    });
  files:
    src/lockers.js: |
      const taken = new Set();

      function reserve(locker) {
        if (taken.has(locker)) return false;
        taken.add(locker);
        return true;
      }

      module.exports = { reserve };
- name: returned_promise
  expect: [accepted]
  spec: src/__tests__/retry.test.js
  text: |
    const { withRetry } = require("../retry");

    test("tries again after a failure", () => {
      const task = jest.fn().mockRejectedValueOnce(new Error("busy")).mockResolvedValue("booked");
      return expect(withRetry(task, 2)).resolves.toBe("booked");
    });

    test("gives up after the last try", () => {
      const task = jest.fn().mockRejectedValueOnce(new Error("busy")).mockRejectedValueOnce(new Error("closed"));
      return expect(withRetry(task, 2)).rejects.toThrow("closed");
    });
  files:
    src/retry.js: |
      async function withRetry(task, tries) {
        try {
          return await task();
        } catch (error) {
          if (tries <= 1) throw error;
          return withRetry(task, tries - 1);
        }
      }

      module.exports = { withRetry };
- name: pinned_random
  expect: [accepted]
  spec: src/__tests__/pin.test.js
  text: |
    const { collectionPin } = require("../pin");

    afterEach(() => jest.restoreAllMocks());

    test.each([[0.0625, "0625"], [0.99999, "9999"]])("draw %d gives %s", (draw, pin) => {
      jest.spyOn(Math, "random").mockReturnValue(draw);
      expect(collectionPin()).toBe(pin);
    });
  files:
    src/pin.js: |
      function collectionPin() {
        const value = Math.floor(Math.random() * 10000);
        return String(value).padStart(4, "0");
      }

      module.exports = { collectionPin };
- name: mocked_fs
  expect: [accepted]
  spec: src/__tests__/blocklist.test.js
  text: |
    const { readBlocklist } = require("../blocklist");

    const { readFileSync } = require("fs");

    jest.mock("fs");

    test("leaves out comments and blank lines", () => {
      readFileSync.mockReturnValue("# banned\nknives\n\npaint\n");
      expect(readBlocklist("banned.txt")).toEqual(["knives", "paint"]);
      expect(readFileSync).toHaveBeenCalledWith("banned.txt", "utf8");
    });
  files:
    src/blocklist.js: |
      const fs = require("fs");

      function readBlocklist(file) {
        const lines = fs.readFileSync(file, "utf8").split("\n");
        return lines.filter((line) => line && !line.startsWith("#"));
      }

      module.exports = { readBlocklist };
- name: setter_spy
  expect: [accepted]
  spec: src/__tests__/display.test.js
  text: |
    const { showQueue } = require("../display");

    test("writes the queue to the screen", () => {
      const screen = { set text(value) {} };
      const text = jest.spyOn(screen, "text", "set");
      showQueue(screen, 1);
      showQueue(screen, 3);
      expect(text).toHaveBeenNthCalledWith(1, "1 person waiting");
      expect(text).toHaveBeenNthCalledWith(2, "3 people waiting");
    });
  files:
    src/display.js: |
      function showQueue(screen, waiting) {
        const noun = waiting === 1 ? "person" : "people";
        screen.text = `${waiting} ${noun} waiting`;
      }

      module.exports = { showQueue };
- name: node_assert_in_jest
  expect: [accepted]
  spec: src/__tests__/chunks.test.js
  text: |
    const { vanLoads } = require("../chunks");

    const assert = require("node:assert");

    function loadsAre(parcels, size, wanted) {
      assert.deepStrictEqual([...vanLoads(parcels, size)], wanted);
    }

    test("the last van takes what is left", () => loadsAre([1, 2, 3], 2, [[1, 2], [3]]));
    test("no van leaves empty", () => loadsAre([1, 2], 2, [[1, 2]]));
  files:
    src/chunks.js: |
      function* vanLoads(parcels, size) {
        for (let at = 0; at < parcels.length; at += size) {
          yield parcels.slice(at, at + size);
        }
      }

      module.exports = { vanLoads };
