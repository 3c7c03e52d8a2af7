//! What a game has stored must open in every later release, and be written the same way again.
//!
//! `forms.txt` has a line for each value: its name, its postcard bytes in hex, and its JSON, as
//! the first release that has the type writes them. Add lines; never change one.

mod action;
#[cfg(feature = "avian")]
mod avian;
mod in_toml;
mod settings;
mod states;

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

trait Stored: Serialize + DeserializeOwned + PartialEq + Debug {}

impl<T: Serialize + DeserializeOwned + PartialEq + Debug> Stored for T {}

/// The postcard bytes and the JSON of the value called `name`.
fn forms(name: &str) -> (Vec<u8>, &'static str) {
    let mut lines = include_str!("forms.txt").lines();
    let line = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    let (hex, json) = line.expect(name).split_once(' ').unwrap();
    let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
    ((0..hex.len()).step_by(2).map(byte).collect(), json)
}

/// Reads both forms, which must give the same value, and writes that back to the same forms.
///
/// postcard goes by position and JSON by name, so together they also catch two fields swapped.
#[track_caller]
fn open<T: Stored>(name: &str) -> T {
    let (bytes, json) = forms(name);
    let (value, unread) = postcard::take_from_bytes::<T>(&bytes).expect(name);
    assert!(unread.is_empty(), "{name} leaves {unread:?} unread");
    assert_eq!(serde_json::from_str::<T>(json).expect(name), value);
    let mut buffer = [0; 512];
    let written = postcard::to_slice(&value, &mut buffer).unwrap();
    assert_eq!(written, bytes, "{name}");
    assert_eq!(serde_json::to_string(&value).unwrap(), json, "{name}");
    value
}

#[track_caller]
fn assert_stored<T: Stored>(name: &str, value: T) {
    assert_eq!(open::<T>(name), value, "{name}");
}
