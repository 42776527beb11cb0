//! Changes values at run time. A mutant's build gets this as `crate::covergen`.
//!
//! It compiles under every edition and in `no_std` crates. Specialisation lets one generic function
//! take a value of any type, so a mutant never disturbs inference or coercion.

extern crate std;

use self::std::borrow::Cow;
use self::std::cell::{Cell, RefCell};
use self::std::cmp::Ordering;
use self::std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use self::std::error::Error;
use self::std::hash::{BuildHasher, Hash};
use self::std::path::{Path, PathBuf};
use self::std::prelude::v1::*;
use self::std::rc::Rc;
use self::std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use self::std::sync::Arc;
use self::std::time::Duration;
use self::std::{fmt, fs, io, mem, ops};

pub type Sample<T> = Option<T>;

/// The first three methods say whether they changed anything.
pub trait Nudge {
    /// Change every leaf, and keep the shape: `Some` stays `Some`, and a positive number positive.
    fn covergen_nudge(&mut self) -> bool;
    /// Become an error of another kind or, failing that, one that reads differently.
    fn covergen_reclass(&mut self) -> bool;
    /// Swap `Some` with `None`, or `Ok` with `Err`.
    fn covergen_invert(&mut self) -> bool;
    /// Any value of the type, if one can be made.
    fn covergen_sample() -> Option<Self> where Self: Sized;
}

impl<T: ?Sized> Nudge for T {
    default fn covergen_nudge(&mut self) -> bool { false }
    default fn covergen_reclass(&mut self) -> bool { change(self) }
    default fn covergen_invert(&mut self) -> bool { false }
    default fn covergen_sample() -> Option<Self> where Self: Sized { Fallback::covergen_default() }
}

trait Fallback: Sized { fn covergen_default() -> Option<Self>; }
impl<T> Fallback for T { default fn covergen_default() -> Option<Self> { None } }
impl<T: Default> Fallback for T { fn covergen_default() -> Option<Self> { Some(T::default()) } }

pub fn change<T: ?Sized>(value: &mut T) -> bool { <T as Nudge>::covergen_nudge(value) }
pub fn reclass<T: ?Sized>(value: &mut T) -> bool { <T as Nudge>::covergen_reclass(value) }
pub fn sample<T>() -> Option<T> { <T as Nudge>::covergen_sample() }
pub fn put<T>(place: &mut T, value: Option<T>) -> bool { value.map(|new| *place = new).is_some() }
pub fn made<T>(value: T) -> Option<T> { Some(value) }

pub fn nudge<T>(mut value: T) -> T { change(&mut value); value }
pub fn nudge_error<T>(mut value: T) -> T { reclass(&mut value); value }
pub fn invert<T>(mut value: T) -> T { <T as Nudge>::covergen_invert(&mut value); value }
pub fn nudge_each<I: Iterator>(items: I) -> std::iter::Map<I, fn(I::Item) -> I::Item> { items.map(nudge) }
pub fn reword(text: fmt::Arguments) -> String { nudge(fmt::format(text)) }

/// These end the process where their namesakes would change something. A test could catch a panic.
pub mod trip {
    use super::std::{fmt, iter, process, string::String};

    fn stop_if(changed: bool) { if changed { process::exit(101) } }

    pub fn nudge<T>(mut value: T) -> T { stop_if(super::change(&mut value)); value }
    pub fn nudge_error<T>(mut value: T) -> T { stop_if(super::reclass(&mut value)); value }
    pub fn invert<T>(mut value: T) -> T { stop_if(<T as super::Nudge>::covergen_invert(&mut value)); value }
    pub fn nudge_each<I: Iterator>(items: I) -> iter::Map<I, fn(I::Item) -> I::Item> { items.map(nudge) }
    pub fn reword(text: fmt::Arguments) -> String { nudge(fmt::format(text)) }
}

/// The number of the woven mutant that is switched on. It is in a file, and not in a variable,
/// so that it reaches a program that a test starts with a cleared environment.
pub fn active() -> usize {
    static KNOWN: AtomicUsize = AtomicUsize::new(!0);
    if KNOWN.load(Relaxed) == !0 {
        let text = fs::read_to_string(SWITCH).expect("covergen's switch is unreadable");
        KNOWN.store(text.parse().expect("covergen's switch holds no number"), Relaxed);
    }
    KNOWN.load(Relaxed)
}

fn change_all<'a, T: 'a, I: Iterator<Item = &'a mut T>>(items: I) -> bool {
    items.fold(false, |changed, item| change(item) | changed)
}

fn shifted(letter: char) -> char {
    match letter {
        'z' => 'a',
        'Z' => 'A',
        '9' => '0',
        _ if letter.is_ascii_alphanumeric() => (letter as u8 + 1) as char,
        _ if letter.is_whitespace() => letter,
        '~' => '!',
        _ => '~',
    }
}

macro_rules! covergen_nudges {
    ($([$($generics:tt)*] $kind:ty, $value:ident => $body:expr;)*) => {$(
        impl<$($generics)*> Nudge for $kind {
            fn covergen_nudge(&mut self) -> bool { let $value = self; $body }
        }
    )*};
}

macro_rules! covergen_integers {
    ($($kind:ident)*) => {covergen_nudges! {$([] $kind, n => {
        let step = *n / 8 + if *n < 0 { !0 } else { 1 };
        *n = n.checked_add(step).unwrap_or_else(|| *n - step);
        true
    };)*}};
}

macro_rules! covergen_floats {
    ($($kind:ident)*) => {covergen_nudges! {$([] $kind, x => {
        *x = *x * 1.5 + if *x < 0.0 { -0.25 } else { 0.25 };
        !x.is_nan()
    };)*}};
}

covergen_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
covergen_floats!(f32 f64);

covergen_nudges! {
    [] bool, flag => put(flag, Some(!*flag));
    [] char, letter => put(letter, Some(if letter.is_whitespace() { '~' } else { shifted(*letter) }));
    [] String, text => {
        let changed: String = text.chars().map(shifted).collect();
        let differs = changed != *text;
        put(text, Some(if differs { changed } else { changed + "~" }))
    };
    [] Ordering, order => put(order, Some(order.reverse().then(Ordering::Less)));
    [] Duration, time => {
        let extra = *time / 2 + Duration::from_secs(1);
        put(time, Some(time.checked_add(extra).unwrap_or(extra)))
    };
    [] PathBuf, path => {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        path.set_file_name(nudge(name));
        true
    };
    [] Box<str>, text => put(text, Some(nudge(text.to_string()).into()));
    ['a] &'a str, text => put(text, Some(Box::leak(nudge(text.to_string()).into_boxed_str())));
    ['a] &'a Path, path => put(path, Some(Box::leak(nudge(path.to_path_buf()).into_boxed_path())));
    ['a] Cow<'a, str>, text => change(text.to_mut());
    ['a, T: Clone] Cow<'a, [T]>, items => change(items.to_mut());
    ['a, T: Clone] &'a T, shared => {
        let mut copy = T::clone(*shared);
        change(&mut copy) && put(shared, Some(Box::leak(Box::new(copy))))
    };
    ['a, T: Clone] &'a [T], shared => {
        let mut copy = shared.to_vec();
        change(&mut copy) && put(shared, Some(Box::leak(copy.into_boxed_slice())))
    };
    [T] Box<T>, boxed => change(&mut **boxed);
    [T] Box<[T]>, items => change_all(items.iter_mut());
    [T: Clone] Rc<T>, shared => change(Rc::make_mut(shared));
    [T: Clone] Arc<T>, shared => change(Arc::make_mut(shared));
    [T] Cell<T>, cell => change(cell.get_mut());
    [T] RefCell<T>, cell => change(cell.get_mut());
    [T] ops::Range<T>, range => change(&mut range.start) | change(&mut range.end);
    [T, const N: usize] [T; N], items => change_all(items.iter_mut());
    [T] Vec<T>, items => if items.is_empty() {
        sample().map(|item| items.push(item)).is_some()
    } else {
        change_all(items.iter_mut())
    };
    [T] VecDeque<T>, items => change_all(items.iter_mut());
    [K, V] BTreeMap<K, V>, map => change_all(map.values_mut());
    [K, V, S] HashMap<K, V, S>, map => change_all(map.values_mut());
    [T: Ord] BTreeSet<T>, set => {
        let mut items: Vec<T> = mem::take(set).into_iter().collect();
        (change_all(items.iter_mut()), set.extend(items)).0
    };
    [T: Eq + Hash, S: BuildHasher] HashSet<T, S>, set => {
        let mut items: Vec<T> = set.drain().collect();
        (change_all(items.iter_mut()), set.extend(items)).0
    };
    [A] (A,), t => change(&mut t.0);
    [A, B] (A, B), t => change(&mut t.0) | change(&mut t.1);
    [A, B, C] (A, B, C), t => change(&mut t.0) | change(&mut t.1) | change(&mut t.2);
    [A, B, C, D] (A, B, C, D), t => change(&mut t.0) | change(&mut t.1) | change(&mut t.2) | change(&mut t.3);
    ['a] Box<dyn Error + 'a>, error => put(error, Some(nudge(error.to_string()).into()));
    ['a] Box<dyn Error + Send + Sync + 'a>, error => put(error, Some(nudge(error.to_string()).into()));
    [] io::ErrorKind, kind => {
        let usual = io::ErrorKind::AddrInUse;
        put(kind, Some(if *kind == usual { io::ErrorKind::BrokenPipe } else { usual }))
    };
    [] io::Error, error => put(error, Some(io::Error::new(nudge(error.kind()), nudge(error.to_string()))));
    [] std::num::ParseIntError, error => {
        let others = ["", "x"].iter().filter_map(|text| text.parse::<u8>().err());
        put(error, others.filter(|other| other != &*error).last())
    };
}

impl<T> Nudge for Option<T> {
    fn covergen_nudge(&mut self) -> bool { change_all(self.iter_mut()) }
    fn covergen_reclass(&mut self) -> bool { self.as_mut().map_or(false, reclass) }
    fn covergen_invert(&mut self) -> bool {
        self.take().is_some() || put(self, sample().map(Some))
    }
}

impl<T, E> Nudge for Result<T, E> {
    fn covergen_nudge(&mut self) -> bool { self.as_mut().map_or_else(reclass, change) }
    fn covergen_invert(&mut self) -> bool {
        let other = if self.is_ok() { sample().map(Err) } else { sample().map(Ok) };
        put(self, other)
    }
}
