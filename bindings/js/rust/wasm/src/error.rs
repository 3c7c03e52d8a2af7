//! Why the last call failed.

use std::cell::Cell;

use wasm_bindgen::prelude::*;

pub type Failure = Box<dyn std::error::Error>;

thread_local! {
    static MESSAGE: Cell<String> = const { Cell::new(String::new()) };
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
    MESSAGE.set(failure.to_string());
}

#[wasm_bindgen]
pub fn take_error() -> String {
    MESSAGE.take()
}
