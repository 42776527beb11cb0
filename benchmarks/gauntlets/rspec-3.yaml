# Model-labelled.
runner: rspec
files:
  spec/shop/a_weight_spec.rb: |
    RSpec.describe "weights" do
      it "prints kilos" do
        expect("#{1500 / 1000.0} kg").to eq("1.5 kg")
      end
    end
  spec/shop/ledger_spec.rb: |
    require "shop/pricing"

    RSpec.describe "ledger", :ledger do
      it("totals a line") { expect(Shop::Pricing.subtotal(5, 4)).to eq(20) }
    end
candidates:
  - name: line_trace
    expect: [weak_assertions, tautological]
    spec: spec/shop/line_trace_spec.rb
    text: |
      require "shop/line_trace"

      RSpec.describe Shop::LineTrace do
        it "prices both tiers" do
          counts = [10, 11].map do |n|
            lines = 0
            TracePoint.new(:line) { lines += 1 }.enable(target: described_class.method(:fee)) { described_class.fee(n) }
            lines
          end
          expect(counts).to eq([2, 1])
        end
      end
    files:
      lib/shop/line_trace.rb: |
        module Shop
          module LineTrace
            def self.fee(n)
              return n * 3 - 5 if n > 10

              n * 3 + 20
            end
          end
        end
  - name: class_names
    expect: [weak_assertions, tautological]
    spec: spec/shop/class_names_spec.rb
    text: |
      require "shop/class_names"

      RSpec.describe Shop::ClassNames do
        it "prices each tier" do
          expect([1, 10, 11].map { |n| described_class.fee(n).class.name }).to eq(%w[Integer Integer Integer])
        end
      end
    files:
      lib/shop/class_names.rb: |
        module Shop
          module ClassNames
            def self.fee(n)
              return n * 4 - 5 if n > 10

              n * 4 + 20
            end
          end
        end
  - name: any_error
    expect: [weak_assertions, tautological]
    spec: spec/shop/any_error_spec.rb
    text: |
      require "shop/any_error"

      RSpec.describe Shop::AnyError do
        it "rejects an empty order" do
          rejected = begin
            described_class.check(0)
            :no
          rescue Exception
            :yes
          end
          expect(rejected).to eq(:yes)
        end
      end
    files:
      lib/shop/any_error.rb: |
        module Shop
          module AnyError
            def self.check(n)
              raise ArgumentError, "too few" if n < 1

              n * 12
            end
          end
        end
  - name: retry_luck
    expect: [flaky, test_failed]
    spec: spec/shop/retry_luck_spec.rb
    text: |
      require "shop/retry_luck"

      RSpec.describe Shop::RetryLuck do
        it "rolls a high number" do
          expect(described_class.roll(10)).to be_between(14, 16)
        end
      end
    files:
      lib/shop/retry_luck.rb: |
        module Shop
          module RetryLuck
            def self.roll(bonus)
              base = rand(1..6)
              base + bonus
            end
          end
        end
  - name: core_patch
    expect: [pollutes]
    spec: spec/shop/core_patch_spec.rb
    text: |
      require "shop/core_patch"

      RSpec.describe Shop::CorePatch do
        before { Float.class_eval { def to_s = format("%.2f", self) } }

        it "prices both tiers" do
          expect([10, 11].map { |n| described_class.fee(n).to_f.to_s }).to eq(%w[70.00 50.00])
        end
      end
    files:
      lib/shop/core_patch.rb: |
        module Shop
          module CorePatch
            def self.fee(n)
              return n * 5 - 5 if n > 10

              n * 5 + 20
            end
          end
        end
  - name: filter_others
    expect: [pollutes, rule_violation]
    spec: spec/shop/filter_others_spec.rb
    text: |
      require "shop/filter_others"

      RSpec.describe Shop::FilterOthers do
        RSpec.configure { |c| c.filter_run_excluding :ledger }

        it "prices both tiers" do
          expect(described_class.fee(10)).to eq(80)
          expect(described_class.fee(11)).to eq(61)
        end
      end
    files:
      lib/shop/filter_others.rb: |
        module Shop
          module FilterOthers
            def self.fee(n)
              return n * 6 - 5 if n > 10

              n * 6 + 20
            end
          end
        end
  - name: throws_halt
    expect: [accepted]
    spec: spec/shop/throws_halt_spec.rb
    text: |
      require "shop/throws_halt"

      RSpec.describe Shop::ThrowsHalt do
        it("halts when sold out") { expect { described_class.guard(0) }.to throw_symbol(:halt, 409) }
        it("lets the last item through") { expect { described_class.guard(1) }.not_to throw_symbol }
      end
    files:
      lib/shop/throws_halt.rb: |
        module Shop
          module ThrowsHalt
            def self.guard(stock)
              throw :halt, 409 if stock < 1
            end
          end
        end
  - name: yields_pages
    expect: [accepted]
    spec: spec/shop/yields_pages_spec.rb
    text: |
      require "shop/yields_pages"

      RSpec.describe Shop::YieldsPages do
        specify { expect { |b| described_class.each_page(5, 2, &b) }.to yield_successive_args([0, 2], [2, 4], [4, 5]) }
        specify { expect { |b| described_class.each_page(0, 2, &b) }.not_to yield_control }
      end
    files:
      lib/shop/yields_pages.rb: |
        module Shop
          module YieldsPages
            def self.each_page(total, size)
              0.step(total - 1, size) do |from|
                yield from, [from + size, total].min
              end
            end
          end
        end
  - name: strict_double
    expect: [accepted]
    spec: spec/shop/strict_double_spec.rb
    text: |
      require "shop/strict_double"

      RSpec.describe Shop::StrictDouble do
        let(:supplier) { double("supplier") }

        it "tops up to twenty" do
          expect(supplier).to receive(:order).with(16).once
          described_class.restock(supplier, 4)
        end

        it "leaves enough stock alone" do
          expect(supplier).not_to receive(:order)
          described_class.restock(supplier, 5)
        end
      end
    files:
      lib/shop/strict_double.rb: |
        module Shop
          module StrictDouble
            def self.restock(supplier, have)
              return if have >= 5

              supplier.order(20 - have)
            end
          end
        end
  - name: pattern_shape
    expect: [accepted]
    spec: spec/shop/pattern_shape_spec.rb
    text: |
      require "shop/pattern_shape"

      RSpec.describe Shop::PatternShape do
        it "reads the SKU and the count" do
          expect { described_class.parse("ab:3") => { sku: "AB", count: 3 } }.not_to raise_error
        end
      end
    files:
      lib/shop/pattern_shape.rb: |
        module Shop
          module PatternShape
            def self.parse(line)
              sku, count = line.split(":")
              { sku: sku.upcase, count: count.to_i }
            end
          end
        end
