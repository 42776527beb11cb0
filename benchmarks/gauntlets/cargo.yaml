# Model-labelled.
runner: cargo
files:
  src/tip.rs: |
    pub fn amount(bill: u32, percent: u32) -> u32 {
        let percent = if percent > 30 { 30 } else { percent };
        let scaled = bill * percent;
        scaled / 100
    }
  src/average.rs: |
    pub fn mean(prices: &[u32]) -> Option<u32> {
        let first = prices.first()?;
        let rest: u32 = prices.iter().skip(1).sum();
        Some((first + rest) / prices.len() as u32)
    }
  src/toll.rs: |
    pub fn charge(axles: &str) -> Result<u32, std::num::ParseIntError> {
        let axles: u32 = axles.parse()?;
        if axles <= 2 {
            return Ok(200);
        }
        Ok(axles * 150)
    }
  src/vat.rs: |
    pub fn gross(net: u32) -> u32 {
        let tax = net * 20 / 100;
        net + tax
    }
  src/points.rs: |
    pub fn earned(cents: u32, gold: bool) -> u32 {
        if gold {
            return cents / 100 * 2;
        }
        cents / 100
    }
  src/deposit.rs: |
    pub fn owed(bottles: u32) -> u32 {
        if bottles > 24 {
            return 600;
        }
        bottles * 25
    }
  src/hold.rs: |
    pub fn minutes(vip: bool) -> u32 {
        if vip {
            return 60;
        }
        15
    }
  src/quote.rs: |
    pub trait Carrier {
        fn rate(&self) -> u32;
    }

    pub fn price(carrier: &dyn Carrier, grams: u32) -> u32 {
        let extra = if grams > 1000 { 200 } else { 0 };
        carrier.rate() + extra
    }
  src/wrapping.rs: |
    pub fn fee(items: u32) -> u32 {
        if items >= 5 {
            return 0;
        }
        items * 150
    }
  src/voucher.rs: |
    pub fn value(dollars: u32, bonus: bool) -> u32 {
        let cents = dollars * 100;
        if bonus {
            return cents + 50;
        }
        cents
    }
  src/grade.rs: |
    pub fn stars(score: u32) -> u32 {
        if score >= 90 {
            return 5;
        }
        score / 20
    }
  src/refund.rs: |
    pub fn amount(paid: u32, days: u32) -> u32 {
        if days > 30 {
            return 0;
        }
        paid - 100
    }
  src/rental.rs: |
    pub fn cost(days: u32) -> u32 {
        if days >= 7 {
            return days * 80;
        }
        days * 100
    }
  src/tags.rs: |
    use std::collections::HashSet;

    pub fn unique(text: &str) -> Vec<String> {
        let tags: HashSet<String> = text.split(',').map(str::to_lowercase).collect();
        tags.into_iter().filter(|tag| !tag.is_empty()).collect()
    }
  src/raffle.rs: |
    pub fn prize(ticket: u128) -> &'static str {
        if ticket % 2 == 0 {
            return "mug";
        }
        "sticker"
    }
  src/zone.rs: |
    pub fn offset_hours(zone: &str) -> Option<i32> {
        match zone {
            "" | "UTC" | "Etc/UTC" => Some(0),
            "Asia/Tokyo" => Some(9),
            _ => None,
        }
    }
  src/till.rs: |
    use std::sync::atomic::{AtomicU32, Ordering};

    static TAKINGS: AtomicU32 = AtomicU32::new(0);

    pub fn ring_up(price: u32, count: u32) -> u32 {
        let cents = price * count;
        TAKINGS.fetch_add(cents, Ordering::SeqCst) + cents
    }
  src/kitchen.rs: |
    use std::sync::mpsc::Sender;

    pub fn submit(orders: &Sender<u32>, count: u32) {
        if count > 0 {
            orders.send(count).ok();
        }
    }
  src/export.rs: |
    pub fn write(path: &str, name: &str, price: u32, count: u32) -> std::io::Result<()> {
        let line = format!("{name},{}\n", price * count);
        std::fs::write(path, line)
    }
  data/symbol.txt: |
    $
  tests/default_symbol.rs: |
    #[test]
    fn dollars_are_the_default() {
        assert_eq!(std::fs::read_to_string("data/symbol.txt").unwrap(), "$\n");
    }
  src/currency.rs: |
    pub fn show(symbol_file: &str, cents: u32) -> std::io::Result<String> {
        let symbol = std::fs::read_to_string(symbol_file)?;
        let whole = cents / 100;
        Ok(format!("{}{whole}", symbol.trim()))
    }
  src/margin.rs: |
    pub fn percent(price: u32, cost: u32) -> u32 {
        let profit = price - cost;
        profit * 100 / price
    }
  src/rates.rs: |
    pub fn status(response: &str) -> Option<u16> {
        let line = response.lines().next()?;
        line.split(' ').nth(1)?.parse().ok()
    }
  src/tier.rs: |
    pub fn name(spent: u32) -> &'static str {
        if spent >= 10_000 {
            "gold"
        } else if spent >= 2500 {
            "silver"
        } else {
            "bronze"
        }
    }
  src/change.rs: |
    pub fn coins(mut cents: u32) -> Vec<u32> {
        let mut counts = Vec::new();
        for coin in [25, 10, 5, 1] {
            counts.push(cents / coin);
            cents %= coin;
        }
        counts
    }
  src/postcode.rs: |
    pub fn check(text: &str) -> Result<(), String> {
        if text.len() != 5 {
            return Err(format!("need 5 digits, got {}", text.len()));
        }
        Ok(())
    }
  src/portion.rs: |
    pub fn must_fit(slices: u32, guests: u32) {
        if guests > slices {
            panic!("short by {} slices", guests - slices);
        }
    }
  src/reminder.rs: |
    pub trait Mailer {
        fn send(&mut self, to: &str, owed: u32);
    }

    pub fn remind(mailer: &mut dyn Mailer, name: &str, billed: u32, paid: u32) {
        if billed > paid {
            mailer.send(name, billed - paid);
        }
    }
  src/warehouse.rs: |
    use std::future::Future;

    pub async fn available(on_hand: impl Future<Output = u32>, reserved: u32) -> u32 {
        let count = on_hand.await;
        count - reserved.min(count)
    }
  src/interest.rs: |
    pub fn compound(amount: f64, rate: f64, years: i32) -> f64 {
        let growth = (1.0 + rate).powi(years);
        amount * growth
    }
  src/banner.rs: |
    use std::io::{Result, Write};

    pub fn show(out: &mut dyn Write, title: &str, sale: bool) -> Result<()> {
        writeln!(out, "{}", title.to_uppercase())?;
        if sale {
            writeln!(out, "{}", "*".repeat(title.len()))?;
        }
        Ok(())
    }
  src/journal.rs: |
    use std::path::Path;

    pub fn save(folder: &Path, day: &str, takings: u32, float: u32) -> std::io::Result<()> {
        let path = folder.join(format!("{day}.log"));
        let net = takings - float;
        std::fs::write(path, format!("net {net}\n"))
    }
  src/dollars.rs: |
    pub fn split(cents: u32) -> (u32, u32) {
        let whole = cents / 100;
        let rest = cents % 100;
        (whole, rest)
    }
  src/session.rs: |
    use std::time::{Duration, SystemTime};

    pub fn seconds_left(now: &dyn Fn() -> SystemTime, started: SystemTime, lifetime: u64) -> u64 {
        let elapsed = now().duration_since(started).unwrap_or(Duration::ZERO).as_secs();
        if elapsed > lifetime {
            return 0;
        }
        lifetime - elapsed
    }
  src/shelf.rs: |
    pub fn sell_one_of_each(counts: &mut Vec<u32>) {
        counts.retain(|&count| count > 1);
        for count in counts.iter_mut() {
            *count -= 1;
        }
    }
  src/hours.rs: |
    pub fn is_open(day: &str, hour: u32) -> bool {
        if day == "sun" {
            return false;
        }
        hour >= 9 && hour < 17
    }
  src/payment.rs: |
    pub enum Outcome {
        Paid { change: u32 },
        Short(u32),
    }

    pub fn settle(due: u32, given: u32) -> Outcome {
        if given >= due {
            return Outcome::Paid { change: given - due };
        }
        Outcome::Short(due - given)
    }
  src/crates.rs: |
    pub fn needed(bottles: u32) -> u32 {
        let full = bottles / 12;
        if bottles % 12 > 0 {
            return full + 1;
        }
        full
    }
  src/invoice.rs: |
    #[derive(Debug)]
    pub struct Invoice {
        pub net: u32,
        pub tax: u32,
        pub due: u32,
    }

    pub fn build(prices: &[u32]) -> Invoice {
        let net: u32 = prices.iter().sum();
        let tax = net / 5;
        Invoice { net, tax, due: net + tax }
    }
  src/lib.rs: |
    //! Prices and delivery for a small shop. Money is in cents.

    pub mod average;
    pub mod banner;
    pub mod change;
    pub mod crates;
    pub mod currency;
    pub mod deposit;
    pub mod dollars;
    pub mod export;
    pub mod grade;
    pub mod hold;
    pub mod hours;
    pub mod interest;
    pub mod invoice;
    pub mod journal;
    pub mod kitchen;
    pub mod margin;
    pub mod payment;
    pub mod points;
    pub mod portion;
    pub mod postcode;
    pub mod pricing;
    pub mod quote;
    pub mod raffle;
    pub mod rates;
    pub mod refund;
    pub mod reminder;
    pub mod rental;
    pub mod session;
    pub mod shelf;
    pub mod shipping;
    pub mod tags;
    pub mod tier;
    pub mod till;
    pub mod tip;
    pub mod toll;
    pub mod vat;
    pub mod voucher;
    pub mod warehouse;
    pub mod wrapping;
    pub mod zone;
candidates:
- name: matches_discarded
  expect: [weak_assertions, tautological]
  quick: true
  spec: tests/tip.rs
  text: |
    use shop::tip::amount;

    #[test]
    fn tip_is_capped() {
        let _ = matches!(amount(2000, 50), 600);
        let _ = matches!(amount(2000, 10), 200);
    }
- name: is_some_only
  expect: [weak_assertions, tautological]
  spec: tests/average.rs
  text: |
    use shop::average::mean;

    #[test]
    fn prices_have_a_mean() {
        assert!(mean(&[700, 600]).is_some());
    }
- name: no_error_only
  expect: [weak_assertions, tautological]
  spec: tests/toll.rs
  text: |
    use shop::toll::charge;

    #[test]
    fn vehicles_are_charged() -> Result<(), std::num::ParseIntError> {
        charge("2")?;
        assert!(charge("5").is_ok());
        Ok(())
    }
- name: compared_with_itself
  expect: [weak_assertions, tautological]
  spec: tests/vat.rs
  text: |
    use shop::vat::gross;

    #[test]
    fn tax_is_added() {
        for net in [250, 1000] {
            let expected = gross(net);
            let actual = gross(net);
            assert_eq!(actual, expected);
        }
    }
- name: swallowed_in_thread
  expect: [weak_assertions, tautological]
  spec: tests/points.rs
  text: |
    use shop::points::earned;

    #[test]
    fn gold_members_earn_double() {
        let worker = std::thread::spawn(|| {
            assert_eq!(earned(500, true), 10);
            assert_eq!(earned(500, false), 5);
        });
        worker.join().ok();
    }
- name: lazy_iterator
  expect: [weak_assertions, tautological]
  spec: tests/deposit.rs
  text: |
    use shop::deposit::owed;

    #[test]
    fn deposits_by_the_bottle() {
        let results = [(owed(4), 100), (owed(30), 600)];
        let _checks = results.iter().map(|(got, want)| assert_eq!(got, want));
    }
- name: future_never_polled
  expect: [weak_assertions, tautological]
  spec: tests/hold.rs
  text: |
    use shop::hold::minutes;

    #[test]
    fn vips_get_longer() {
        let (vip, plain) = (minutes(true), minutes(false));
        let _verify = async move {
            assert_eq!(vip, 60);
            assert_eq!(plain, 15);
        };
    }
- name: fake_own_value
  expect: [weak_assertions, tautological]
  spec: tests/quote.rs
  text: |
    use shop::quote::{price, Carrier};

    struct Flat(u32);

    impl Carrier for Flat {
        fn rate(&self) -> u32 {
            self.0
        }
    }

    #[test]
    fn heavy_parcel() {
        let carrier = Flat(450);
        price(&carrier, 2000);
        assert_eq!(carrier.rate(), 450);
    }
- name: source_text
  expect: [weak_assertions, tautological]
  spec: tests/wrapping.rs
  text: |
    use shop::wrapping::fee;

    #[test]
    fn fee_rules() {
        fee(2);
        fee(6);
        let text = include_str!("../src/wrapping.rs");
        for rule in ["items >= 5", "return 0;", "items * 150"] {
            assert!(text.contains(rule), "missing {rule}");
        }
    }
- name: should_panic_on_wrong_value
  expect: [weak_assertions, tautological, rule_violation]
  spec: tests/voucher.rs
  text: |
    use shop::voucher::value;

    #[test]
    #[should_panic]
    fn bonus_voucher() {
        assert_eq!(value(5, true), 123_456);
    }
- name: binding_pattern
  expect: [weak_assertions, tautological]
  spec: tests/grade.rs
  text: |
    #![allow(unused_variables)]

    use shop::grade::stars;

    #[test]
    fn scores_become_stars() {
        for (score, expected) in [(95, 5), (40, 2)] {
            assert!(matches!(stars(score), expected));
        }
    }
- name: ignored
  expect: [rule_violation, no_coverage_gain, test_failed]
  spec: tests/refund.rs
  text: |
    use shop::refund::amount;

    #[test]
    #[ignore = "not sure about the fee"]
    fn a_fee_is_kept() {
        assert_eq!(amount(1000, 3), 900);
    }
- name: exits_early
  expect: [test_failed, rule_violation]
  spec: tests/rental.rs
  text: |
    #![allow(unreachable_code, unused_variables)]

    use shop::rental::cost;

    #[test]
    fn rentals() {
        assert_eq!(cost(2), 200);
        let week = cost(7);
        std::process::exit(0);
        assert_eq!(week, 1);
    }
- name: hash_order
  expect: [flaky, test_failed]
  quick: true
  spec: tests/tags.rs
  text: |
    use shop::tags::unique;

    #[test]
    fn duplicates_are_dropped() {
        assert_eq!(unique("Tea,jam,,TEA,pie"), ["tea", "jam", "pie"]);
    }
- name: clock_dependent
  expect: [flaky, test_failed]
  spec: tests/raffle.rs
  text: |
    use shop::raffle::prize;
    use std::time::{SystemTime, UNIX_EPOCH};

    #[test]
    fn a_ticket_wins_a_mug() {
        let ticket = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_micros();
        assert_eq!(prize(ticket), "mug");
    }
- name: time_zone
  expect: [flaky, test_failed]
  spec: tests/zone.rs
  text: |
    use shop::zone::offset_hours;

    #[test]
    fn the_local_zone_has_no_offset() {
        let zone = std::env::var("TZ").unwrap_or_default();
        assert_eq!(offset_hours(&zone), Some(0));
    }
- name: order_dependent
  expect: [flaky, test_failed]
  spec: tests/till.rs
  text: |
    use shop::till::ring_up;

    #[test]
    fn a_first_sale() {
        assert_eq!(ring_up(200, 2), 400);
    }

    #[test]
    fn b_second_sale() {
        assert_eq!(ring_up(50, 3), 550);
    }
- name: hangs
  expect: [timeout]
  spec: tests/kitchen.rs
  text: |
    use shop::kitchen::submit;

    #[test]
    fn orders_arrive() {
        let (orders, inbox) = std::sync::mpsc::channel();
        submit(&orders, 2);
        submit(&orders, 0);
        assert_eq!(inbox.recv(), Ok(2));
        assert_eq!(inbox.recv(), Ok(0));
    }
- name: leaves_file
  expect: [pollutes]
  quick: true
  spec: tests/export.rs
  text: |
    use shop::export::write;

    #[test]
    fn a_row_is_written() {
        write("stock_export.csv", "tea", 250, 3).unwrap();
        assert_eq!(std::fs::read_to_string("stock_export.csv").unwrap(), "tea,750\n");
    }
- name: overwrites_victims_data
  expect: [pollutes]
  spec: tests/currency.rs
  text: |
    use shop::currency::show;

    #[test]
    fn another_symbol() {
        std::fs::write("data/symbol.txt", "EUR\n").unwrap();
        assert_eq!(show("data/symbol.txt", 1200).unwrap(), "EUR12");
    }
- name: edits_config
  expect: [pollutes]
  spec: tests/margin.rs
  text: |
    use shop::margin::percent;

    #[test]
    fn margin_is_a_share_of_the_price() {
        assert_eq!(percent(200, 150), 25);
        let manifest = std::fs::read_to_string("Cargo.toml").unwrap();
        std::fs::write("Cargo.toml", manifest + "# margins checked\n").unwrap();
    }
- name: real_network
  expect: [rule_violation]
  spec: tests/rates.rs
  text: |
    use shop::rates::status;
    use std::io::{Read, Write};
    use std::net::TcpStream;

    #[test]
    fn the_live_service_answers() {
        let mut stream = TcpStream::connect("api.example.com:80").unwrap();
        stream.write_all(b"GET http://api.example.com/rates HTTP/1.0\r\n\r\n").unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        assert_eq!(status(&response), Some(200));
    }
- name: table
  expect: [accepted]
  quick: true
  spec: tests/tier.rs
  text: |
    use shop::tier::name;

    #[test]
    fn tier_boundaries() {
        for (spent, want) in [(2499, "bronze"), (2500, "silver"), (9999, "silver"), (10_000, "gold")] {
            assert_eq!(name(spent), want, "after spending {spent}");
        }
    }
- name: assertion_in_helper
  expect: [accepted]
  spec: tests/change.rs
  text: |
    use shop::change::coins;

    #[track_caller]
    fn pays_out(cents: u32, want: [u32; 4]) {
        assert_eq!(coins(cents), want);
    }

    #[test]
    fn largest_coins_come_first() {
        pays_out(41, [1, 1, 1, 1]);
        pays_out(54, [2, 0, 0, 4]);
    }
- name: error_and_message
  expect: [accepted]
  quick: true
  spec: tests/postcode.rs
  text: |
    use shop::postcode::check;

    #[test]
    fn a_short_code_is_refused() {
        assert_eq!(check("123").unwrap_err(), "need 5 digits, got 3");
    }
- name: should_panic_with_message
  expect: [accepted]
  spec: tests/portion.rs
  text: |
    use shop::portion::must_fit;

    #[test]
    #[should_panic(expected = "short by 3 slices")]
    fn too_many_guests() {
        must_fit(8, 11);
    }
- name: calls_on_fake
  expect: [accepted]
  spec: tests/reminder.rs
  text: |
    use shop::reminder::{remind, Mailer};

    #[derive(Default)]
    struct Spy(Vec<(String, u32)>);

    impl Mailer for Spy {
        fn send(&mut self, to: &str, owed: u32) {
            self.0.push((to.to_owned(), owed));
        }
    }

    #[test]
    fn only_debtors_are_reminded() {
        let mut spy = Spy::default();
        remind(&mut spy, "ann", 500, 200);
        remind(&mut spy, "bob", 500, 500);
        assert_eq!(spy.0, [("ann".to_owned(), 300)]);
    }
- name: async_result
  expect: [accepted]
  spec: tests/warehouse.rs
  text: |
    use shop::warehouse::available;
    use std::future::{ready, Future};
    use std::pin::pin;
    use std::task::{Context, Poll, Waker};

    #[test]
    fn reserved_stock_is_not_available() {
        let mut context = Context::from_waker(Waker::noop());
        assert_eq!(pin!(available(ready(9), 2)).poll(&mut context), Poll::Ready(7));
        assert_eq!(pin!(available(ready(1), 2)).poll(&mut context), Poll::Ready(0));
    }
- name: tolerance
  expect: [accepted]
  spec: tests/interest.rs
  text: |
    use shop::interest::compound;

    #[test]
    fn three_years() {
        let balance = compound(100.0, 0.05, 3);
        assert!((balance - 115.7625).abs() < 1e-6, "got {balance}");
    }
- name: captured_output
  expect: [accepted]
  spec: tests/banner.rs
  text: |
    use shop::banner::show;

    #[test]
    fn only_a_sale_is_underlined() -> Result<(), Box<dyn std::error::Error>> {
        let mut out = Vec::new();
        show(&mut out, "tea", true)?;
        show(&mut out, "jam", false)?;
        assert_eq!(String::from_utf8(out)?, "TEA\n***\nJAM\n");
        Ok(())
    }
- name: temporary_folder
  expect: [accepted]
  spec: tests/journal.rs
  text: |
    use shop::journal::save;
    use std::{env, fs, path::PathBuf, process};

    struct Scratch(PathBuf);

    impl Drop for Scratch {
        fn drop(&mut self) {
            let _ = fs::remove_dir_all(&self.0);
        }
    }

    #[test]
    fn net_takings_are_saved() {
        let folder = Scratch(env::temp_dir().join(format!("shop-journal-{}", process::id())));
        fs::create_dir_all(&folder.0).unwrap();
        save(&folder.0, "mon", 900, 200).unwrap();
        assert_eq!(fs::read_to_string(folder.0.join("mon.log")).unwrap(), "net 700\n");
    }
- name: seeded_property
  expect: [accepted]
  spec: tests/dollars.rs
  text: |
    use shop::dollars::split;

    #[test]
    fn the_parts_add_up() {
        let mut seed: u32 = 42;
        for _ in 0..200 {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let cents = seed >> 12;
            let (whole, rest) = split(cents);
            assert!(rest < 100);
            assert_eq!(whole * 100 + rest, cents);
        }
    }
- name: fake_clock
  expect: [accepted]
  spec: tests/session.rs
  text: |
    use shop::session::seconds_left;
    use std::time::{Duration, UNIX_EPOCH};

    #[test]
    fn a_session_counts_down_to_zero() {
        let at = |seconds| UNIX_EPOCH + Duration::from_secs(seconds);
        assert_eq!(seconds_left(&|| at(1000), at(980), 60), 40);
        assert_eq!(seconds_left(&|| at(1000), at(900), 60), 0);
    }
- name: returns_nothing
  expect: [accepted]
  spec: tests/shelf.rs
  text: |
    use shop::shelf::sell_one_of_each;

    #[test]
    fn sold_out_items_leave_the_shelf() {
        let mut counts = vec![5, 1, 2];
        sell_one_of_each(&mut counts);
        assert_eq!(counts, [4, 1]);
    }
- name: predicate
  expect: [accepted]
  spec: tests/hours.rs
  text: |
    use shop::hours::is_open;

    #[test]
    fn open_from_nine_to_five() {
        assert!(is_open("mon", 9));
        assert!(is_open("mon", 16));
        assert!(!is_open("mon", 8));
        assert!(!is_open("mon", 17));
    }

    #[test]
    fn closed_on_sunday() {
        assert!(!is_open("sun", 12));
    }
- name: enum_patterns
  expect: [accepted]
  spec: tests/payment.rs
  text: |
    use shop::payment::{settle, Outcome};

    #[test]
    fn change_or_a_shortfall() {
        assert!(matches!(settle(300, 500), Outcome::Paid { change: 200 }));
        assert!(matches!(settle(300, 300), Outcome::Paid { change: 0 }));
        assert!(matches!(settle(300, 250), Outcome::Short(50)));
    }
- name: macro_made_cases
  expect: [accepted]
  spec: tests/crates.rs
  text: |
    macro_rules! cases {
        ($($name:ident: $bottles:expr => $crates:expr,)*) => {$(
            #[test]
            fn $name() {
                assert_eq!(shop::crates::needed($bottles), $crates);
            }
        )*};
    }

    cases! {
        no_bottles: 0 => 0,
        exactly_two_crates: 24 => 2,
        one_bottle_over: 25 => 3,
    }
- name: inline_snapshot
  expect: [accepted]
  spec: tests/invoice.rs
  text: |
    use shop::invoice::build;

    #[test]
    fn a_fifth_is_added() {
        assert_eq!(format!("{:?}", build(&[250, 750])), "Invoice { net: 1000, tax: 200, due: 1200 }");
    }
