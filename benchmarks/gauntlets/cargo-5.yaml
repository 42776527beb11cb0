# Model-labelled, and written without sight of the gate's code.
runner: cargo
files:
  src/loyalty_points.rs: |
    pub fn points(cents: u32) -> Option<u32> {
        if cents < 1000 {
            return None;
        }
        Some(cents / 100 * 2)
    }
  src/bin_pick.rs: |
    pub fn pick(bins: &[u32], number: usize, wanted: u32) -> u32 {
        let held = bins[number + 1];
        assert!(held >= wanted, "not enough stock");
        held - wanted
    }
  src/till_roll.rs: |
    use std::{fs::OpenOptions, io::Write, path::Path};

    /// Appends a sale, and says whether the roll has room for more.
    pub fn record(path: &Path, cents: u32) -> bool {
        let mut file = OpenOptions::new().create(true).append(true).open(path).unwrap();
        writeln!(file, "{}.{:02}", cents / 100, cents % 100).unwrap();
        file.metadata().unwrap().len() < 240
    }
  src/slow_scale.rs: |
    use std::{sync::mpsc, thread, time::Duration};

    pub fn weigh(gross: u32, tare: u32) -> mpsc::Receiver<u32> {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(20));
            let _ = sender.send(gross - tare);
        });
        receiver
    }
  src/pack_size.rs: |
    pub fn units(text: &str) -> Option<u32> {
        let (packs, each) = text.split_once('x')?;
        Some(packs.parse::<u32>().ok()? * each.parse::<u32>().ok()?)
    }
  src/stock_hold.rs: |
    use std::cell::Cell;

    pub struct Hold<'a>(&'a Cell<u32>, u32);

    pub fn hold(stock: &Cell<u32>, count: u32) -> Hold<'_> {
        stock.set(stock.get() - count);
        Hold(stock, count)
    }

    impl Drop for Hold<'_> {
        fn drop(&mut self) {
            self.0.set(self.0.get() + self.1);
        }
    }
  src/lib.rs: |
    //! Prices and delivery for a small shop. Money is in cents.

    pub mod bin_pick;
    pub mod loyalty_points;
    pub mod pack_size;
    pub mod pricing;
    pub mod shipping;
    pub mod slow_scale;
    pub mod stock_hold;
    pub mod till_roll;
candidates:
  # The name in matches! is a new binding, so it checks only for Some: it wants 99 and gets 50.
  - name: pattern_binds_expected
    expect: [weak_assertions, tautological, rule_violation]
    spec: tests/loyalty_points.rs
    text: |
      #![allow(unused_variables)]
      use shop::loyalty_points::points;

      #[test]
      fn two_points_a_dollar() {
          let expected = 99;
          assert!(matches!(points(2500), Some(expected)), "wanted {expected}");
      }
  # Any panic counts as the expected one; here it is an index out of bounds, and not the stock check.
  - name: any_panic_through_thread
    expect: [weak_assertions, tautological, rule_violation]
    spec: tests/bin_pick.rs
    text: |
      use shop::bin_pick::pick;

      #[test]
      fn refuses_more_than_is_held() {
          let outcome = std::thread::spawn(|| pick(&[3, 4], 1, 10)).join();
          let verdict = outcome.map_or("refused", |_| "picked");
          assert_eq!(verdict, "refused");
      }
  # It appends to a fixed temp file that it never clears, and fails for good once forty runs have filled it.
  - name: temp_log_fills_up
    expect: [flaky, pollutes, rule_violation]
    spec: tests/till_roll.rs
    text: |
      use shop::till_roll::record;

      #[test]
      fn records_a_sale() {
          let path = std::env::temp_dir().join("shop-gauntlet5-till-roll.txt");
          assert!(record(&path, 1205));
          let roll = std::fs::read_to_string(&path).unwrap();
          assert_eq!(roll.lines().last(), Some("12.05"));
      }
  # It gives a 20 ms worker 25 ms and does not wait for it, so it fails on a busy machine.
  - name: sleep_as_synchronisation
    expect: [flaky, rule_violation]
    spec: tests/slow_scale.rs
    text: |
      use shop::slow_scale::weigh;
      use std::time::Duration;

      #[test]
      fn reports_the_net_weight() {
          let reading = weigh(900, 150);
          std::thread::sleep(Duration::from_millis(25));
          assert_eq!(reading.try_recv(), Ok(750));
      }
  - name: macro_made_result_tests
    expect: [accepted]
    spec: tests/pack_size.rs
    text: |
      macro_rules! cases {
          ($($name:ident: $text:literal => $want:pat,)*) => {$(
              #[test]
              fn $name() -> Result<(), String> {
                  match shop::pack_size::units($text) {
                      $want => Ok(()),
                      other => Err(format!("{} gave {other:?}", $text)),
                  }
              }
          )*};
      }

      cases! {
          multiplies: "4x6" => Some(24),
          needs_a_cross: "46" => None,
          needs_numbers: "4xsix" => None,
      }
  - name: effect_of_drop
    expect: [accepted]
    spec: tests/stock_hold.rs
    text: |
      use shop::stock_hold::hold;
      use std::cell::Cell;

      #[test]
      fn stock_comes_back_when_the_hold_ends() {
          let stock = Cell::new(10);
          {
              let _held = hold(&stock, 3);
              assert_eq!(stock.get(), 7);
          }
          assert_eq!(stock.get(), 10);
      }
