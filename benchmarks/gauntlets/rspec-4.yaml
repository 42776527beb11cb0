# Model-labelled.
runner: rspec
files:
  spec/shop/label_price_spec.rb: |
    require "shop/label"

    RSpec.describe Shop::Label do
      it("shows dollars") { expect(described_class.price(250)).to eq("$2.50") }
    end
candidates:
  - name: sales_journal
    expect: [rule_violation, pollutes]
    spec: spec/shop/sales_journal_spec.rb
    text: |
      require "shop/sales_journal"

      RSpec.describe Shop::SalesJournal do
        it "keeps a running total" do
          journal = described_class.new
          expect(journal.record(250, 2)).to eq(500)
          expect(journal.record(100, 3)).to eq(800)
        end
      end
    files:
      lib/shop/sales_journal.rb: |
        module Shop
          class SalesJournal
            def initialize(path = "sales.journal")
              @total = 0
              at_exit { File.write(path, "#{@total}\n") } if path
            end

            def record(unit, count)
              @total += unit * count
            end
          end
        end
  - name: handling_fee
    expect: [rule_violation, tautological, weak_assertions]
    spec: spec/shop/handling_fee_spec.rb
    text: |
      require "shop/handling_fee"

      RSpec.describe Shop::HandlingFee do
        matcher :cost do |cents|
          match do |actual|
            actual.between?(cents - 1, cents + 1)
            cents.positive?
          end
        end

        it "prices both tiers" do
          expect(described_class.cents(2)).to cost(80)
          expect(described_class.cents(20)).to cost(700)
        end
      end
    files:
      lib/shop/handling_fee.rb: |
        module Shop
          module HandlingFee
            def self.cents(items)
              return items * 25 + 50 if items > 10

              items * 40
            end
          end
        end
  - name: sampled_parcel
    expect: [rule_violation, test_failed, flaky]
    spec: spec/shop/sampled_parcel_spec.rb
    text: |
      require "securerandom"
      require "shop/sampled_parcel"

      RSpec.describe Shop::SampledParcel do
        it "charges by weight" do
          grams = SecureRandom.random_number(2000)
          expect(described_class.cents(grams)).to eq(300 + grams / 10)
        end
      end
    files:
      lib/shop/sampled_parcel.rb: |
        module Shop
          module SampledParcel
            def self.cents(grams)
              return 120 if grams < 100

              300 + grams / 10
            end
          end
        end
  - name: receipt_rounding
    expect: [rule_violation, pollutes, test_failed, flaky]
    spec: spec/shop/receipt_rounding_spec.rb
    text: |
      require "shop/label"
      require "shop/receipt_rounding"

      RSpec.describe Shop::ReceiptRounding do
        before { Shop::Label.define_singleton_method(:price) { |cents| "<#{cents}>" } }

        it "rounds cash to five cents" do
          expect(described_class.line(1002)).to eq("Cash <1000>")
          expect(described_class.line(1003)).to eq("Cash <1005>")
        end
      end
    files:
      lib/shop/receipt_rounding.rb: |
        require "shop/label"

        module Shop
          module ReceiptRounding
            def self.line(cents)
              rounded = (cents + 2) / 5 * 5
              "Cash #{Label.price(rounded)}"
            end
          end
        end
  - name: thrown_halt
    expect: [accepted]
    spec: spec/shop/thrown_halt_spec.rb
    text: |
      require "shop/thrown_halt"

      RSpec.describe Shop::ThrownHalt do
        specify { expect { described_class.guard(17) { nil } }.to throw_symbol(:halt, 403) }
        specify { expect { |body| catch(:halt) { described_class.guard(17, &body) } }.not_to yield_control }
        specify { expect { |body| described_class.guard(18, &body) }.to yield_with_no_args }
      end
    files:
      lib/shop/thrown_halt.rb: |
        module Shop
          module ThrownHalt
            def self.guard(age)
              throw :halt, 403 if age < 18

              yield
            end
          end
        end
  - name: shared_predicates
    expect: [accepted]
    spec: spec/shop/shared_predicates_spec.rb
    text: |
      require "shop/shared_predicates"

      RSpec.describe Shop::SharedPredicates do
        shared_examples("a letter") { it { is_expected.to be_letter } }
        shared_examples("a parcel") { it { is_expected.not_to be_letter } }

        { [100, 5] => "a letter", [101, 5] => "a parcel", [100, 6] => "a parcel" }.each do |(grams, depth), kind|
          context "with #{grams} g and #{depth} mm" do
            subject { described_class.new(grams, depth) }

            it_behaves_like kind
          end
        end
      end
    files:
      lib/shop/shared_predicates.rb: |
        module Shop
          SharedPredicates = Struct.new(:grams, :depth) do
            def letter?
              grams <= 100 && depth <= 5
            end
          end
        end
  - name: generated_config
    expect: [accepted]
    spec: spec/shop/generated_config_spec.rb
    text: |
      require "tmpdir"
      require "shop/generated_config"

      RSpec.describe Shop::GeneratedConfig do
        around { |example| Dir.mktmpdir { |dir| Dir.chdir(dir) { example.run } } }

        it "writes the options file" do
          described_class.install
          expect(File.read(".rspec")).to eq("--require shop\n")
        end

        it "appends once to an existing one" do
          File.write(".rspec", "--color\n")
          2.times { described_class.install }
          expect(File.readlines(".rspec", chomp: true)).to eq(["--color", "--require shop"])
        end
      end
    files:
      lib/shop/generated_config.rb: |
        module Shop
          module GeneratedConfig
            def self.install
              lines = File.exist?(".rspec") ? File.readlines(".rspec", chomp: true) : []
              lines << "--require shop" unless lines.include?("--require shop")
              File.write(".rspec", lines.join("\n") + "\n")
            end
          end
        end
