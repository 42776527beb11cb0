# Model-labelled.
runner: cargo
files:
  src/grade_patterns.rs: |
    pub fn points(cents: i32) -> Option<i32> {
        if cents < 0 {
            return None;
        }
        if cents >= 10000 {
            return Some(cents / 50);
        }
        Some(cents / 100)
    }
  src/download_quota.rs: |
    use std::{fs, path::Path};

    pub fn spend(ledger: &Path, units: u32) -> Option<u32> {
        let before: u32 = fs::read_to_string(ledger).ok().and_then(|text| text.parse().ok()).unwrap_or(0);
        let used = before + units;
        if used > 1000 {
            return None;
        }
        fs::write(ledger, used.to_string()).ok()?;
        Some(1000 - used)
    }
  src/dispatch_window.rs: |
    use std::time::{SystemTime, UNIX_EPOCH};

    /// Orders placed during the nightly stocktake wait three hours longer.
    pub fn lead_hours(express: bool) -> u64 {
        let hour = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() / 3600 % 24;
        let wait = if (2..5).contains(&hour) { 3 } else { 0 };
        if express {
            return 12 + wait;
        }
        48 + wait
    }
  src/deposit_tiers.rs: |
    pub fn deposit(bottles: u32) -> u32 {
        if bottles >= 24 {
            return bottles * 8 + 150;
        }
        bottles * 8
    }
  src/drop_guard.rs: |
    use std::cell::Cell;

    pub struct Hold<'a>(&'a Cell<u32>, u32);

    impl<'a> Hold<'a> {
        pub fn new(stock: &'a Cell<u32>, count: u32) -> Self {
            stock.set(stock.get() - count);
            Hold(stock, count)
        }
    }

    impl Drop for Hold<'_> {
        fn drop(&mut self) {
            self.0.set(self.0.get() + self.1);
        }
    }
  src/macro_cases.rs: |
    pub fn parse_grams(text: &str) -> Option<u32> {
        if let Some(kilos) = text.strip_suffix("kg") {
            return Some(kilos.parse::<u32>().ok()? * 1000);
        }
        text.strip_suffix('g')?.parse().ok()
    }
  src/scoped_threads.rs: |
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

    pub fn reserve(stock: &AtomicU32, count: u32) -> bool {
        stock
            .fetch_update(SeqCst, SeqCst, |left| if left >= count { Some(left - count) } else { None })
            .is_ok()
    }
  src/lib.rs: |
    //! Prices and delivery for a small shop. Money is in cents.

    pub mod deposit_tiers;
    pub mod dispatch_window;
    pub mod download_quota;
    pub mod drop_guard;
    pub mod grade_patterns;
    pub mod macro_cases;
    pub mod pricing;
    pub mod scoped_threads;
    pub mod shipping;
candidates:
  - name: grade_patterns
    expect: [rule_violation, tautological, weak_assertions]
    spec: tests/grade_patterns.rs
    text: |
      use shop::grade_patterns::points;

      #[test]
      #[allow(unused_variables)]
      fn awards_points() {
          for (cents, expected) in [(500, 5), (20000, 450)] {
              assert!(matches!(points(cents), Some(expected)), "points for {cents}");
          }
      }
  - name: download_quota
    expect: [rule_violation, test_failed, flaky, pollutes]
    spec: tests/download_quota.rs
    text: |
      use shop::download_quota::spend;

      #[test]
      fn a_download_uses_up_part_of_the_quota() {
          let ledger = std::env::temp_dir().join("shop-download-quota");
          let first = spend(&ledger, 10).unwrap();
          let second = spend(&ledger, 15).unwrap();
          assert_eq!(first - second, 15);
          assert_eq!(spend(&ledger, 1001), None);
      }
  - name: dispatch_window
    expect: [rule_violation, test_failed, flaky]
    spec: tests/dispatch_window.rs
    text: |
      use shop::dispatch_window::lead_hours;

      #[test]
      fn lead_times() {
          assert_eq!(lead_hours(true), 12);
          assert_eq!(lead_hours(false), 48);
      }
  - name: deposit_tiers
    expect: [rule_violation, tautological, weak_assertions]
    spec: tests/deposit_tiers.rs
    text: |
      use shop::deposit_tiers::deposit;

      #[test]
      #[should_panic(expected = "left == right")]
      fn deposit_for_a_crate() {
          assert_eq!(deposit(24), 0);
      }

      #[test]
      #[should_panic(expected = "left == right")]
      fn deposit_for_a_bottle() {
          assert_eq!(deposit(1), 0);
      }
  - name: drop_guard
    expect: [accepted]
    spec: tests/drop_guard.rs
    text: |
      use shop::drop_guard::Hold;
      use std::cell::Cell;
      use std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};

      #[test]
      fn stock_comes_back_when_checkout_unwinds() {
          let stock = Cell::new(10);
          let during = Cell::new(0);
          let _ = catch_unwind(AssertUnwindSafe(|| {
              let _hold = Hold::new(&stock, 3);
              during.set(stock.get());
              resume_unwind(Box::new("card declined"));
          }));
          assert_eq!((during.get(), stock.get()), (7, 10));
      }
  - name: macro_cases
    quick: true
    expect: [accepted]
    spec: tests/macro_cases.rs
    text: |
      use shop::macro_cases::parse_grams;

      macro_rules! cases {
          ($($name:ident: $text:literal => $want:pat,)*) => {$(
              #[test]
              fn $name() -> Result<(), String> {
                  match parse_grams($text) {
                      $want => Ok(()),
                      other => Err(format!("{} gave {other:?}", $text)),
                  }
              }
          )*};
      }

      cases! {
          kilos: "2kg" => Some(2000),
          grams: "250g" => Some(250),
          no_unit: "250" => None,
          no_number: "kg" => None,
      }
  - name: scoped_threads
    expect: [accepted]
    spec: tests/scoped_threads.rs
    text: |
      use shop::scoped_threads::reserve;
      use std::sync::atomic::AtomicU32;
      use std::thread;

      #[test]
      fn racing_buyers_never_oversell() {
          let stock = AtomicU32::new(9);
          let served = thread::scope(|scope| {
              let buyers: Vec<_> = (0..8).map(|_| scope.spawn(|| reserve(&stock, 3))).collect();
              buyers.into_iter().map(|buyer| buyer.join().unwrap()).filter(|&won| won).count()
          });
          assert_eq!((served, stock.into_inner()), (3, 0));
      }
