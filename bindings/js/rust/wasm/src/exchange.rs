//! A row of numbers that both languages read and write in order. `src/exchange.ts` is the other side.

use std::cell::Cell;

use avoidance_parry::glam::{Quat, Vec3};
use wasm_bindgen::prelude::*;

/// A list is cut to this many entries. Only those of sensors can be so long.
const MAX_LIST: usize = 1000;
/// The longest message is a step's report: two such lists, with three numbers in all, and under 400 more.
const LENGTH: usize = 3 * MAX_LIST + 400;

thread_local! {
    static NUMBERS: [Cell<f64>; LENGTH] = const { [const { Cell::new(0.0) }; LENGTH] };
}

#[wasm_bindgen]
pub fn exchange_address() -> usize {
    NUMBERS.with(|numbers| numbers.as_ptr().expose_provenance())
}

#[wasm_bindgen]
pub fn exchange_length() -> usize {
    LENGTH
}

/// Reads what JavaScript wrote before the call.
#[derive(Default)]
pub struct Reader(usize);

impl Reader {
    fn next(&mut self) -> f64 {
        self.0 += 1;
        NUMBERS.with(|numbers| numbers[self.0 - 1].get())
    }

    pub fn number(&mut self) -> f32 {
        self.next() as f32
    }

    pub fn integer(&mut self) -> u32 {
        self.next() as u32
    }

    pub fn flag(&mut self) -> bool {
        self.next() != 0.0
    }

    pub fn vector(&mut self) -> Vec3 {
        Vec3::new(self.number(), self.number(), self.number())
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::from_xyzw(self.number(), self.number(), self.number(), self.number())
    }

    /// A flag, and the value if that is set.
    pub fn optional<T>(&mut self, read: fn(&mut Self) -> T) -> Option<T> {
        self.flag().then(|| read(self))
    }
}

/// Writes what JavaScript reads after the call.
#[derive(Default)]
pub struct Writer(usize);

impl Writer {
    pub fn number(&mut self, value: impl Into<f64>) {
        NUMBERS.with(|numbers| numbers[self.0].set(value.into()));
        self.0 += 1;
    }

    pub fn numbers(&mut self, values: &[f32]) {
        NUMBERS.with(|numbers| {
            let cells = numbers[self.0..].iter().zip(values);
            cells.for_each(|(cell, &value)| cell.set(value.into()));
        });
        self.0 += values.len();
    }

    pub fn vector(&mut self, value: Vec3) {
        self.numbers(&value.to_array());
    }

    /// A flag, and the value if there is one.
    pub fn optional<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.number(value.is_some());
        if let Some(value) = value {
            write(self, value);
        }
    }

    /// A count, and that many values.
    pub fn list<T>(&mut self, values: &[T], write: impl Fn(&mut Self, &T)) {
        let values = &values[..values.len().min(MAX_LIST)];
        self.number(values.len() as u32);
        values.iter().for_each(|value| write(self, value));
    }
}
