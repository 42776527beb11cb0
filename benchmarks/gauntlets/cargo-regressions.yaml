# Model-labelled. Each stands for a kind of test that the gate once misjudged.
runner: cargo
files:
  src/basket.rs: |
    pub trait Gateway {
        fn checkout(&mut self, total: u32);
    }

    pub fn pay(gateway: &mut impl Gateway, price: u32) {
        let total = price * 2;
        gateway.checkout(total);
    }
  src/codes.rs: |
    pub fn doubled(text: &str) -> Result<u32, String> {
        let number: u32 = text.parse().map_err(|_| "no number".to_string())?;
        Ok(number * 2)
    }
  src/fees.rs: |
    pub fn fee(days: u32) -> u32 {
        days * 2 + 1
    }
  src/keys.rs: |
    pub fn on_key(key: &str, repeat: bool, prevent: &mut dyn FnMut(), submit: &mut dyn FnMut(&str)) {
        if key == "Enter" && !repeat {
            prevent();
            submit(key);
        }
    }
  src/parcels.rs: |
    pub fn weigh(kilos: &[u32]) -> Vec<u32> {
        kilos.iter().map(|each| each * 100).collect()
    }
  src/timeouts.rs: |
    pub struct Options {
        pub t: Option<i32>,
    }

    pub fn settle(p: &mut Options) {
        if p.t.unwrap_or(1) <= 0 {
            p.t = None;
        }
    }
  src/lib.rs: |
    pub mod basket;
    pub mod codes;
    pub mod fees;
    pub mod keys;
    pub mod parcels;
    pub mod pricing;
    pub mod shipping;
    pub mod timeouts;
candidates:
  - name: checkout_only_called
    expect: [weak_assertions, tautological]
    spec: tests/basket.rs
    text: |
      use shop::basket::{pay, Gateway};

      struct Fake(bool);

      impl Gateway for Fake {
          fn checkout(&mut self, _: u32) {
              self.0 = true;
          }
      }

      #[test]
      fn pays() {
          let mut gateway = Fake(false);
          pay(&mut gateway, 7);
          assert!(gateway.0);
      }
  - name: all_of_nothing
    expect: [weak_assertions, tautological]
    spec: tests/parcels.rs
    text: |
      use shop::parcels::weigh;

      #[test]
      fn heavy_parcels_cost_900() {
          let heavy: Vec<u32> = weigh(&[1, 2]).into_iter().filter(|cents| *cents > 200).collect();
          assert!(heavy.iter().all(|cents| *cents == 900));
      }
  - name: only_passes_errors_on
    expect: [weak_assertions, tautological]
    spec: tests/codes_run.rs
    text: |
      use shop::codes::doubled;

      #[test]
      fn runs() -> Result<(), String> {
          doubled("21")?;
          Ok(())
      }
  - name: returns_err
    expect: [accepted]
    spec: tests/fees.rs
    text: |
      use shop::fees::fee;

      #[test]
      fn five_days_cost_11() -> Result<(), String> {
          let got = fee(5);
          if got != 11 {
              return Err(got.to_string());
          }
          Ok(())
      }
  - name: returns_err_and_passes_one_on
    quick: true
    expect: [accepted]
    spec: tests/codes.rs
    text: |
      use shop::codes::doubled;

      #[test]
      fn doubles() -> Result<(), String> {
          let got = doubled("21")?;
          if got != 42 {
              return Err(format!("wanted 42, got {got}"));
          }
          Ok(())
      }
  - name: clears_at_zero
    expect: [accepted]
    spec: tests/timeouts.rs
    text: |
      use shop::timeouts::{settle, Options};

      #[test]
      fn zero_means_none() {
          let mut options = Options { t: Some(0) };
          settle(&mut options);
          assert_eq!(options.t, None);
      }
  - name: counts_calls
    expect: [accepted]
    spec: tests/keys.rs
    text: |
      use shop::keys::on_key;

      #[test]
      fn only_a_fresh_enter_submits() {
          let (mut prevented, mut submitted) = (0, 0);
          for (key, repeat) in [("a", false), ("b", false), ("Enter", true), ("Enter", false)] {
              on_key(key, repeat, &mut || prevented += 1, &mut |_| submitted += 1);
          }
          assert_eq!((prevented, submitted), (1, 1));
      }
