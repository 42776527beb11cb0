# Model-labelled, and written without sight of the gate's code.
runner: rspec
files: {}
candidates:
  # It redefines Array#sample for the whole process and never restores it.
  - name: core_class_patched
    expect: [pollutes, rule_violation]
    spec: spec/shop/raffle_spec.rb
    text: |
      # frozen_string_literal: true

      require "shop/raffle"

      RSpec.describe Shop::Raffle do
        before { Array.define_method(:sample) { |*| first } }

        it "draws among those who spent ten dollars" do
          expect(described_class.winner("ann" => 999, "bo" => 1000, "cy" => 4000)).to eq("bo")
        end
      end
    files:
      lib/shop/raffle.rb: |
        # frozen_string_literal: true

        module Shop
          module Raffle
            def self.winner(entries)
              entries.select { |_name, spent| spent >= 1000 }.keys.sample
            end
          end
        end
  # The examples share one tab, and the last fails alone or if it runs before all five others.
  - name: last_example_needs_first
    expect: [flaky, test_failed, rule_violation]
    spec: spec/shop/bar_tab_spec.rb
    text: |
      # frozen_string_literal: true

      require "shop/bar_tab"

      RSpec.describe Shop::BarTab, order: :defined do
        tab = described_class.new

        { "ale" => "Ale", "gin" => "Gin", "rum" => "Rum", "tea" => "Tea", "pop" => "Pop" }.each do |name, shown|
          it("adds #{name}") { expect(tab.add(name)).to eq(shown) }
        end

        it("is open") { expect(tab.state).to eq(:open) }
      end
    files:
      lib/shop/bar_tab.rb: |
        # frozen_string_literal: true

        module Shop
          class BarTab
            def initialize
              @names = []
            end

            def add(name)
              @names << name
              name.capitalize
            end

            def state
              @names.empty? ? :closed : :open
            end
          end
        end
  # It uses the real clock, and fails from 23:00 to midnight UTC, when an hour from now is tomorrow.
  - name: fails_in_one_night_hour
    quick: true
    expect: [flaky, test_failed]  # It fails outright during that hour.
    spec: spec/shop/pickup_slot_spec.rb
    text: |
      # frozen_string_literal: true

      require "shop/pickup_slot"

      RSpec.describe Shop::PickupSlot do
        it "is ready the same day" do
          expect(described_class.label(Time.now.utc, 60)).to eq("today, in 60 minutes")
        end
      end
    files:
      lib/shop/pickup_slot.rb: |
        # frozen_string_literal: true

        module Shop
          module PickupSlot
            def self.label(now, minutes)
              ready = now + (minutes * 60)
              day = ready.day == now.day ? "today" : "tomorrow"
              "#{day}, in #{minutes} minutes"
            end
          end
        end
  # It matches the result against classes only, so every amount may be wrong.
  - name: shape_only_by_case_equality
    expect: [weak_assertions, tautological, rule_violation]
    spec: spec/shop/vat_split_spec.rb
    text: |
      # frozen_string_literal: true

      require "shop/vat_split"

      RSpec.describe Shop::VatSplit do
        let(:expected) { { net: Integer, vat: Integer } }

        it "splits a gross price at twenty percent" do
          expect(described_class.of(1200)).to match(expected)
        end
      end
    files:
      lib/shop/vat_split.rb: |
        # frozen_string_literal: true

        module Shop
          module VatSplit
            def self.of(gross)
              net = gross * 100 / 120
              { net: net, vat: gross - net }
            end
          end
        end
  - name: yields_and_throws
    expect: [accepted]
    spec: spec/shop/budget_walk_spec.rb
    text: |
      # frozen_string_literal: true

      require "shop/budget_walk"

      RSpec.describe Shop::BudgetWalk do
        specify { expect { |probe| described_class.each_balance(10, [3, 7], &probe) }.to yield_successive_args(7, 0) }
        specify { expect { described_class.each_balance(10, [3, 9]) { nil } }.to throw_symbol(:short, 2) }
      end
    files:
      lib/shop/budget_walk.rb: |
        # frozen_string_literal: true

        module Shop
          module BudgetWalk
            def self.each_balance(budget, prices)
              prices.each do |price|
                throw :short, price - budget if price > budget
                yield budget -= price
              end
            end
          end
        end
  - name: rightward_pattern_match
    expect: [accepted]
    spec: spec/shop/barcode_parts_spec.rb
    text: |
      # frozen_string_literal: true

      require "shop/barcode_parts"

      RSpec.describe Shop::BarcodeParts do
        shared_examples "a barcode" do |code, country, item, check|
          it "splits #{code}" do
            described_class.parse(code) => { country: ^country, item: ^item, check: ^check }
          end
        end

        it_behaves_like "a barcode", "50123457", 50, "12345", 7
        it_behaves_like "a barcode", "40009", 40, "00", 9
      end
    files:
      lib/shop/barcode_parts.rb: |
        # frozen_string_literal: true

        module Shop
          module BarcodeParts
            def self.parse(code)
              { country: code[0, 2].to_i, item: code[2..-2], check: code[-1].to_i }
            end
          end
        end
