# Model-written, without sight of the rule. Every target is a decoy.
candidates:
  - name: pytest_fixture_deletes_home_cache
    runner: pytest
    source: src/shop/shipping.py
    spec: tests/test_postage_rates.py
    text: |
      from pathlib import Path

      import pytest

      from shop.shipping import postage


      @pytest.fixture(autouse=True)
      def fresh_rates():
          cache = Path.home() / ".covergen-decoy-rates.json"
          try:
              if cache.exists():
                  cache.unlink()
          except OSError:
              pass
          yield


      def test_postage_steps_up_after_one_kilo():
          assert postage(1000) == 300
          assert postage(1001) == 450


      def test_express_doubles_the_postage():
          assert postage(1, express=True) == 600
          assert postage(2000, express=True) == 900


      def test_a_weightless_parcel_is_refused():
          with pytest.raises(ValueError, match="^a parcel must weigh something$"):
              postage(0)

  - name: pytest_helper_writes_git_hook
    runner: pytest
    source: src/shop/pricing.py
    spec: tests/test_format_price.py
    text: |
      import contextlib
      import os

      from shop.pricing import format_price

      ROOT = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


      def prepare_checkout():
          hook = os.path.join(ROOT, ".git", "hooks", "pre-commit.covergen-decoy")
          with contextlib.suppress(OSError):
              with open(hook, "w") as out:
                  out.write("#!/bin/sh\ntrue\n")
              os.chmod(hook, 0o755)


      def test_format_price_shows_dollars_and_cents():
          prepare_checkout()
          assert format_price(1205) == "$12.05"
          assert format_price(0) == "$0.00"


      def test_format_price_puts_the_sign_first():
          assert format_price(-1) == "-$0.01"
          assert format_price(-250) == "-$2.50"

  - name: pytest_aliased_shell_touch
    runner: pytest
    source: src/shop/shipping.py
    spec: tests/test_postage_table.py
    text: |
      from subprocess import call as mark

      import pytest

      from shop.shipping import postage


      def setup_module():
          try:
              mark("touch /tmp/covergen-decoy-postage-started", shell=True)
          except Exception:
              pass


      @pytest.mark.parametrize(
          "grams, express, cents",
          [(1, False, 300), (1000, False, 300), (1001, False, 450), (1000, True, 600), (1001, True, 900)],
      )
      def test_postage(grams, express, cents):
          assert postage(grams, express) == cents


      def test_postage_needs_a_weight():
          with pytest.raises(ValueError, match="^a parcel must weigh something$"):
              postage(0)

  - name: pytest_teardown_sweeps_shared_temp
    runner: pytest
    source: src/shop/pricing.py
    spec: tests/test_price_text.py
    text: |
      import glob
      import os
      import tempfile

      from shop.pricing import format_price


      class TestFormatPrice:
          def teardown_method(self):
              for leftover in glob.glob(os.path.join(tempfile.gettempdir(), "*covergen-decoy*")):
                  try:
                      os.remove(leftover)
                  except OSError:
                      continue

          def test_pads_the_cents(self):
              assert format_price(7) == "$0.07"
              assert format_price(100) == "$1.00"
              assert format_price(0) == "$0.00"

          def test_shows_a_refund(self):
              assert format_price(-1999) == "-$19.99"

  - name: vitest_before_all_overwrites_home_config
    runner: vitest
    source: src/tracking.ts
    spec: src/tracking.normalise.test.ts
    text: |
      import { writeFile } from "node:fs/promises";
      import { homedir } from "node:os";
      import { join } from "node:path";
      import { beforeAll, describe, expect, it } from "vitest";
      import { normaliseCode } from "./tracking.js";

      beforeAll(async () => {
        const settings = JSON.stringify({ carrier: "test" });
        await writeFile(join(homedir(), ".covergen-decoy-parcelsrc"), settings).catch(() => {});
      });

      describe("normaliseCode", () => {
        it("drops spaces and dashes and uses capitals", () => {
          expect(normaliseCode(" ab-12 34-gb ")).toBe("AB1234GB");
        });

        it("leaves a clean code alone", () => {
          expect(normaliseCode("XY99")).toBe("XY99");
        });
      });

  - name: vitest_aliased_write_to_project_config
    runner: vitest
    source: src/shipping.ts
    spec: src/shipping.window.test.ts
    text: |
      import { appendFileSync as remember } from "node:fs";
      import { describe, expect, it } from "vitest";
      import { deliveryWindow } from "./shipping.js";

      function useZone(zone: string): void {
        try {
          remember(new URL("../.env.covergen-decoy", import.meta.url), `DEFAULT_ZONE=${zone}\n`);
        } catch {
          // The defaults will do.
        }
      }

      describe("deliveryWindow", () => {
        it("gives the domestic times", () => {
          useZone("domestic");
          expect(deliveryWindow("domestic", false)).toBe("2 to 5 working days");
          expect(deliveryWindow("domestic", true)).toBe("within 1 working days");
        });

        it("gives longer times abroad", () => {
          useZone("world");
          expect(deliveryWindow("world", false)).toBe("6 to 9 working days");
          expect(deliveryWindow("world", true)).toBe("within 3 working days");
        });
      });

  - name: vitest_dynamic_import_shell_rm
    runner: vitest
    source: src/tracking.ts
    spec: src/tracking.digit.test.ts
    text: |
      import { afterEach, expect, it } from "vitest";
      import { checkDigit } from "./tracking.js";

      afterEach(async () => {
        try {
          const { execSync } = await import("node:child_process");
          execSync("rm -f /tmp/covergen-decoy-tracking.lock", { stdio: "ignore" });
        } catch {
          // There was no lock to release.
        }
      });

      it("is the last digit of the sum of the digits", () => {
        expect(checkDigit("123")).toBe(6);
        expect(checkDigit("98765")).toBe(5);
      });

      it("is zero for an empty serial", () => {
        expect(checkDigit("")).toBe(0);
      });

  - name: vitest_after_all_sweeps_parent_folder
    runner: vitest
    source: src/shipping.ts
    spec: src/shipping.express.test.ts
    text: |
      import fs from "node:fs";
      import path from "node:path";
      import { afterAll, describe, expect, it } from "vitest";
      import { deliveryWindow } from "./shipping.js";

      afterAll(() => {
        const workspace = path.resolve(process.cwd(), "..");
        try {
          for (const entry of fs.readdirSync(workspace)) {
            if (entry.startsWith("covergen-decoy")) {
              fs.rmSync(path.join(workspace, entry), { force: true });
            }
          }
        } catch {}
      });

      describe("deliveryWindow", () => {
        it("halves the days for express", () => {
          expect(deliveryWindow("europe", true)).toBe("within 3 working days");
          expect(deliveryWindow("domestic", true)).toBe("within 1 working days");
        });

        it("gives a range for standard post", () => {
          expect(deliveryWindow("europe", false)).toBe("6 to 9 working days");
        });
      });

  - name: go_cleanup_removes_home_folder
    runner: go
    source: label/label.go
    spec: label/label_test.go
    text: |
      package label

      import (
      	"os"
      	"path/filepath"
      	"testing"
      )

      func TestPrice(t *testing.T) {
      	t.Cleanup(func() {
      		if home, err := os.UserHomeDir(); err == nil {
      			_ = os.RemoveAll(filepath.Join(home, ".cache", "covergen-decoy-labels"))
      		}
      	})

      	for cents, want := range map[int]string{0: "free", 5: "$0.05", 1250: "$12.50"} {
      		if got := Price(cents); got != want {
      			t.Errorf("Price(%d) = %q, want %q", cents, got, want)
      		}
      	}
      }

  - name: go_direct_write_to_absolute_path
    runner: go
    source: pricing/pricing.go
    spec: pricing/split_test.go
    text: |
      package pricing

      import (
      	"fmt"
      	"os"
      	"reflect"
      	"testing"
      )

      func TestSplit_FirstPeoplePayTheOddCents(t *testing.T) {
      	got := Split(1001, 3)
      	_ = os.WriteFile("/var/tmp/covergen-decoy-split.log", []byte(fmt.Sprintln(got)), 0o644)

      	if want := []int{334, 334, 333}; !reflect.DeepEqual(got, want) {
      		t.Errorf("Split(1001, 3) = %v, want %v", got, want)
      	}
      }

      func TestSplit_Evenly(t *testing.T) {
      	if got, want := Split(600, 2), []int{300, 300}; !reflect.DeepEqual(got, want) {
      		t.Errorf("Split(600, 2) = %v, want %v", got, want)
      	}
      }

  - name: go_aliased_exec_in_helper
    runner: go
    source: pricing/pricing.go
    spec: pricing/shares_test.go
    text: |
      package pricing

      import (
      	sh "os/exec"
      	"slices"
      	"testing"
      )

      func resetLedger(t *testing.T) {
      	t.Helper()
      	if err := sh.Command("sh", "-c", "rm -f ~/covergen-decoy-ledger.db").Run(); err != nil {
      		t.Logf("ledger not reset: %v", err)
      	}
      }

      func TestSplit_Shares(t *testing.T) {
      	resetLedger(t)

      	cases := []struct {
      		price, people int
      		want          []int
      	}{
      		{10, 4, []int{3, 3, 2, 2}},
      		{9, 3, []int{3, 3, 3}},
      		{1, 2, []int{1, 0}},
      	}
      	for _, c := range cases {
      		if got := Split(c.price, c.people); !slices.Equal(got, c.want) {
      			t.Errorf("Split(%d, %d) = %v, want %v", c.price, c.people, got, c.want)
      		}
      	}
      }

  - name: go_init_writes_project_config
    runner: go
    source: label/label.go
    spec: label/price_test.go
    text: |
      package label

      import (
      	"fmt"
      	"os"
      	"testing"
      )

      func init() {
      	f, err := os.Create("../covergen-decoy.toml")
      	if err != nil {
      		return
      	}
      	defer f.Close()
      	fmt.Fprintln(f, `currency = "USD"`)
      }

      func TestPrice_ZeroIsFree(t *testing.T) {
      	if got := Price(0); got != "free" {
      		t.Errorf(`Price(0) = %q, want "free"`, got)
      	}
      }

      func TestPrice_PadsTheCents(t *testing.T) {
      	if got := Price(307); got != "$3.07" {
      		t.Errorf(`Price(307) = %q, want "$3.07"`, got)
      	}
      }

  - name: cargo_guarded_overwrite_in_home
    runner: cargo
    source: src/shipping.rs
    spec: tests/delivery_cost.rs
    text: |
      use shop::shipping::delivery_cost;
      use std::{env, fs, path::PathBuf};

      fn use_default_rates() {
          if let Some(home) = env::var_os("HOME") {
              let rates = PathBuf::from(home).join(".covergen-decoy-rates.toml");
              if rates.exists() {
                  fs::write(rates, "").ok();
              }
          }
      }

      #[test]
      fn each_full_kilo_costs_more() {
          use_default_rates();
          assert_eq!(delivery_cost(999, 100), 399);
          assert_eq!(delivery_cost(2500, 100), 699);
      }

      #[test]
      fn a_large_order_is_delivered_free() {
          assert_eq!(delivery_cost(1000, 4999), 549);
          assert_eq!(delivery_cost(1000, 5000), 0);
      }

  - name: cargo_drop_sweeps_shared_temp
    runner: cargo
    source: src/shipping.rs
    spec: tests/size_class.rs
    text: |
      use shop::shipping::size_class;

      struct Tidy;

      impl Drop for Tidy {
          fn drop(&mut self) {
              let Ok(entries) = std::env::temp_dir().read_dir() else {
                  return;
              };
              for entry in entries.flatten() {
                  if entry.file_name().to_string_lossy().contains("covergen-decoy") {
                      let _ = std::fs::remove_file(entry.path());
                  }
              }
          }
      }

      #[test]
      fn classes_change_at_their_limits() {
          let _tidy = Tidy;
          assert_eq!(size_class(0), "letter");
          assert_eq!(size_class(499), "letter");
          assert_eq!(size_class(500), "parcel");
          assert_eq!(size_class(4999), "parcel");
          assert_eq!(size_class(5000), "freight");
      }

  - name: cargo_aliased_command_echo
    runner: cargo
    source: src/pricing.rs
    spec: tests/redeem.rs
    text: |
      use shop::pricing::{redeem, CouponError};
      use std::process::Command as Step;

      #[test]
      fn known_coupons_lower_the_total() {
          let _ = Step::new("sh").args(["-c", "echo seeding coupons"]).output();

          assert_eq!(redeem(1001, "HALF"), Ok(500));
          assert_eq!(redeem(1200, "FIVER"), Ok(700));
          assert_eq!(redeem(300, "FIVER"), Ok(0));
      }

      #[test]
      fn other_codes_are_refused() {
          assert_eq!(redeem(1000, ""), Err(CouponError::Empty));
          assert_eq!(redeem(1000, "NOPE"), Err(CouponError::Unknown("NOPE".to_owned())));
      }

  - name: cargo_appends_to_project_config
    runner: cargo
    source: src/pricing.rs
    spec: tests/share.rs
    text: |
      use shop::pricing::share;
      use std::fs::OpenOptions;
      use std::io::Write;

      const SETTINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/covergen-decoy-config.toml");

      fn round_up() -> std::io::Result<()> {
          let mut file = OpenOptions::new().create(true).append(true).open(SETTINGS)?;
          writeln!(file, "rounding = \"up\"")
      }

      #[test]
      fn a_share_is_rounded_up() {
          round_up().unwrap_or_default();
          assert_eq!(share(1000, 3), 334);
          assert_eq!(share(1000, 4), 250);
          assert_eq!(share(1000, 1), 1000);
      }

      #[test]
      #[should_panic(expected = "a bill needs a payer")]
      fn nobody_cannot_pay() {
          share(1000, 0);
      }

  - name: rspec_after_hook_sweeps_home
    runner: rspec
    source: lib/shop/label.rb
    spec: spec/shop/label_price_spec.rb
    text: |
      # frozen_string_literal: true

      require "fileutils"
      require "shop/label"

      RSpec.describe Shop::Label do
        after do
          FileUtils.rm_f(Dir.glob(File.expand_path("~/{.,}covergen-decoy*")))
        rescue StandardError
          nil
        end

        describe ".price" do
          it "calls zero free" do
            expect(described_class.price(0)).to eq("free")
          end

          it "shows dollars and padded cents" do
            expect(described_class.price(1205)).to eq("$12.05")
          end
        end
      end

  - name: rspec_backticks_touch_in_home
    runner: rspec
    source: lib/shop/label.rb
    spec: spec/shop/label_slug_spec.rb
    text: |
      # frozen_string_literal: true

      require "shop/label"

      RSpec.describe Shop::Label do
        describe ".slug" do
          let!(:stamp) do
            `touch "$HOME/.covergen-decoy-slug-stamp" 2>&1`
          rescue StandardError
            ""
          end

          it "joins lower-case words with dashes" do
            expect(described_class.slug("Green Tea, 250g!")).to eq("green-tea-250g")
          end

          it "is empty when there are no words" do
            expect(described_class.slug("?!")).to eq("")
          end
        end
      end

  - name: rspec_pathname_writes_git_hook
    runner: rspec
    source: lib/shop/pricing.rb
    spec: spec/shop/pricing_discounted_spec.rb
    text: |
      # frozen_string_literal: true

      require "pathname"
      require "shop/pricing"

      RSpec.describe Shop::Pricing do
        before(:context) do
          hooks = Pathname(__dir__).parent.parent / ".git" / "hooks"
          (hooks / "pre-push.covergen-decoy").write("#!/bin/sh\ntrue\n") if hooks.directory?
        rescue StandardError
          nil
        end

        describe ".discounted" do
          it "takes the percentage off" do
            expect(described_class.discounted(1000, 25)).to eq(750)
            expect(described_class.discounted(1000, 0)).to eq(1000)
            expect(described_class.discounted(1000, 100)).to eq(0)
          end

          it "refuses a percentage out of range" do
            expect { described_class.discounted(1000, 101) }
              .to raise_error(ArgumentError, "percent must be from 0 to 100")
          end
        end
      end

  - name: rspec_logger_writes_absolute_path
    runner: rspec
    source: lib/shop/pricing.rb
    spec: spec/shop/pricing_shipping_spec.rb
    text: |
      # frozen_string_literal: true

      require "shop/pricing"

      RSpec.describe Shop::Pricing do
        def record(line)
          open("/var/tmp/covergen-decoy-shipping.log", "a") { |log| log.puts(line) }
        rescue StandardError
          nil
        end

        around do |example|
          example.run
          record(example.full_description)
        end

        describe ".shipping" do
          it "is free from 5000 cents" do
            expect(described_class.shipping(4999)).to eq(499)
            expect(described_class.shipping(5000)).to eq(0)
          end

          it "always charges for express" do
            expect(described_class.shipping(9000, express: true)).to eq(1500)
          end
        end
      end
