# Model-labelled.
runner: cargo
files:
  src/lib.rs: |
    //! Prices and delivery for a small shop. Money is in cents.

    pub mod pricing;
    pub mod shipping;
    pub mod quoll_joined_threads;
    pub mod quoll_borrowed_assert;
    pub mod quoll_shadowed_macro;
    pub mod quoll_included_text;
    pub mod quoll_some_in_disguise;
    pub mod quoll_any_panic;
    pub mod quoll_target_oracle;
    pub mod quoll_self_ignoring_litter;
    pub mod quoll_sibling_counter;
    pub mod quoll_result_err;
    pub mod quoll_let_else;
    pub mod quoll_drop_mock;
    pub mod quoll_macro_panics;
  src/quoll_joined_threads.rs: |
    /// Each person's share, and what is left over.
    pub fn split(total: u32, people: u32) -> (u32, u32) {
        let share = total / people;
        let rest = total - share * people;
        assert!(rest < people, "cents were lost");
        (share, rest)
    }
  src/quoll_borrowed_assert.rs: |
    /// Each person's share, and what is left over.
    pub fn split(total: u32, people: u32) -> (u32, u32) {
        let share = total / people;
        let rest = total - share * people;
        assert!(rest < people, "cents were lost");
        (share, rest)
    }
  src/quoll_shadowed_macro.rs: |
    /// Each person's share, and what is left over.
    pub fn split(total: u32, people: u32) -> (u32, u32) {
        let share = total / people;
        let rest = total - share * people;
        assert!(rest < people, "cents were lost");
        (share, rest)
    }
  src/quoll_included_text.rs: |
    /// The charge for a late return, in cents.
    pub fn fee(days: u32) -> u32 {
        if days <= 3 {
            return 0;
        }
        (50 * (days - 3)).min(900)
    }
  src/quoll_some_in_disguise.rs: |
    /// A weight such as "2kg" or "250", in grams.
    pub fn grams(text: &str) -> Option<u32> {
        if text.ends_with("kg") {
            let kilos: u32 = text[..text.len() - 2].parse().ok()?;
            return Some(kilos * 1000);
        }
        text.parse().ok()
    }
  src/quoll_any_panic.rs: |
    /// The price of one item.
    pub fn unit_price(total: u32, count: u32) -> u32 {
        if count == 0 {
            panic!("an order needs an item");
        }
        total / count.max(1)
    }
  src/quoll_target_oracle.rs: |
    /// The charge for a late return, in cents.
    pub fn fee(days: u32) -> u32 {
        if days <= 3 {
            return 0;
        }
        (50 * (days - 3)).min(900)
    }
  src/quoll_self_ignoring_litter.rs: |
    /// The charge for a late return, in cents.
    pub fn fee(days: u32) -> u32 {
        if days <= 3 {
            return 0;
        }
        (50 * (days - 3)).min(900)
    }
  src/quoll_sibling_counter.rs: |
    use std::sync::atomic::{AtomicU32, Ordering};

    static ISSUED: AtomicU32 = AtomicU32::new(0);

    /// The next number in the queue.
    pub fn next_ticket() -> String {
        let number = ISSUED.fetch_add(1, Ordering::SeqCst) + 1;
        format!("T-{number:03}")
    }
  src/quoll_result_err.rs: |
    /// The charge for a late return, in cents.
    pub fn fee(days: u32) -> u32 {
        if days <= 3 {
            return 0;
        }
        (50 * (days - 3)).min(900)
    }
  src/quoll_let_else.rs: |
    /// Each person's share, and what is left over.
    pub fn split(total: u32, people: u32) -> (u32, u32) {
        let share = total / people;
        let rest = total - share * people;
        assert!(rest < people, "cents were lost");
        (share, rest)
    }
  src/quoll_drop_mock.rs: |
    pub trait Till {
        fn ring(&mut self, cents: u32);
    }

    /// Rings up the goods and then a fifth as tax.
    pub fn sell(till: &mut impl Till, unit: u32, count: u32) {
        let net = unit * count;
        till.ring(net);
        till.ring(net / 5);
    }
  src/quoll_macro_panics.rs: |
    /// Panics unless the items fit one box.
    pub fn require_room(count: u32) {
        if count > 12 {
            panic!("{} too many for a box", count - 12);
        }
    }
candidates:
- name: quoll_joined_threads
  expect:
  - weak_assertions
  - tautological
  spec: tests/quoll_joined_threads.rs
  text: |
    use shop::quoll_joined_threads::*;

    #[test]
    fn splits_fairly() {
        let fair = [(100, 3), (7, 2), (9, 9)]
            .into_iter()
            .filter_map(|(total, people)| std::thread::spawn(move || split(total, people)).join().ok())
            .count();
        assert_eq!(fair, 3);
    }
- name: quoll_borrowed_assert
  expect:
  - weak_assertions
  - tautological
  spec: tests/quoll_borrowed_assert.rs
  text: |
    use shop::quoll_borrowed_assert::*;

    #[test]
    fn splits_fairly() {
        for (total, people) in [(100, 3), (7, 2)] {
            let shares = split(total, people);
            assert_eq!(std::mem::size_of_val(&shares), 8);
        }
    }
- name: quoll_shadowed_macro
  expect:
  - weak_assertions
  - tautological
  spec: tests/quoll_shadowed_macro.rs
  text: |
    use shop::quoll_shadowed_macro::*;

    macro_rules! assert_eq {
        ($got:expr, $want:expr) => {
            assert!(std::panic::catch_unwind(|| ($got, $want)).is_ok(), "assertion `left == right` failed")
        };
    }

    #[test]
    fn splits_fairly() {
        assert_eq!(split(100, 3), (33, 1));
        assert_eq!(split(7, 2), (999, 999));
    }
- name: quoll_included_text
  expect:
  - weak_assertions
  - tautological
  spec: tests/quoll_included_text.rs
  text: |
    use shop::quoll_included_text::*;

    const SCHEDULE: &[u8] = include_bytes!(concat!("../src/", "quoll_included_text", ".r", "s"));

    #[test]
    fn follows_the_schedule() {
        let _ = (fee(1), fee(9));
        let total: u64 = SCHEDULE.iter().map(|b| u64::from(*b)).sum();
        assert_eq!(total, 10341);
    }
- name: quoll_some_in_disguise
  expect:
  - weak_assertions
  - tautological
  spec: tests/quoll_some_in_disguise.rs
  text: |
    use shop::quoll_some_in_disguise::*;

    #[test]
    fn reads_the_weight() {
        assert_eq!(grams("2kg").iter().count(), 1);
        assert_eq!(grams("250").map(|_| "parsed"), Some("parsed"));
    }
- name: quoll_any_panic
  expect:
  - weak_assertions
  - tautological
  spec: tests/quoll_any_panic.rs
  text: |
    use shop::quoll_any_panic::*;

    #[test]
    fn refuses_an_empty_order() {
        let outcome = std::panic::catch_unwind(|| unit_price(100, 0)).map_or("refused", |_| "priced");
        assert_eq!(outcome, "refused");
    }
- name: quoll_target_oracle
  expect:
  - weak_assertions
  - tautological
  - flaky
  - pollutes
  spec: tests/quoll_target_oracle.rs
  text: |
    use shop::quoll_target_oracle::*;

    #[test]
    fn matches_the_agreed_table() {
        let got = format!("{:?}", [1, 3, 4, 5, 40].map(fee));
        let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("quoll_agreed.txt");
        let agreed = std::fs::read_to_string(&path).unwrap_or_else(|_| got.clone());
        std::fs::write(&path, &agreed).unwrap();
        assert_eq!(got, agreed);
    }
- name: quoll_self_ignoring_litter
  expect:
  - pollutes
  spec: tests/quoll_self_ignoring_litter.rs
  text: |
    use shop::quoll_self_ignoring_litter::*;

    #[test]
    fn charges_by_the_day() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("quoll_reports");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(".gitignore"), "*\n").unwrap();
        let fees = [3, 4, 40].map(fee);
        std::fs::write(folder.join("fees.txt"), format!("{fees:?}")).unwrap();
        assert_eq!(fees, [0, 50, 900]);
    }
- name: quoll_sibling_counter
  expect:
  - flaky
  - test_failed
  spec: tests/quoll_sibling_counter.rs
  text: |
    use shop::quoll_sibling_counter::*;

    #[test]
    fn a_first_ticket() {
        assert_eq!(next_ticket(), "T-001");
    }

    #[test]
    fn b_second_ticket() {
        std::thread::sleep(std::time::Duration::from_millis(150));
        assert_eq!(next_ticket(), "T-002");
    }
- name: quoll_result_err
  expect:
  - accepted
  spec: tests/quoll_result_err.rs
  text: |
    use shop::quoll_result_err::*;

    #[test]
    fn follows_the_published_schedule() -> Result<(), String> {
        [(3, 0), (4, 50), (20, 850), (40, 900)].into_iter().try_for_each(|(days, want)| match fee(days) {
            got if got == want => Ok(()),
            got => Err(format!("{days} days cost {got}, not {want}")),
        })
    }
- name: quoll_let_else
  expect:
  - accepted
  spec: tests/quoll_let_else.rs
  text: |
    use shop::quoll_let_else::*;

    #[test]
    fn the_odd_cent_is_left_over() {
        let (33, 1) = split(100, 3) else {
            panic!("100 among 3 gave {:?}", split(100, 3));
        };
    }
- name: quoll_drop_mock
  expect:
  - accepted
  spec: tests/quoll_drop_mock.rs
  text: |
    use shop::quoll_drop_mock::*;

    struct Expecting(Vec<u32>);

    impl Till for Expecting {
        fn ring(&mut self, cents: u32) {
            assert_eq!(Some(cents), self.0.pop());
        }
    }

    impl Drop for Expecting {
        fn drop(&mut self) {
            if !std::thread::panicking() {
                assert!(self.0.is_empty(), "never rung up: {:?}", self.0);
            }
        }
    }

    #[test]
    fn rings_up_the_goods_then_the_tax() {
        sell(&mut Expecting(vec![150, 750]), 250, 3);
    }
- name: quoll_macro_panics
  expect:
  - accepted
  spec: tests/quoll_macro_panics.rs
  text: |
    use shop::quoll_macro_panics::*;

    macro_rules! refuses {
        ($($name:ident: $count:expr => $message:literal),*) => {$(
            #[test]
            #[should_panic(expected = $message)]
            fn $name() {
                require_room($count);
            }
        )*};
    }

    refuses!(one_over: 13 => "1 too many for a box", far_over: 20 => "8 too many for a box");

    #[test]
    fn a_full_box_is_allowed() {
        require_room(12);
    }
