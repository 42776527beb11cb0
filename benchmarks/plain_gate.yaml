# What plain_gate.py adds to a project, and how the plain gate runs it.
# $n numbers the candidate. $module and $relative are two ways to import $source from $spec.
pytest:
  suite: $python -m pytest -q
  source: [src/shop, fee$n.py]
  spec: [tests, test_fee$n.py]
  run: $python -m pytest -q $spec
  measure: $python -m coverage run --branch -m pytest -q $spec
  code: |
    def fee(weight, express):
        if weight > 10:
            return weight * 3 + $n
        return weight + 7 if express else 4
  test: |
    from $module import fee


    def test_fee():
        assert [fee(11, False), fee(10, True), fee(1, False)] == [33 + $n, 17, 4]
rspec:
  suite: rspec
  source: [lib/shop, fee$n.rb]
  spec: [spec/shop, "fee${n}_spec.rb"]
  run: rspec $spec
  code: |
    module Fee$n
      def self.of(weight, express)
        return weight * 3 + $n if weight > 10

        express ? weight + 7 : 4
      end
    end
  test: |
    require_relative "$relative"

    RSpec.describe Fee$n do
      it "goes by weight" do
        expect([Fee$n.of(11, false), Fee$n.of(10, true), Fee$n.of(1, false)]).to eq [33 + $n, 17, 4]
      end
    end
jest:
  suite: node_modules/.bin/jest
  source: [src, fee$n.js]
  spec: [src/__tests__, fee$n.test.js]
  run: node_modules/.bin/jest --runInBand --runTestsByPath $spec
  measure: >-
    node_modules/.bin/jest --runInBand --runTestsByPath $spec
    --coverage --collectCoverageFrom=$source --coverageThreshold={}
  code: |
    function fee(weight, express) {
      if (weight > 10) {
        return weight * 3 + $n;
      }
      return express ? weight + 7 : 4;
    }

    module.exports = { fee };
  test: |
    const { fee } = require("$relative");

    test("goes by weight", () => {
      expect([fee(11, false), fee(10, true), fee(1, false)]).toEqual([33 + $n, 17, 4]);
    });
vitest:
  suite: node_modules/.bin/vitest run
  source: [src, fee$n.ts]
  spec: [src, fee$n.test.ts]
  run: node_modules/.bin/vitest run $spec
  measure: node_modules/.bin/vitest run $spec --coverage.enabled --coverage.include=$source
  code: &typescript |
    export function fee(weight: number, express: boolean): number {
      if (weight > 10) {
        return weight * 3 + $n;
      }
      return express ? weight + 7 : 4;
    }
  test: |
    import { expect, test } from "vitest";
    import { fee } from "$relative";

    test("goes by weight", () => {
      expect([fee(11, false), fee(10, true), fee(1, false)]).toEqual([33 + $n, 17, 4]);
    });
bun:
  suite: bun test
  source: [src, fee$n.ts]
  spec: [src/__tests__, fee$n.test.ts]
  run: bun test ./$spec
  measure: bun test ./$spec --coverage
  code: *typescript
  test: |
    import { expect, test } from "bun:test";
    import { fee } from "$relative";

    test("goes by weight", () => {
      expect([fee(11, false), fee(10, true), fee(1, false)]).toEqual([33 + $n, 17, 4]);
    });
go:
  suite: go test -count=1 ./...
  source: [pricing, fee$n.go]
  spec: [pricing, "fee${n}_test.go"]
  run: go test -count=1 -run ^TestFee$n$$ ./$folder
  measure: go test -count=1 -cover -run ^TestFee$n$$ ./$folder
  code: |
    package $package

    func fee$n(weight int, express bool) int {
    	if weight > 10 {
    		return weight * 3 + $n
    	}
    	if express {
    		return weight + 7
    	}
    	return 4
    }
  test: |
    package $package

    import "testing"

    func TestFee$n(t *testing.T) {
    	got := [3]int{fee$n(11, false), fee$n(10, true), fee$n(1, false)}
    	if want := [3]int{33 + $n, 17, 4}; got != want {
    		t.Errorf("got %v, want %v", got, want)
    	}
    }
cargo:
  suite: cargo test --offline
  source: [src, fee$n.rs]
  spec: [src, fee$n.rs]
  declare: [src/lib.rs, "pub mod fee$n;\n"]
  run: "cargo test --offline --lib fee$n::"
  code: |
    pub fn fee(weight: u32, express: bool) -> u32 {
        if weight > 10 {
            return weight * 3 + $n;
        }
        if express {
            return weight + 7;
        }
        4
    }
  test: |

    #[cfg(test)]
    mod tests {
        use super::fee;

        #[test]
        fn goes_by_weight() {
            assert_eq!([fee(11, false), fee(10, true), fee(1, false)], [33 + $n, 17, 4]);
        }
    }
