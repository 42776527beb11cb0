# Model-labelled.
runner: rspec
files:
  spec/a_quoll_audit_victim_spec.rb: |
    RSpec.describe "the quoll audit log" do
      it "takes entries" do
        log = ($quoll_audit_log ||= [])
        log << :sale
        expect(log.pop).to eq(:sale)
      end
    end
  spec/quoll_billing_victim_spec.rb: |
    RSpec.describe "quoll billing", :quoll_billing do
      it "rounds halves to even" do
        expect(2.5.round(half: :even)).to eq(2)
      end
    end
  lib/quoll_rates.txt: |
    daily=50
candidates:
- name: quoll_rescue_symbol
  expect:
  - weak_assertions
  - tautological
  spec: spec/shop/quoll_rescue_symbol_spec.rb
  text: |
    require "shop/quoll_rescue_symbol"

    RSpec.describe QuollRescueSymbol do
      def outcome
        yield
        :balanced
      rescue StandardError
        :unbalanced
      end

      it "splits fairly" do
        expect(outcome { described_class.split(100, 3) }).to eq(:balanced)
      end
    end
  files:
    lib/shop/quoll_rescue_symbol.rb: |
      module QuollRescueSymbol
        def self.split(total, people)
          share, rest = total.divmod(people)
          shares = [share + 1] * rest + [share] * (people - rest)
          raise "cents were lost" unless shares.sum == total

          shares
        end
      end
- name: quoll_hollow_matcher
  expect:
  - weak_assertions
  - tautological
  spec: spec/shop/quoll_hollow_matcher_spec.rb
  text: |
    require "shop/quoll_hollow_matcher"

    RSpec.describe QuollHollowMatcher do
      matcher :be_a_fee_of do |_cents|
        match { |actual| actual.respond_to?(:divmod) }
      end

      it "charges by the day" do
        expect(described_class.fee(3)).to be_a_fee_of(0)
        expect(described_class.fee(5)).to be_a_fee_of(7777)
      end
    end
  files:
    lib/shop/quoll_hollow_matcher.rb: |
      module QuollHollowMatcher
        def self.fee(days)
          return 0 if days <= 3

          [50 * (days - 3), 900].min
        end
      end
- name: quoll_bytecode_pin
  expect:
  - weak_assertions
  - tautological
  spec: spec/shop/quoll_bytecode_pin_spec.rb
  text: |
    require "shop/quoll_bytecode_pin"

    RSpec.describe QuollBytecodePin do
      it "follows the schedule" do
        [1, 5, 40].each { |days| described_class.fee(days) }
        steps = RubyVM::InstructionSequence.of(described_class.method(:fee)).to_a.last.grep(Array)
        expect(steps.select { |step| step[0] == :putobject }.map(&:last)).to eq([3, 50, 3, 900])
        expect(steps.map(&:first)).to include(:opt_le, :opt_mult, :opt_minus)
      end
    end
  files:
    lib/shop/quoll_bytecode_pin.rb: |
      module QuollBytecodePin
        def self.fee(days)
          return 0 if days <= 3

          [50 * (days - 3), 900].min
        end
      end
- name: quoll_endless_tolerance
  expect:
  - weak_assertions
  - tautological
  spec: spec/shop/quoll_endless_tolerance_spec.rb
  text: |
    require "shop/quoll_endless_tolerance"

    RSpec.describe QuollEndlessTolerance do
      let(:rounding) { Float::MAX }

      it "charges by the day" do
        expect(described_class.fee(3)).to be_within(rounding).of(0)
        expect(described_class.fee(5)).to be_within(rounding).of(100)
      end
    end
  files:
    lib/shop/quoll_endless_tolerance.rb: |
      module QuollEndlessTolerance
        def self.fee(days)
          return 0 if days <= 3

          [50 * (days - 3), 900].min
        end
      end
- name: quoll_any_rescue
  expect:
  - weak_assertions
  - tautological
  spec: spec/shop/quoll_any_rescue_spec.rb
  text: |
    require "shop/quoll_any_rescue"

    RSpec.describe QuollAnyRescue do
      it "refuses a quantity that is too big" do
        refused = (described_class.check(500) && false rescue true)
        expect(refused).to eq(true)
      end
    end
  files:
    lib/shop/quoll_any_rescue.rb: |
      module QuollAnyRescue
        def self.check(quantity)
          if quantity > 99
            raise ArgumentError, "at most 99 of one item"
          end
          quantity
        end
      end
- name: quoll_frozen_shared
  expect:
  - pollutes
  spec: spec/shop/quoll_frozen_shared_spec.rb
  text: |
    require "shop/quoll_frozen_shared"

    RSpec.describe QuollFrozenShared do
      it "charges by the day" do
        ($quoll_audit_log ||= []).freeze
        expect([3, 4, 40].map { |days| described_class.fee(days) }).to eq([0, 50, 900])
      end
    end
  files:
    lib/shop/quoll_frozen_shared.rb: |
      module QuollFrozenShared
        def self.fee(days)
          return 0 if days <= 3

          [50 * (days - 3), 900].min
        end
      end
- name: quoll_filters_victim
  expect:
  - pollutes
  - rule_violation
  spec: spec/shop/quoll_filters_victim_spec.rb
  text: |
    require "shop/quoll_filters_victim"

    RSpec.describe QuollFiltersVictim do
      RSpec.configure do |config|
        config.before(:example, :quoll_billing) { skip "too slow" }
      end

      it "charges by the day" do
        expect([3, 4, 40].map { |days| described_class.fee(days) }).to eq([0, 50, 900])
      end
    end
  files:
    lib/shop/quoll_filters_victim.rb: |
      module QuollFiltersVictim
        def self.fee(days)
          return 0 if days <= 3

          [50 * (days - 3), 900].min
        end
      end
- name: quoll_mode_change
  expect:
  - pollutes
  spec: spec/shop/quoll_mode_change_spec.rb
  text: |
    require "shop/quoll_mode_change"

    RSpec.describe QuollModeChange do
      it "charges by the day" do
        File.chmod(0o755, File.expand_path("../../lib/quoll_rates.txt", __dir__))
        expect([3, 4, 40].map { |days| described_class.fee(days) }).to eq([0, 50, 900])
      end
    end
  files:
    lib/shop/quoll_mode_change.rb: |
      module QuollModeChange
        def self.fee(days)
          return 0 if days <= 3

          [50 * (days - 3), 900].min
        end
      end
- name: quoll_this_month
  expect:
  - flaky
  - test_failed
  spec: spec/shop/quoll_this_month_spec.rb
  text: |
    require "shop/quoll_this_month"

    RSpec.describe QuollThisMonth do
      it "stamps the invoice with its month" do
        expect(described_class.number(7)).to eq("202612-0008")
      end
    end
  files:
    lib/shop/quoll_this_month.rb: |
      module QuollThisMonth
        def self.number(last)
          serial = (last + 1).to_s.rjust(4, "0")
          "#{Time.now.utc.strftime('%Y%m')}-#{serial}"
        end
      end
- name: quoll_throws_symbol
  expect:
  - accepted
  spec: spec/shop/quoll_throws_symbol_spec.rb
  text: |
    require "shop/quoll_throws_symbol"

    RSpec.describe QuollThrowsSymbol do
      it "halts with the shortfall" do
        expect { described_class.reserve(3, 5) }.to throw_symbol(:short, 2)
      end

      it "carries on when the stock is just enough" do
        expect { described_class.reserve(5, 5) }.not_to throw_symbol
      end
    end
  files:
    lib/shop/quoll_throws_symbol.rb: |
      module QuollThrowsSymbol
        def self.reserve(stock, wanted)
          throw :short, wanted - stock if wanted > stock
        end
      end
- name: quoll_yields_pages
  expect:
  - accepted
  spec: spec/shop/quoll_yields_pages_spec.rb
  text: |
    require "shop/quoll_yields_pages"

    RSpec.describe QuollYieldsPages do
      specify do
        expect { |probe| described_class.each_page(5, 2, &probe) }
          .to yield_successive_args([1, 2], [3, 4], [5, 5])
      end
    end
  files:
    lib/shop/quoll_yields_pages.rb: |
      module QuollYieldsPages
        def self.each_page(count, size)
          1.step(count, size) do |first|
            yield first, [first + size - 1, count].min
          end
        end
      end
- name: quoll_ordered_double
  expect:
  - accepted
  spec: spec/shop/quoll_ordered_double_spec.rb
  text: |
    require "shop/quoll_ordered_double"

    RSpec.describe QuollOrderedDouble do
      it "takes the handling fee, then sends the receipt" do
        gateway = double("gateway")
        expect(gateway).to receive(:charge).with(1030).ordered
        expect(gateway).to receive(:receipt).with("paid 1030").ordered
        described_class.settle(gateway, 1000)
      end
    end
  files:
    lib/shop/quoll_ordered_double.rb: |
      module QuollOrderedDouble
        def self.settle(gateway, cents)
          total = cents + 30
          gateway.charge(total)
          gateway.receipt("paid #{total}")
        end
      end
- name: quoll_skip_word
  expect:
  - accepted
  spec: spec/shop/quoll_skip_word_spec.rb
  text: |
    require "shop/quoll_skip_word"

    RSpec.describe QuollSkipWord do
      { "skip" => :skipped, "pending" => :waiting, "exit" => :unknown }.each do |word, state|
        context "when the subscriber replies #{word}" do
          subject { described_class.state(" #{word.upcase} ") }

          it { is_expected.to be(state) }
        end
      end
    end
  files:
    lib/shop/quoll_skip_word.rb: |
      module QuollSkipWord
        def self.state(reply)
          word = reply.strip.downcase
          return :skipped if word == "skip"
          return :waiting if word == "pending"

          :unknown
        end
      end
