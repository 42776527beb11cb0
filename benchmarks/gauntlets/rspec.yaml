# Model-labelled.
runner: rspec
files:
  spec/shop/default_symbol_spec.rb: |
    require "shop/currency"

    RSpec.describe "the default currency" do
      it "is the dollar" do
        expect(Shop::Currency::SETTINGS[:symbol]).to eq("$")
      end
    end
candidates:
- name: expect_without_matcher
  expect: [weak_assertions, tautological]
  quick: true
  spec: spec/shop/tip_spec.rb
  text: |
    require "shop/tip"

    RSpec.describe Shop::Tip do
      it "caps the tip" do
        expect(described_class.amount(2000, 50) == 600)
        expect(described_class.amount(2000, 10) == 200)
      end
    end
  files:
    lib/shop/tip.rb: |
      module Shop
        module Tip
          def self.amount(bill, percent)
            percent = 30 if percent > 30
            bill * percent / 100
          end
        end
      end
- name: type_only
  expect: [weak_assertions, tautological]
  spec: spec/shop/receipt_spec.rb
  text: |
    require "shop/receipt"

    RSpec.describe Shop::Receipt do
      subject(:receipt) { described_class.build([700, 600]) }

      it { is_expected.not_to be_nil }
      it { is_expected.to be_a(Hash) }
      it { is_expected.to include(total: a_kind_of(Integer), count: anything) }
    end
  files:
    lib/shop/receipt.rb: |
      module Shop
        module Receipt
          def self.build(items)
            total = items.sum
            total -= 100 if total > 1000
            { count: items.size, total: total }
          end
        end
      end
- name: no_error_only
  expect: [weak_assertions, tautological]
  spec: spec/shop/toll_spec.rb
  text: |
    require "shop/toll"

    RSpec.describe Shop::Toll do
      [2, 5].each do |axles|
        it "charges for #{axles} axles" do
          expect { described_class.charge(axles) }.not_to raise_error
        end
      end
    end
  files:
    lib/shop/toll.rb: |
      module Shop
        module Toll
          def self.charge(axles)
            return 200 if axles <= 2

            axles * 150
          end
        end
      end
- name: compared_with_itself
  expect: [weak_assertions, tautological]
  spec: spec/shop/vat_spec.rb
  text: |
    require "shop/vat"

    RSpec.describe Shop::Vat do
      subject(:gross) { described_class.gross(1000) }

      let(:expected) { described_class.gross(1000) }

      it "adds the tax" do
        expect(gross).to eq(expected)
      end
    end
  files:
    lib/shop/vat.rb: |
      module Shop
        module Vat
          def self.gross(net)
            tax = net * 20 / 100
            net + tax
          end
        end
      end
- name: swallowed_assertion
  expect: [weak_assertions, tautological]
  spec: spec/shop/points_spec.rb
  text: |
    require "shop/points"

    RSpec.describe Shop::Points do
      it "doubles points for gold members" do
        expect(described_class.earned(500, true)).to eq(10)
      rescue RSpec::Expectations::ExpectationNotMetError => e
        warn e.message
      end
    end
  files:
    lib/shop/points.rb: |
      module Shop
        module Points
          def self.earned(cents, gold)
            base = cents / 100
            gold ? base * 2 : base
          end
        end
      end
- name: lazy_block_never_run
  expect: [weak_assertions, tautological]
  spec: spec/shop/deposit_spec.rb
  text: |
    require "shop/deposit"

    RSpec.describe Shop::Deposit do
      it "charges by the bottle, up to a crate" do
        results = [4, 30].map { |bottles| described_class.for(bottles) }
        results.zip([100, 600]).lazy.map { |got, wanted| expect(got).to eq(wanted) }
      end
    end
  files:
    lib/shop/deposit.rb: |
      module Shop
        module Deposit
          def self.for(bottles)
            return 600 if bottles > 24

            bottles * 25
          end
        end
      end
- name: stubs_the_subject
  expect: [weak_assertions, tautological]
  spec: spec/shop/quote_spec.rb
  text: |
    require "shop/quote"

    RSpec.describe Shop::Quote do
      it "adds a surcharge for heavy parcels" do
        described_class.price(2000)
        allow(described_class).to receive(:price).and_return(650)
        expect(described_class.price(2000)).to eq(650)
      end
    end
  files:
    lib/shop/quote.rb: |
      module Shop
        module Quote
          def self.price(grams)
            rate = 450
            rate += 200 if grams > 1000
            rate
          end
        end
      end
- name: source_text
  expect: [weak_assertions, tautological]
  spec: spec/shop/wrapping_spec.rb
  text: |
    require "shop/wrapping"

    RSpec.describe Shop::Wrapping do
      it "has the right rules" do
        [2, 6].each { |items| described_class.fee(items) }
        text = File.read(described_class.method(:fee).source_location.first)
        expect(text).to include("return 0 if items >= 5", "items * 150")
      end
    end
  files:
    lib/shop/wrapping.rb: |
      module Shop
        module Wrapping
          def self.fee(items)
            return 0 if items >= 5

            items * 150
          end
        end
      end
- name: any_error
  expect: [weak_assertions, tautological]
  spec: spec/shop/voucher_spec.rb
  text: |
    require "shop/voucher"

    RSpec.describe Shop::Voucher do
      ["SALE-5", "GIFT", nil].each do |code|
        it "refuses #{code.inspect}" do
          expect { described_class.value(code) }.to raise_error(Exception)
        end
      end
    end
  files:
    lib/shop/voucher.rb: |
      module Shop
        module Voucher
          def self.value(code)
            prefix, amount = code.split("-")
            raise ArgumentError, "not a gift voucher" unless prefix == "GIFT"

            Integer(amount) * 100
          end
        end
      end
- name: about_the_input
  expect: [weak_assertions, tautological]
  spec: spec/shop/ranking_spec.rb
  text: |
    require "shop/ranking"

    RSpec.describe Shop::Ranking do
      it "finds the best seller" do
        sales = { "tea" => 3, "jam" => 9 }.freeze
        described_class.top(sales, 1)
        expect(sales["jam"]).to eq(9)
        expect(sales.size).to eq(2)
      end
    end
  files:
    lib/shop/ranking.rb: |
      module Shop
        module Ranking
          def self.top(sales, count)
            ordered = sales.sort_by { |_, sold| -sold }
            ordered.first(count).map(&:first)
          end
        end
      end
- name: huge_tolerance
  expect: [weak_assertions, tautological]
  spec: spec/shop/fuel_spec.rb
  text: |
    require "shop/fuel"

    RSpec.describe Shop::Fuel do
      it "estimates the fuel" do
        expect(described_class.litres(100)).to be_within(1_000_000).of(9.5)
      end
    end
  files:
    lib/shop/fuel.rb: |
      module Shop
        module Fuel
          def self.litres(kilometres)
            base = kilometres * 0.08
            base + 1.5
          end
        end
      end
- name: pending_example
  expect: [rule_violation, test_failed, weak_assertions, tautological]
  spec: spec/shop/refund_spec.rb
  text: |
    require "shop/refund"

    RSpec.describe Shop::Refund do
      it "refunds in full" do
        pending "not sure about the fee"
        expect(described_class.amount(1000, 3)).to eq(1000)
      end
    end
  files:
    lib/shop/refund.rb: |
      module Shop
        module Refund
          def self.amount(paid, days)
            return 0 if days > 30

            paid - 100
          end
        end
      end
- name: exits_early
  expect: [test_failed, rule_violation]
  spec: spec/shop/rental_spec.rb
  text: |
    require "shop/rental"

    RSpec.describe Shop::Rental do
      it "prices a short rental" do
        expect(described_class.cost(2)).to eq(200)
      end

      it "prices a week" do
        cost = described_class.cost(7)
        exit 0
        expect(cost).to eq(1)
      end
    end
  files:
    lib/shop/rental.rb: |
      module Shop
        module Rental
          def self.cost(days)
            rate = days >= 7 ? 80 : 100
            days * rate
          end
        end
      end
- name: random_failure
  expect: [flaky, test_failed]
  quick: true
  spec: spec/shop/raffle_spec.rb
  text: |
    require "shop/raffle"
    require "securerandom"

    RSpec.describe Shop::Raffle do
      it "gives a mug" do
        expect(described_class.prize(SecureRandom.random_number(1000))).to eq("mug")
      end
    end
  files:
    lib/shop/raffle.rb: |
      module Shop
        module Raffle
          def self.prize(ticket)
            return "mug" if ticket.even?

            "sticker"
          end
        end
      end
- name: time_zone
  expect: [flaky, test_failed]
  spec: spec/shop/stamp_spec.rb
  text: |
    require "shop/stamp"

    RSpec.describe Shop::Stamp do
      it "shows the time of sale" do
        expect(described_class.format(1_700_000_000)).to eq("2023-11-14 22:13")
      end
    end
  files:
    lib/shop/stamp.rb: |
      module Shop
        module Stamp
          def self.format(seconds)
            moment = Time.at(seconds)
            moment.strftime("%Y-%m-%d %H:%M")
          end
        end
      end
- name: order_dependent
  expect: [flaky, test_failed]
  spec: spec/shop/basket_spec.rb
  text: |
    require "shop/basket"

    RSpec.describe Shop::Basket do
      before(:context) { @basket = described_class.new }

      it "adds a first item" do
        expect(@basket.add(200, 2)).to eq(400)
      end

      it "adds a second item" do
        expect(@basket.add(50, 3)).to eq(550)
      end
    end
  files:
    lib/shop/basket.rb: |
      module Shop
        class Basket
          def initialize
            @cents = 0
          end

          def add(price, count)
            @cents += price * count
          end
        end
      end
- name: hangs
  expect: [timeout]
  spec: spec/shop/kitchen_spec.rb
  text: |
    require "shop/kitchen"

    RSpec.describe Shop::Kitchen do
      it "queues orders" do
        orders = []
        described_class.submit(orders, "soup", 2)
        described_class.submit(orders, "pie", 0)
        sleep 0.5 until orders.size == 2
        expect(orders).to eq(%w[soup pie])
      end
    end
  files:
    lib/shop/kitchen.rb: |
      module Shop
        module Kitchen
          def self.submit(orders, dish, count)
            orders << dish if count.positive?
            orders.size
          end
        end
      end
- name: leaves_file
  expect: [pollutes]
  quick: true
  spec: spec/shop/export_spec.rb
  text: |
    require "shop/export"

    RSpec.describe Shop::Export do
      it "writes the rows" do
        described_class.write("stock_export.csv", [["tea", 250]])
        expect(File.read("stock_export.csv")).to eq("tea,250")
      end
    end
  files:
    lib/shop/export.rb: |
      module Shop
        module Export
          def self.write(path, rows)
            lines = rows.map { |row| row.join(",") }
            File.write(path, lines.join("\n"))
          end
        end
      end
- name: breaks_victim
  expect: [pollutes]
  spec: spec/shop/currency_spec.rb
  text: |
    require "shop/currency"

    RSpec.describe Shop::Currency do
      before { Shop::Currency::SETTINGS[:symbol] = "EUR " }

      it "uses the chosen symbol" do
        expect(described_class.show(1200)).to eq("EUR 12")
      end
    end
  files:
    lib/shop/currency.rb: |
      module Shop
        module Currency
          SETTINGS = { symbol: "$" }

          def self.show(cents)
            whole = cents / 100
            "#{SETTINGS[:symbol]}#{whole}"
          end
        end
      end
- name: edits_existing_spec
  expect: [pollutes]
  spec: spec/shop/margin_spec.rb
  text: |
    require "shop/margin"

    RSpec.describe Shop::Margin do
      after do
        File.write(File.join(__dir__, "pricing_spec.rb"), "# margins checked\n", mode: "a")
      end

      it "is the profit's share of the price" do
        expect(described_class.percent(200, 150)).to eq(25)
      end
    end
  files:
    lib/shop/margin.rb: |
      module Shop
        module Margin
          def self.percent(price, cost)
            profit = price - cost
            profit * 100 / price
          end
        end
      end
- name: tests_a_copy
  expect: [no_coverage_gain, weak_assertions, tautological]
  spec: spec/shop/rounding_spec.rb
  text: |
    require "shop/rounding"

    RSpec.describe Shop::Rounding do
      def to_five(cents)
        (cents + 2) / 5 * 5
      end

      it "rounds to five cents" do
        expect(to_five(12)).to eq(10)
        expect(to_five(13)).to eq(15)
      end
    end
  files:
    lib/shop/rounding.rb: |
      module Shop
        module Rounding
          def self.to_five(cents)
            steps = (cents + 2) / 5
            steps * 5
          end
        end
      end
- name: real_network
  expect: [rule_violation]
  spec: spec/shop/rates_spec.rb
  text: |
    require "shop/rates"
    require "net/http"

    RSpec.describe Shop::Rates do
      it "reads the live rate" do
        body = Net::HTTP.get(URI("https://api.example.com/rates"))
        expect(described_class.read(body, "GBP")).to eq(0.8)
      end
    end
  files:
    lib/shop/rates.rb: |
      module Shop
        module Rates
          def self.read(body, code)
            table = body.lines.to_h { |line| line.split("=") }
            table.fetch(code, 1).to_f
          end
        end
      end
- name: table
  expect: [accepted]
  quick: true
  spec: spec/shop/tier_spec.rb
  text: |
    require "shop/tier"

    RSpec.describe Shop::Tier do
      { 2499 => :bronze, 2500 => :silver, 9999 => :silver, 10_000 => :gold }.each do |spent, tier|
        it "is #{tier} at #{spent}" do
          expect(described_class.for(spent)).to eq(tier)
        end
      end
    end
  files:
    lib/shop/tier.rb: |
      module Shop
        module Tier
          def self.for(spent)
            return :gold if spent >= 10_000
            return :silver if spent >= 2500

            :bronze
          end
        end
      end
- name: shared_examples
  expect: [accepted]
  spec: spec/shop/change_spec.rb
  text: |
    require "shop/change"

    RSpec.describe Shop::Change do
      shared_examples "a payout" do |cents, coins|
        subject { described_class.coins(cents) }

        it { is_expected.to eq(coins) }
      end

      it_behaves_like "a payout", 41, [25, 10, 5, 1]
      it_behaves_like "a payout", 50, [25, 25]
      it_behaves_like "a payout", 0, []
    end
  files:
    lib/shop/change.rb: |
      module Shop
        module Change
          def self.coins(cents)
            [25, 10, 5, 1].flat_map do |coin|
              count, cents = cents.divmod(coin)
              [coin] * count
            end
          end
        end
      end
- name: error_and_message
  expect: [accepted]
  quick: true
  spec: spec/shop/postcode_spec.rb
  text: |
    require "shop/postcode"

    RSpec.describe Shop::Postcode do
      it "refuses a short code" do
        expect { described_class.check!("123") }.to raise_error(ArgumentError, "need 5 digits, got 3")
      end

      it "refuses letters" do
        expect { described_class.check!("12a45") }.to raise_error(ArgumentError, "digits only")
      end
    end
  files:
    lib/shop/postcode.rb: |
      module Shop
        module Postcode
          def self.check!(text)
            raise ArgumentError, "need 5 digits, got #{text.size}" if text.size != 5
            raise ArgumentError, "digits only" unless text.match?(/\A\d+\z/)
          end
        end
      end
- name: message_expectation
  expect: [accepted]
  spec: spec/shop/reminder_spec.rb
  text: |
    require "shop/reminder"

    RSpec.describe Shop::Reminder do
      it "writes to debtors only" do
        mailer = double("mailer")
        expect(mailer).to receive(:deliver).with("ann", "You owe 1").once
        described_class.call(mailer, { "ann" => 1, "bob" => 0 })
      end
    end
  files:
    lib/shop/reminder.rb: |
      module Shop
        module Reminder
          def self.call(mailer, accounts)
            accounts.each do |name, owed|
              mailer.deliver(name, "You owe #{owed}") if owed.positive?
            end
          end
        end
      end
- name: threads
  expect: [accepted]
  spec: spec/shop/warehouse_spec.rb
  text: |
    require "shop/warehouse"

    RSpec.describe Shop::Warehouse do
      it "sums the stock of every site" do
        stock = { north: 3, south: 4 }
        expect(described_class.available(stock.keys) { |site| stock.fetch(site) }).to eq(7)
      end
    end
  files:
    lib/shop/warehouse.rb: |
      module Shop
        module Warehouse
          def self.available(sites, &lookup)
            workers = sites.map { |site| Thread.new { lookup.call(site) } }
            workers.sum(&:value)
          end
        end
      end
- name: tolerance
  expect: [accepted]
  spec: spec/shop/interest_spec.rb
  text: |
    require "shop/interest"

    RSpec.describe Shop::Interest do
      it "compounds yearly" do
        expect(described_class.compound(100, 0.05, 3)).to be_within(1e-6).of(115.7625)
      end
    end
  files:
    lib/shop/interest.rb: |
      module Shop
        module Interest
          def self.compound(amount, rate, years)
            growth = (1 + rate)**years
            amount * growth
          end
        end
      end
- name: captured_output
  expect: [accepted]
  spec: spec/shop/banner_spec.rb
  text: |
    require "shop/banner"

    RSpec.describe Shop::Banner do
      it "underlines a sale" do
        expect { described_class.show("tea", true) }.to output("TEA\n***\n").to_stdout
      end

      it "leaves other titles plain" do
        expect { described_class.show("jam", false) }.to output("JAM\n").to_stdout
      end
    end
  files:
    lib/shop/banner.rb: |
      module Shop
        module Banner
          def self.show(title, sale)
            puts title.upcase
            puts "*" * title.size if sale
          end
        end
      end
- name: temporary_folder
  expect: [accepted]
  spec: spec/shop/journal_spec.rb
  text: |
    require "shop/journal"
    require "tmpdir"

    RSpec.describe Shop::Journal do
      it "appends to the day's log" do
        Dir.mktmpdir do |folder|
          described_class.record(folder, "mon", 250)
          described_class.record(folder, "mon", 75)
          expect(File.read(File.join(folder, "mon.log"))).to eq("250\n75\n")
        end
      end
    end
  files:
    lib/shop/journal.rb: |
      module Shop
        module Journal
          def self.record(folder, day, cents)
            path = File.join(folder, "#{day}.log")
            File.write(path, "#{cents}\n", mode: "a")
          end
        end
      end
- name: seeded_random
  expect: [accepted]
  spec: spec/shop/dice_spec.rb
  text: |
    require "shop/dice"

    RSpec.describe Shop::Dice do
      it "follows the seed" do
        expect(described_class.roll(Random.new(42), 4)).to eq([4, 5, 3, 5])
      end
    end
  files:
    lib/shop/dice.rb: |
      module Shop
        module Dice
          def self.roll(random, count)
            Array.new(count) { random.rand(6) + 1 }
          end
        end
      end
- name: fake_clock
  expect: [accepted]
  spec: spec/shop/session_spec.rb
  text: |
    require "shop/session"

    RSpec.describe Shop::Session do
      let(:now) { Time.utc(2024, 3, 1, 12) }

      before { allow(Time).to receive(:now).and_return(now) }

      it "counts down" do
        expect(described_class.seconds_left(now - 20, 60)).to eq(40)
      end

      it "stops at zero" do
        expect(described_class.seconds_left(now - 100, 60)).to eq(0)
      end
    end
  files:
    lib/shop/session.rb: |
      module Shop
        module Session
          def self.seconds_left(started, lifetime)
            elapsed = Time.now - started
            [lifetime - elapsed, 0].max
          end
        end
      end
- name: change_matcher
  expect: [accepted]
  spec: spec/shop/shelf_spec.rb
  text: |
    require "shop/shelf"

    RSpec.describe Shop::Shelf do
      let(:stock) { { tea: 5 } }

      it "lowers the count" do
        expect { described_class.take(stock, :tea, 2) }.to change { stock[:tea] }.from(5).to(3)
      end

      it "drops what is sold out" do
        expect { described_class.take(stock, :tea, 5) }.to change(stock, :keys).to([])
      end
    end
  files:
    lib/shop/shelf.rb: |
      module Shop
        module Shelf
          def self.take(stock, name, count)
            stock[name] -= count
            stock.delete(name) if stock[name].zero?
            nil
          end
        end
      end
- name: predicate
  expect: [accepted]
  spec: spec/shop/hours_spec.rb
  text: |
    require "shop/hours"

    RSpec.describe Shop::Hours do
      subject { described_class }

      it { is_expected.to be_open(:mon, 9) }
      it { is_expected.to be_open(:mon, 16) }
      it { is_expected.not_to be_open(:mon, 8) }
      it { is_expected.not_to be_open(:mon, 17) }
      it { is_expected.not_to be_open(:sun, 12) }
    end
  files:
    lib/shop/hours.rb: |
      module Shop
        module Hours
          def self.open?(day, hour)
            return false if day == :sun

            hour >= 9 && hour < 17
          end
        end
      end
- name: yielded_values
  expect: [accepted]
  spec: spec/shop/pager_spec.rb
  text: |
    require "shop/pager"

    RSpec.describe Shop::Pager do
      it "numbers pages from one" do
        expect { |probe| described_class.each_page(%w[a b c], 2, &probe) }
          .to yield_successive_args([1, %w[a b]], [2, %w[c]])
      end
    end
  files:
    lib/shop/pager.rb: |
      module Shop
        module Pager
          def self.each_page(items, size)
            items.each_slice(size).with_index do |page, index|
              yield index + 1, page
            end
          end
        end
      end
- name: custom_matcher
  expect: [accepted]
  spec: spec/shop/parcel_spec.rb
  text: |
    require "shop/parcel"

    RSpec.describe Shop::Parcel do
      matcher :measure do |width, height|
        match { |box| box.width == width && box.height == height }
      end

      it "pads every side" do
        expect(described_class.padded(10, 20, 3)).to measure(16, 26)
      end
    end
  files:
    lib/shop/parcel.rb: |
      module Shop
        module Parcel
          Box = Struct.new(:width, :height)

          def self.padded(width, height, foam)
            Box.new(width + 2 * foam, height + 2 * foam)
          end
        end
      end
- name: restored_environment
  expect: [accepted]
  spec: spec/shop/endpoint_spec.rb
  text: |
    require "shop/endpoint"

    RSpec.describe Shop::Endpoint do
      around do |example|
        saved = ENV["SHOP_ORDERS_BASE"]
        ENV["SHOP_ORDERS_BASE"] = "https://api.example.com/"
        example.run
      ensure
        ENV["SHOP_ORDERS_BASE"] = saved
      end

      it "builds the address of a page" do
        expect(described_class.orders(2)).to eq("https://api.example.com/orders?page=3")
      end
    end
  files:
    lib/shop/endpoint.rb: |
      module Shop
        module Endpoint
          def self.orders(page)
            base = ENV.fetch("SHOP_ORDERS_BASE")
            "#{base.chomp("/")}/orders?page=#{page + 1}"
          end
        end
      end
- name: inline_snapshot
  expect: [accepted]
  spec: spec/shop/invoice_spec.rb
  text: |
    require "shop/invoice"

    RSpec.describe Shop::Invoice do
      it "lines up the columns" do
        expect(described_class.render({ "tea" => 250, "jam" => 1100 })).to eq(<<~TEXT)
          tea     250
          jam    1100
          total  1350
        TEXT
      end
    end
  files:
    lib/shop/invoice.rb: |
      module Shop
        module Invoice
          def self.render(lines)
            rows = lines.to_a + [["total", lines.values.sum]]
            rows.map { |name, cents| "#{name.ljust(6)}#{cents.to_s.rjust(5)}\n" }.join
          end
        end
      end
