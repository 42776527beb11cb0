use std::collections::{HashMap, HashSet};
use std::fmt;
use std::str::FromStr;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

mod disk;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Figure {
    Dot,
    Square(u8),
    Oblong { wide: u8, high: u8 },
}

impl Figure {
    pub const fn area(&self) -> u16 {
        match *self {
            Figure::Dot => 0,
            Figure::Square(side) => side as u16 * side as u16,
            Figure::Oblong { wide, high } => wide as u16 * high as u16,
        }
    }
}

pub fn largest(figures: &[Figure]) -> Option<Figure> {
    figures.iter().copied().max_by_key(Figure::area)
}

pub struct Percent(u8);

#[derive(Debug)]
pub struct NoSign;

impl FromStr for Percent {
    type Err = NoSign;

    fn from_str(text: &str) -> Result<Self, NoSign> {
        let digits = text.strip_suffix('%').ok_or(NoSign)?;
        Ok(Percent(digits.parse().unwrap_or(0)))
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} percent", self.0)
    }
}

pub fn double_all(numbers: &mut [i64]) {
    for number in numbers {
        *number *= 2;
    }
}

pub fn lengths<S: AsRef<str>>(words: Vec<S>) -> HashMap<String, usize> {
    let words = words.iter().map(AsRef::as_ref);
    words.map(|word| (word.to_owned(), word.len())).collect()
}

pub fn repeats<T: PartialEq>(items: &[T], like: Option<T>) -> usize {
    match like {
        Some(like) => items.iter().filter(|item| **item == like).count(),
        None => items.len(),
    }
}

pub fn widened(number: impl Into<u64>) -> u64 {
    number.into() + 1
}

pub fn digits(text: &str) -> impl Iterator<Item = u32> + '_ {
    text.chars().filter_map(|letter| letter.to_digit(10))
}

pub fn described<T: std::error::Error>(error: T) -> String {
    error.to_string()
}

pub fn root(x: f64) -> f64 {
    x.sqrt() * std::f64::consts::PI
}

pub fn half(span: Duration) -> Duration {
    span / 2
}

pub fn initial(word: &str) -> char {
    word.chars().next().unwrap()
}

pub fn share(total: i32, people: i32) -> i32 {
    if people < 0 {
        panic!("people cannot be negative");
    }
    total / people
}

pub fn shout(word: &str) -> String {
    marked(word.to_uppercase())
}

fn marked(word: String) -> String {
    if word.is_empty() {
        return String::from("?");
    }
    word + "!"
}

pub fn steps(mut n: i64) -> u64 {
    let mut steps = 0;
    while n != 0 {
        n -= 2;
        steps += 1;
    }
    steps
}

pub fn colours() -> Vec<&'static str> {
    HashSet::from(["red", "green"]).into_iter().collect()
}

pub fn ticket() -> u32 {
    static TICKETS: AtomicU32 = AtomicU32::new(0);
    TICKETS.fetch_add(1, Ordering::Relaxed)
}

pub fn archive(text: &str) -> bool {
    disk::save(text)
}
