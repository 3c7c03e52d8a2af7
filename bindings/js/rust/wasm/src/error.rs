//! Why the last call failed.

use std::cell::Cell;

use avoidance_parry::Error;
use wasm_bindgen::prelude::*;

use crate::exchange::Writer;

/// A message with a `#` for each number. JavaScript prints those, since Rust's code for it is 7 KB gzipped.
#[derive(Default)]
pub struct Failure(String, [f32; 2]);

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Self(message.into(), [0.0; 2])
    }
}

impl From<Error> for Failure {
    #[cold]
    fn from(error: Error) -> Self {
        let (words, numbers) = match error {
            Error::NotFinite { name, value, .. } => {
                ([name, " must be finite, but holds #", ""], [value; 2])
            }
            Error::OutOfRange {
                name,
                value,
                expected,
                ..
            } => ([name, " is #, but must be ", expected], [value; 2]),
            Error::RadiusNotAbovePadding {
                radius, padding, ..
            } => (
                ["radius", " is #, but must be ", "above #"],
                [radius, padding],
            ),
            Error::HeightUnderDiameter { height, radius, .. } => (
                [
                    "height",
                    " is #, but must be ",
                    "at least twice the radius, #",
                ],
                [height, radius],
            ),
            Error::TooFar {
                name, value, limit, ..
            } => (
                [
                    name,
                    " reaches #, but 32-bit floats are too coarse from ±# on",
                    "",
                ],
                [value, limit],
            ),
            Error::BadPackedState => return "the bytes are no packed state".into(),
            // The rest are of other hosts, or of calls that this one does not make.
            _ => return "the controller has refused a value".into(),
        };
        Self(words.into_iter().collect(), numbers)
    }
}

thread_local! {
    static LAST: Cell<Failure> = const { Cell::new(Failure(String::new(), [0.0; 2])) };
}

/// Runs `call`, and keeps its error for [`take_error`].
pub fn attempt<T>(call: impl FnOnce() -> Result<T, Failure>) -> Option<T> {
    call().map_err(keep).ok()
}

/// An [`attempt`] that has no result but whether it worked.
pub fn succeeds(call: impl FnOnce() -> Result<(), Failure>) -> bool {
    attempt(call).is_some()
}

#[cold]
fn keep(failure: Failure) {
    LAST.set(failure);
}

/// Writes its numbers.
#[wasm_bindgen]
pub fn take_error() -> String {
    let Failure(message, numbers) = LAST.take();
    Writer::default().numbers(&numbers);
    message
}
