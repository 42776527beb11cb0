// Calls functions with the arguments that covergen sends. It becomes a module of the crate under
// test, which may be of any edition and may have no standard prelude.

extern crate std;

use self::std::fmt::{Debug, Display};
use self::std::io::{BufRead, Write};
use self::std::prelude::v1::*;
use self::std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use self::std::sync::Mutex;
use self::std::{any, char, env, format, io, panic, process, str, thread, time, vec, writeln};

const MOST_STEPS: usize = 200_000;
const REPEATS: usize = 48;
const MOST_ITEMS: usize = 32;
const LONGEST_TEXT: usize = 2000;
const LONGEST_CALL: time::Duration = time::Duration::from_secs(3);

const UNSET: AtomicBool = AtomicBool::new(false);
static HITS: [AtomicBool; MARKS] = [UNSET; MARKS];
static SHOWING: AtomicBool = UNSET;
static SPOILT: AtomicBool = UNSET;
static STEPS: AtomicUsize = AtomicUsize::new(0);
static STEP_LIMIT: AtomicUsize = AtomicUsize::new(MOST_STEPS);
/// Odd during a call.
static CALLS: AtomicUsize = AtomicUsize::new(0);
static PANIC: Mutex<String> = Mutex::new(String::new());

/// Notes that a statement is about to run, and ends a call that has run too many.
pub fn hit(mark: usize) {
    if !SHOWING.load(Relaxed) {
        HITS[mark].store(true, Relaxed);
    }
    if STEPS.fetch_add(1, Relaxed) > STEP_LIMIT.load(Relaxed) && !thread::panicking() {
        forbid();
    }
}

/// Ends a call that is about to reach outside the process.
pub fn forbid() {
    SPOILT.store(true, Relaxed);
    panic::resume_unwind(Box::new(()));
}

pub fn leak<T: 'static>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}

/// An iterator's items. One that may never end cannot be pinned.
pub fn gather<I: Iterator>(items: I) -> Vec<I::Item> {
    let first: Vec<_> = items.take(MOST_ITEMS).collect();
    if first.len() == MOST_ITEMS {
        forbid();
    }
    first
}

pub struct Input {
    words: vec::IntoIter<String>,
    /// Whether the arguments are made, so that a panic is the function's own.
    pub ready: bool,
}

impl Input {
    pub fn number<T: str::FromStr>(&mut self) -> T {
        self.words.next().unwrap().parse().ok().unwrap()
    }

    pub fn letter(&mut self) -> char {
        char::from_u32(self.number()).unwrap()
    }

    pub fn text(&mut self) -> &'static str {
        let word = self.words.next().unwrap();
        let byte = |at: usize| u8::from_str_radix(&word[at..at + 2], 16).unwrap();
        leak(String::from_utf8((1..word.len()).step_by(2).map(byte).collect()).unwrap())
    }

    pub fn list<T>(&mut self, item: impl Fn(&mut Input) -> T) -> Vec<T> {
        (0..self.number::<usize>()).map(|_| item(self)).collect()
    }
}

/// A trait that every type has, whose one method gives `None` unless the type has `$bound`.
macro_rules! optional {
    ($name:ident, $method:ident, [$($bound:tt)*] $kind:ty, |$value:ident| $answer:expr) => {
        trait $name {
            fn $method(&self) -> Option<String>;
        }
        impl<T> $name for T {
            default fn $method(&self) -> Option<String> {
                None
            }
        }
        impl<$($bound)*> $name for $kind {
            fn $method(&self) -> Option<String> {
                let $value = self;
                Some($answer)
            }
        }
    };
}

optional!(Debugs, debugged, [T: Debug] T, |value| quoted(&format!("{:?}", value)));
optional!(Displays, displayed, [T: Display] T, |value| quoted(&format!("{}", value)));
optional!(Compares, compared, [T: PartialEq] T, |_value| String::from("true"));
optional!(Fails, opened, [T, E] Result<T, E>, |result| {
    let (side, inner, other) = match result {
        Ok(value) => ("Ok", show(value), has_debug::<E>()),
        Err(error) => ("Err", show(error), has_debug::<T>()),
    };
    format!(r#"{{"side":"{}","shown":{},"unwraps":{}}}"#, side, inner, other)
});

fn has_debug<T>() -> bool {
    Debugs::debugged(&None::<T>).is_some()
}

/// All that a test could say of a value, as JSON.
pub fn show<T>(value: &T) -> String {
    let was_showing = SHOWING.swap(true, Relaxed);
    let or_null = |part: Option<String>| part.unwrap_or_else(|| String::from("null"));
    let shown = format!(
        r#"{{"type":{},"debug":{},"display":{},"compares":{},"inner":{}}}"#,
        quoted(any::type_name::<T>()),
        or_null(Debugs::debugged(value)),
        or_null(Displays::displayed(value)),
        or_null(Compares::compared(value)),
        or_null(Fails::opened(value)),
    );
    SHOWING.store(was_showing, Relaxed);
    shown
}

fn quoted(text: &str) -> String {
    if text.len() > LONGEST_TEXT {
        return String::from("null");
    }
    let escaped = |c: char| match c {
        '"' | '\\' | '\0'..='\x1f' => format!("\\u{:04x}", c as u32),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// Gives what `show` says of the result, and of the changed argument afterwards.
pub type Function = fn(&mut Input) -> [String; 2];

/// Answers each line of standard input.
pub fn serve(functions: &[(&str, Function)]) {
    let afresh = env::var_os("COVERGEN_DAYS_LATER").is_some();
    STEP_LIMIT.store(MOST_STEPS * if afresh { 100 } else { 1 }, Relaxed);
    panic::set_hook(Box::new(|info| {
        let (payload, place) = (info.payload(), info.location().unwrap());
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(payload.downcast_ref::<&str>().cloned()).unwrap_or("");
        *PANIC.lock().unwrap() = format!(
            r#"{{"panic":{},"file":{},"line":{}}}"#,
            quoted(message),
            quoted(place.file()),
            place.line()
        );
    }));
    thread::spawn(|| loop {
        let before = CALLS.load(Relaxed);
        thread::sleep(LONGEST_CALL);
        if CALLS.load(Relaxed) == before && before % 2 == 1 {
            process::exit(3);
        }
    });
    for line in io::stdin().lock().lines().map(Result::unwrap) {
        // A call is a string of words, the first of which is a number. No other string is like that.
        let calls = line.split('"').filter(|text| text.starts_with(|c: char| c.is_ascii_digit()));
        let results: Vec<_> = calls.enumerate().map(|(n, call)| answer(functions, n, call, afresh)).collect();
        writeln!(io::stdout(), "\n{{\"ready\":true,\"results\":[{}]}}", results.join(",")).unwrap();
    }
    process::exit(0);
}

fn answer(functions: &[(&str, Function)], number: usize, call: &str, afresh: bool) -> String {
    writeln!(io::stderr(), "probing {}", number).unwrap();
    let words: Vec<String> = call.split(' ').map(String::from).collect();
    let function = functions.iter().find(|each| each.0 == words[0]);
    let call = || function.and_then(|each| attempt(each.1, &words[1..]));
    let shown = call().filter(|first| {
        let repeats = if afresh && STEPS.load(Relaxed) <= MOST_STEPS { REPEATS } else { 1 };
        (1..repeats).all(|_| call().map_or(false, |again| agree(first, &again)))
    });
    let marks: Vec<_> = (0..MARKS).filter(|&mark| HITS[mark].swap(false, Relaxed)).collect();
    let hang = STEPS.load(Relaxed) > STEP_LIMIT.load(Relaxed);
    let shown = shown.unwrap_or_else(|| String::from("null"));
    format!(r#"{{"marks":{:?},"shown":{},"hang":{}}}"#, marks, shown, hang)
}

fn attempt(function: Function, words: &[String]) -> Option<String> {
    CALLS.fetch_add(1, Relaxed);
    STEPS.store(0, Relaxed);
    SHOWING.store(false, Relaxed);
    let mut input = Input { words: words.to_vec().into_iter(), ready: false };
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| function(&mut input)));
    CALLS.fetch_add(1, Relaxed);
    if SPOILT.swap(false, Relaxed) || !input.ready || SHOWING.load(Relaxed) {
        return None;
    }
    Some(match outcome {
        Ok([result, after]) => format!(r#"{{"result":{},"after":{}}}"#, result, after),
        Err(_) => PANIC.lock().unwrap().clone(),
    })
}

/// A hash table prints its entries in any order, and is equal to itself all the same.
fn agree(first: &str, second: &str) -> bool {
    let sorted = |text: &str| {
        let mut bytes = text.as_bytes().to_vec();
        bytes.sort();
        bytes
    };
    first == second || first.contains("collections::hash") && sorted(first) == sorted(second)
}
