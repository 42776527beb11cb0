# Model-labelled. Each stands for a kind of test that the gate once misjudged.
runner: vitest
candidates:
  - name: checkout_only_called
    expect: [weak_assertions, tautological]
    spec: src/basket.test.ts
    text: |
      import { expect, it, vi } from "vitest";
      import { pay } from "./basket.js";

      it("pays", () => {
        const gateway = { checkout: vi.fn() };
        pay(gateway, 7);
        expect(gateway.checkout).toHaveBeenCalled();
      });
    files:
      src/basket.ts: |
        export function pay(gateway: { checkout(total: number): void }, price: number) {
          const total = price * 2;
          gateway.checkout(total);
        }
  - name: every_of_nothing
    quick: true
    expect: [weak_assertions, tautological]
    spec: src/parcels.test.ts
    text: |
      import { expect, it } from "vitest";
      import { weigh } from "./parcels.js";

      it("charges more for heavy parcels", () => {
        const heavy = weigh([1, 2]).filter((each) => each.kilos > 2);
        expect(heavy.every((each) => each.cents === 900)).toBe(true);
      });
    files:
      src/parcels.ts: |
        export function weigh(kilos: number[]) {
          return kilos.map((each) => ({ kilos: each, cents: each * 100 }));
        }
  - name: every_of_some
    expect: [accepted]
    spec: src/crates.test.ts
    text: |
      import { expect, it } from "vitest";
      import { weigh } from "./crates.js";

      it("charges 100 a kilo", () => {
        expect(weigh([2, 2]).every((each) => each === 200)).toBe(true);
      });
    files:
      src/crates.ts: |
        export function weigh(kilos: number[]) {
          return kilos.map((each) => each * 100);
        }
  - name: comment_quotes_result
    expect: [accepted]
    spec: src/names.test.ts
    text: |
      import { expect, it } from "vitest";
      import { tidy } from "./names.js";

      it("tidies a name", () => {
        expect(tidy(" ann ", 40, 2)).toBe("ANN"); // gives "ANN"
      });
    files:
      src/names.ts: |
        export function tidy(name: string, width: number, pad: number) {
          const room = width - pad - pad;
          return name.trim().toUpperCase().slice(0, room);
        }
  - name: clears_at_zero
    expect: [accepted]
    spec: src/timeouts.test.ts
    text: |
      import { expect, it } from "vitest";
      import { settle } from "./timeouts.js";

      it("takes zero for none", () => {
        const options = { t: 0 };
        settle(options);
        expect(options.t).toBeNull();
      });
    files:
      src/timeouts.ts: |
        export function settle(p: { t?: number | null }) {
          if ((p.t ?? 1) <= 0) p.t = null;
        }
  - name: counts_calls
    quick: true
    expect: [accepted]
    spec: src/keys.test.ts
    text: |
      import { expect, it, vi } from "vitest";
      import { useEnter } from "./keys.js";

      it("submits only on a fresh Enter", () => {
        const submit = vi.fn();
        const preventDefault = vi.fn();
        const onKey = useEnter(submit);
        onKey({ key: "a", repeat: false, preventDefault });
        onKey({ key: "Enter", repeat: true, preventDefault });
        expect(submit).toHaveBeenCalledTimes(0);
        onKey({ key: "Enter", repeat: false, preventDefault });
        expect(preventDefault).toHaveBeenCalledTimes(1);
        expect(submit).toHaveBeenCalledTimes(1);
      });
    files:
      src/keys.ts: |
        type Press = { key: string; repeat: boolean; preventDefault(): void };

        export function useEnter(submit: (press: Press) => void) {
          return (press: Press) => {
            if (press.key === "Enter" && !press.repeat) {
              press.preventDefault();
              submit(press);
            }
          };
        }
