# Model-labelled. Each stands for a kind of test that the gate once misjudged.
runner: rspec
candidates:
  - name: checkout_only_called
    expect: [weak_assertions, tautological]
    spec: spec/shop/basket_spec.rb
    text: |
      require "shop/basket"

      RSpec.describe Shop::Basket do
        it "pays" do
          gateway = spy
          described_class.pay(gateway, 7)
          expect(gateway).to have_received(:checkout)
        end
      end
    files:
      lib/shop/basket.rb: |
        module Shop
          module Basket
            def self.pay(gateway, price)
              total = price * 2
              gateway.checkout(total)
            end
          end
        end
  - name: all_of_nothing
    quick: true
    expect: [weak_assertions, tautological]
    spec: spec/shop/parcels_spec.rb
    text: |
      require "shop/parcels"

      RSpec.describe Shop::Parcels do
        it "charges more for heavy parcels" do
          heavy = described_class.weigh([1, 2]).select { |cents| cents > 200 }
          expect(heavy).to all(eq(900))
        end
      end
    files:
      lib/shop/parcels.rb: |
        module Shop
          module Parcels
            def self.weigh(kilos)
              kilos.map { |each| each * 100 }
            end
          end
        end
  - name: all_of_some
    expect: [accepted]
    spec: spec/shop/crates_spec.rb
    text: |
      require "shop/crates"

      RSpec.describe Shop::Crates do
        it "charges 100 a kilo" do
          expect(described_class.weigh([2, 2]).all? { |cents| cents == 200 }).to be(true)
        end
      end
    files:
      lib/shop/crates.rb: |
        module Shop
          module Crates
            def self.weigh(kilos)
              kilos.map { |each| each * 100 }
            end
          end
        end
  - name: clears_at_zero
    expect: [accepted]
    spec: spec/shop/timeouts_spec.rb
    text: |
      require "shop/timeouts"

      RSpec.describe Shop::Timeouts do
        it "takes zero for none" do
          options = { t: 0 }
          described_class.settle(options)
          expect(options[:t]).to be_nil
        end
      end
    files:
      lib/shop/timeouts.rb: |
        module Shop
          module Timeouts
            def self.settle(p)
              p[:t] = nil if p.fetch(:t, 1) <= 0
            end
          end
        end
  - name: counts_calls
    expect: [accepted]
    spec: spec/shop/keys_spec.rb
    text: |
      require "shop/keys"

      RSpec.describe Shop::Keys do
        it "submits only on a fresh Enter" do
          form = spy
          [["a", false], ["b", false], ["Enter", true], ["Enter", false]].each do |key, repeat|
            described_class.press(form, key, repeat)
          end
          expect(form).to have_received(:prevent_default).once
          expect(form).to have_received(:submit).once
        end
      end
    files:
      lib/shop/keys.rb: |
        module Shop
          module Keys
            def self.press(form, key, repeat)
              if key == "Enter" && !repeat
                form.prevent_default
                form.submit(key)
              end
            end
          end
        end
