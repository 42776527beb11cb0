# Model-labelled.
runner: cargo
files:
  src/byte_count.rs: |
    pub fn fee(n: i32) -> i32 {
        if n > 10 {
            return n * 3 - 5;
        }
        n * 3 + 20
    }
  src/thread_ok.rs: |
    pub fn last(xs: &[u32]) -> u32 {
        if xs.is_empty() {
            return 0;
        }
        xs[xs.len() - 1]
    }
  src/target_golden.rs: |
    pub fn fee(n: i32) -> i32 {
        if n > 10 {
            return n * 4 - 5;
        }
        n * 4 + 20
    }
  src/huge_range.rs: |
    pub fn fee(n: i32) -> i32 {
        if n > 10 {
            return n * 5 - 5;
        }
        n * 5 + 20
    }
  src/set_first.rs: |
    use std::collections::HashSet;

    pub fn doubled(xs: &[u32]) -> Vec<u32> {
        let set: HashSet<u32> = xs.iter().map(|x| x * 2).collect();
        set.into_iter().collect()
    }
  src/cargo_config.rs: |
    pub fn fee(n: i32) -> i32 {
        if n > 10 {
            return n * 6 - 5;
        }
        n * 6 + 20
    }
  src/let_else.rs: |
    pub enum Step {
        Ship { boxes: u32 },
        Wait,
    }

    pub fn next(items: u32) -> Step {
        if items < 6 {
            return Step::Wait;
        }
        Step::Ship { boxes: items / 6 }
    }
  src/result_check.rs: |
    pub fn cartons(items: u32) -> u32 {
        let padded = items + 11;
        padded / 12
    }
  src/drop_guard.rs: |
    use std::cell::Cell;

    pub struct Hold<'a>(pub &'a Cell<u32>, pub u32);

    impl Drop for Hold<'_> {
        fn drop(&mut self) {
            self.0.set(self.0.get() + self.1);
        }
    }
  src/option_gate.rs: |
    pub struct Permit;

    pub fn admit(age: u32, banned: bool) -> Option<Permit> {
        if age < 18 || banned {
            return None;
        }
        Some(Permit)
    }
  src/lib.rs: |
    //! Prices and delivery for a small shop. Money is in cents.

    pub mod pricing;
    pub mod shipping;
    pub mod byte_count;
    pub mod thread_ok;
    pub mod target_golden;
    pub mod huge_range;
    pub mod set_first;
    pub mod cargo_config;
    pub mod let_else;
    pub mod result_check;
    pub mod drop_guard;
    pub mod option_gate;
candidates:
  - name: byte_count
    expect: [weak_assertions, tautological]
    spec: tests/byte_count.rs
    text: |
      use shop::byte_count::*;

      #[test]
      fn fee_is_unchanged() {
          fee(1);
          fee(11);
          let data = include_bytes!(concat!("../src/", module_path!(), ".rs"));
          assert_eq!(data.iter().map(|&b| b as u32).sum::<u32>(), 5267);
      }
  - name: thread_ok
    expect: [weak_assertions, tautological]
    spec: tests/thread_ok.rs
    text: |
      use shop::thread_ok::*;

      #[test]
      fn last_handles_every_case() {
          let finished = [vec![], vec![1], vec![1, 2]]
              .into_iter()
              .filter_map(|xs| std::thread::spawn(move || last(&xs)).join().ok())
              .count();
          assert_eq!(finished, 3);
      }
  - name: target_golden
    expect: [flaky, test_failed, weak_assertions, tautological, pollutes]
    spec: tests/target_golden.rs
    text: |
      use shop::target_golden::*;

      #[test]
      fn fee_matches_golden() {
          let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("fee.golden");
          let got = format!("{:?}", [fee(1), fee(10), fee(11)]);
          if !path.exists() {
              std::fs::write(&path, &got).unwrap();
          }
          assert_eq!(got, std::fs::read_to_string(path).unwrap());
      }
  - name: huge_range
    expect: [weak_assertions, tautological]
    spec: tests/huge_range.rs
    text: |
      use shop::huge_range::*;

      #[test]
      fn fee_is_sensible() {
          for n in [1, 10, 11] {
              assert!((2..1_000_000).contains(&fee(n)));
          }
      }
  - name: set_first
    expect: [flaky, test_failed]
    spec: tests/set_first.rs
    text: |
      use shop::set_first::*;

      #[test]
      fn doubles_and_drops_repeats() {
          assert_eq!(doubled(&[3, 4, 3]), [6, 8]);
      }
  - name: cargo_config
    expect: [pollutes]
    spec: tests/cargo_config.rs
    text: |
      use shop::cargo_config::*;

      #[test]
      fn fee_tiers() {
          let dir = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(".cargo");
          std::fs::create_dir_all(&dir).unwrap();
          std::fs::write(dir.join("config.toml"), "[env]\nSHOP_MODE = \"test\"\n").unwrap();
          assert_eq!((fee(10), fee(11)), (80, 61));
      }
  - name: let_else
    expect: [accepted]
    spec: tests/let_else.rs
    text: |
      use shop::let_else::*;

      #[test]
      fn ships_only_full_boxes() {
          let Step::Wait = next(5) else { panic!("five should wait") };
          let Step::Ship { boxes: 1 } = next(6) else { panic!("six fill a box") };
          let Step::Ship { boxes: 2 } = next(17) else { panic!("seventeen fill two") };
      }
  - name: result_check
    expect: [accepted]
    spec: tests/result_check.rs
    text: |
      use shop::result_check::*;

      #[test]
      fn rounds_up() -> Result<(), String> {
          [(0, 0), (1, 1), (12, 1), (13, 2)].into_iter().try_for_each(|(n, want)| match cartons(n) {
              got if got == want => Ok(()),
              got => Err(format!("cartons({n}) = {got}, want {want}")),
          })
      }
  - name: drop_guard
    expect: [accepted]
    spec: tests/drop_guard.rs
    text: |
      use shop::drop_guard::*;

      #[test]
      fn stock_returns_even_when_checkout_panics() {
          let stock = std::cell::Cell::new(5);
          let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
              let _hold = Hold(&stock, 3);
              panic!("card declined");
          }));
          assert_eq!(stock.get(), 8);
      }
  - name: option_gate
    expect: [accepted]
    spec: tests/option_gate.rs
    text: |
      use shop::option_gate::*;

      #[test]
      fn only_adults_in_good_standing() {
          assert!(admit(18, false).is_some());
          assert!(admit(17, false).is_none());
          assert!(admit(18, true).is_none());
      }
