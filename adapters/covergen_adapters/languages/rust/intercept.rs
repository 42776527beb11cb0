// `Language.intercepted` says what this must do. It compiles under every edition and in `no_std`
// crates. Of two methods with one name, a call takes the one that needs no further reference.
#[allow(warnings, unused, unreachable_pub, missing_debug_implementations, unused_extern_crates)]
mod covergen_calls {
    extern crate std;

    use self::std::io::Write;
    use self::std::prelude::v1::*;
    use self::std::{cell::Cell, fmt, fs, path::Path};

    pub struct CovergenValue<T>(pub T);

    pub trait CovergenDebug { fn covergen_text(&self) -> String; }
    impl<T: fmt::Debug> CovergenDebug for CovergenValue<T> {
        fn covergen_text(&self) -> String { fmt::format(format_args!("{:?}", self.0)) }
    }
    pub trait CovergenOpaque { fn covergen_text(&self) -> String { "_".to_string() } }
    impl<'a, T> CovergenOpaque for &'a CovergenValue<T> {}

    pub trait CovergenVaried { fn covergen_vary(&mut self, step: f64); }
    impl<'a, T: CovergenVaried> CovergenVaried for CovergenValue<&'a mut T> {
        fn covergen_vary(&mut self, step: f64) { self.0.covergen_vary(step) }
    }
    pub trait CovergenFixed { fn covergen_vary(&mut self, _: f64) {} }
    impl<'a, T> CovergenFixed for &'a mut CovergenValue<T> {}

    macro_rules! varied {
        ($([$($generics:tt)*] $kind:ty, $value:ident, $step:ident => $body:expr;)*) => {$(
            impl<$($generics)*> CovergenVaried for $kind {
                fn covergen_vary(&mut self, $step: f64) { let $value = self; $body; }
            }
        )*};
    }
    macro_rules! integers {
        ($($kind:ident)*) => {varied! {$(
            [] $kind, n, step => *n = if step == 3.0 { n.wrapping_sub(1) } else { n.wrapping_add(1) };
        )*}};
    }
    integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
    varied! {
        [] f32, x, step => *x += if step == 3.0 { -1.0 } else { step as f32 };
        [] f64, x, step => *x += if step == 3.0 { -1.0 } else { step };
        [] bool, flag, step => *flag = !*flag;
        [] String, text, step => match step as u8 {
            1 => *text = "xxx".to_string(),
            2 => text.push(' '),
            3 => text.insert(0, 'x'),
            _ => *text = text.to_uppercase(),
        };
        [T: CovergenVaried] Vec<T>, items, step => items.last_mut().map(|item| item.covergen_vary(step));
        [T: CovergenVaried] Option<T>, item, step => item.as_mut().map(|item| item.covergen_vary(step));
        [A: CovergenVaried, B] (A, B), pair, step => pair.0.covergen_vary(step);
        [T: CovergenVaried + Default, E] Result<T, E>, result, step => match result.as_mut() {
            Ok(value) => value.covergen_vary(step),
            Err(_) => *result = Ok(T::default()),
        };
    }

    self::std::thread_local! {
        static AIM: String = fs::read_to_string(Path::new("FOLDER").join("aim")).unwrap_or_default();
        static SHOWING: Cell<bool> = Cell::new(false);
    }

    /// A `Debug` of the project's may call an intercepted function.
    fn shown<F: FnOnce() -> String>(text: F) -> Option<String> {
        if SHOWING.with(|flag| flag.replace(true)) { return None; }
        let shown = text().replace(|c| c == '\t' || c == '\n', " ").chars().take(1000).collect();
        SHOWING.with(|flag| flag.set(false));
        Some(shown)
    }

    pub fn covergen_once<R, F: FnOnce() -> R>(body: F) -> R { body() }
    pub fn covergen_joined(texts: &[String]) -> String { texts.join(", ") }

    pub fn covergen_enter<F: FnOnce() -> String>(number: usize, values: F) -> Option<String> {
        shown(values).map(|text| number.to_string() + "\t" + text.as_str())
    }

    pub fn covergen_step(call: &Option<String>) -> Option<f64> {
        AIM.with(|aim| {
            let parts: Vec<&str> = aim.splitn(3, '\t').collect();
            if *parts.get(2)? == call.as_ref()?.as_str() { parts[0].parse().ok() } else { None }
        })
    }

    pub fn covergen_log<F: FnOnce() -> String>(call: &Option<String>, result: F) -> Option<()> {
        if !AIM.with(String::is_empty) { covergen_step(call)?; }
        let line = call.clone()? + "\t" + shown(result)?.as_str() + "\n";
        let file = fs::OpenOptions::new().append(true).create(true).open(Path::new("FOLDER").join("calls"));
        file.ok()?.write_all(line.as_bytes()).ok()
    }
}
