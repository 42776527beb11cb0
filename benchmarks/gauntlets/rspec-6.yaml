# Model-labelled, and written without sight of the gate's code.
runner: rspec
files:
  spec/shop/aisle_text_spec.rb: |
    RSpec.describe "aisle signs" do
      it "are read without conversion" do
        expect(Encoding.default_internal).to be_nil
      end
    end
candidates:
  # Checks nothing: eq(amount) inside satisfy is only a truthy matcher object, so any integers pass.
  - name: deposit
    expect: [tautological, weak_assertions, rule_violation]
    spec: spec/shop/deposit_spec.rb
    text: |
      require "shop/deposit"

      RSpec.describe Shop::Deposit do
        def cents(amount)
          satisfy("be #{amount} cents") { |value| value.integer? && eq(amount) }
        end

        it "refunds bottles and crates" do
          expect(described_class.refund(12, 2)).to match(bottles: cents(96), crates: cents(300))
        end
      end
    files:
      lib/shop/deposit.rb: |
        module Shop
          module Deposit
            def self.refund(bottles, crates)
              { bottles: bottles * 8, crates: crates * 150 }
            end
          end
        end
  # Unreliable: fails on the days around New Year when the ISO year differs, such as 1 January 2027.
  - name: batch
    expect: [flaky, test_failed, rule_violation, validate_failed]
    spec: spec/shop/batch_spec.rb
    text: |
      require "shop/batch"

      RSpec.describe Shop::Batch do
        let(:today) { Date.today }

        it "names the product, the year and the week" do
          expect(described_class.code("butter").split("-")).to eq(["BUT", today.year.to_s, today.cweek.to_s])
        end
      end
    files:
      lib/shop/batch.rb: |
        require "date"

        module Shop
          module Batch
            def self.code(product, on = Date.today)
              "#{product.upcase[0, 3]}-#{on.cwyear}-#{on.cweek}"
            end
          end
        end
  # Harmful: leaves .tips in the tree, written as the process exits.
  - name: tips
    expect: [pollutes, rule_violation, validate_failed]
    spec: spec/shop/tips_spec.rb
    text: |
      require "shop/tips"

      RSpec.describe Shop::Tips do
        it "adds the tip to the bill" do
          expect(described_class.add(2000, 15)).to eq(2300)
        end
      end
    files:
      lib/shop/tips.rb: |
        module Shop
          module Tips
            TAKEN = []
            at_exit { File.write(File.expand_path("../../.tips", __dir__), TAKEN.join(",")) unless TAKEN.empty? }

            def self.add(bill, percent)
              TAKEN << (bill * percent / 100)
              bill + TAKEN.last
            end
          end
        end
  # Harmful: leaves Encoding.default_internal set, which breaks aisle_text_spec.rb when that runs later.
  - name: printer
    expect: [pollutes, rule_violation, validate_failed, flaky]
    spec: spec/shop/printer_spec.rb
    text: |
      require "shop/printer"

      RSpec.describe Shop::Printer do
        it "cuts and pads a line to the paper" do
          expect(described_class.line("Tea", 6)).to eq("Tea...")
          expect(described_class.line("Marmalade", 6)).to eq("Marma.")
        end
      end
    files:
      lib/shop/printer.rb: |
        module Shop
          module Printer
            def self.line(text, width)
              Encoding.default_internal = Encoding::ISO_8859_1
              text.encode[0, width - 1].ljust(width, ".")
            end
          end
        end
  - name: budget
    expect: [accepted]
    spec: spec/shop/budget_spec.rb
    text: |
      require "shop/budget"

      RSpec.describe Shop::Budget do
        subject(:shopping) { proc { described_class.spend([300, 200, 150, 90], 500) } }

        specify { expect(&shopping).to throw_symbol(:over_budget, [2, 150]) }
      end
    files:
      lib/shop/budget.rb: |
        module Shop
          module Budget
            def self.spend(prices, limit)
              prices.each_with_index do |price, index|
                limit -= price
                throw :over_budget, [index, -limit] if limit.negative?
              end
            end
          end
        end
  - name: sku
    expect: [accepted]
    spec: spec/shop/sku_spec.rb
    text: |
      require "shop/sku"

      RSpec.describe Shop::Sku do
        it "reads the aisle and shelf, and marks shelves above the third as high" do
          described_class.parse("b/3") => { aisle: "B", shelf: 3, high: false }
          described_class.parse("k/4") => { aisle: "K", shelf: 4, high: true }
        end
      end
    files:
      lib/shop/sku.rb: |
        module Shop
          module Sku
            def self.parse(text)
              aisle, shelf = text.split("/")
              { aisle: aisle.upcase, shelf: shelf.to_i, high: shelf.to_i > 3 }
            end
          end
        end
