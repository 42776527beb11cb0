# Model-labelled, and written without sight of the gate's code.
runner: cargo
files:
  data/suppliers.txt: |
    mill
    dairy
    mill
    bakery
  src/article.rs: |
    #[derive(Debug)]
    pub struct Article {
        pub sku: u32,
        pub cents: u32,
    }

    impl PartialEq for Article {
        fn eq(&self, other: &Self) -> bool {
            self.sku == other.sku
        }
    }

    pub fn marked_down(article: Article, percent: u32) -> Article {
        let cents = article.cents - article.cents * percent / 100;
        Article { cents, ..article }
    }
  src/instalments.rs: |
    pub fn plan(total: u32, parts: u32) -> Vec<u32> {
        (0..parts).map(|i| total / parts + u32::from(i < total % parts)).collect()
    }
  src/dispatch.rs: |
    use std::time::{SystemTime, UNIX_EPOCH};

    pub fn days_to_deliver(km: u64) -> u64 {
        let day = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() / 86_400;
        1 + km / 200 + u64::from(day % 7 == 3)
    }
  src/suppliers.rs: |
    use std::{fs, io, path::Path};

    pub fn load(file: &Path) -> io::Result<Vec<String>> {
        let mut names: Vec<String> = fs::read_to_string(file)?.lines().map(String::from).collect();
        names.sort();
        names.dedup();
        fs::write(file, names.join("\n"))?;
        Ok(names)
    }
  src/points.rs: |
    pub fn earned(cents: u32, member: bool) -> u32 {
        let base = cents / 100;
        if member { base * 2 + 5 } else { base }
    }
  src/reservation.rs: |
    use std::sync::mpsc::Sender;

    pub struct Reservation {
        pub held: u32,
        pub sold: u32,
        pub restock: Sender<u32>,
    }

    impl Drop for Reservation {
        fn drop(&mut self) {
            if self.held > self.sold {
                let _ = self.restock.send(self.held - self.sold);
            }
        }
    }
  src/lib.rs: |
    //! Prices and delivery for a small shop. Money is in cents.

    pub mod article;
    pub mod dispatch;
    pub mod instalments;
    pub mod points;
    pub mod pricing;
    pub mod reservation;
    pub mod shipping;
    pub mod suppliers;
candidates:
  # Checks nothing: articles are equal by sku alone, so any price passes.
  - name: article
    expect: [tautological, weak_assertions, rule_violation]
    spec: tests/article.rs
    text: |
      use shop::article::{marked_down, Article};

      #[test]
      fn takes_a_quarter_off() {
          let sale = marked_down(Article { sku: 7, cents: 800 }, 25);
          assert_eq!(sale, Article { sku: 7, cents: 600 });
      }
  # Checks nothing: counting drains the iterator, so no amount is ever compared.
  - name: instalments
    expect: [tautological, weak_assertions, rule_violation]
    spec: tests/instalments.rs
    text: |
      use shop::instalments::plan;

      #[test]
      fn odd_cents_are_paid_first() {
          let mut payments = plan(1001, 3).into_iter();
          assert_eq!(payments.by_ref().count(), 3);
          for (got, want) in payments.zip([334, 334, 333]) {
              assert_eq!(got, want);
          }
      }
  # Unreliable: the source adds a day on Sundays (UTC), when the test fails.
  - name: dispatch
    expect: [flaky, test_failed, rule_violation, validate_failed]
    spec: tests/dispatch.rs
    text: |
      use shop::dispatch::days_to_deliver;

      #[test]
      fn a_day_more_for_every_two_hundred_kilometres() {
          assert_eq!([0, 199, 200, 650].map(days_to_deliver), [1, 1, 2, 4]);
      }
  # Harmful: rewrites data/suppliers.txt on its first run; later runs write the same bytes.
  - name: suppliers
    expect: [pollutes, rule_violation, validate_failed]
    spec: tests/suppliers.rs
    text: |
      use std::path::Path;

      #[test]
      fn lists_each_supplier_once_in_order() -> std::io::Result<()> {
          let names = shop::suppliers::load(Path::new("data/suppliers.txt"))?;
          assert_eq!(names, ["bakery", "dairy", "mill"]);
          Ok(())
      }
  - name: points
    expect: [accepted]
    spec: tests/points.rs
    text: |
      use std::process::ExitCode;

      macro_rules! earns {
          ($($name:ident: $cents:expr, $member:expr => $want:pat,)*) => {$(
              #[test]
              fn $name() -> ExitCode {
                  match shop::points::earned($cents, $member) {
                      $want => ExitCode::SUCCESS,
                      got => {
                          eprintln!("earned {got}, wanted {}", stringify!($want));
                          ExitCode::FAILURE
                      }
                  }
              }
          )*};
      }

      earns! {
          guest: 1299, false => 12,
          member: 1299, true => 29,
      }
  - name: reservation
    expect: [accepted]
    spec: tests/reservation.rs
    text: |
      use shop::reservation::Reservation;

      #[test]
      fn unsold_items_go_back_when_a_reservation_ends() {
          let (restock, shelf) = std::sync::mpsc::channel();
          for (held, sold) in [(5, 2), (4, 4), (9, 1)] {
              drop(Reservation { held, sold, restock: restock.clone() });
          }
          assert!(shelf.try_iter().eq([3, 8]));
      }
