//! What a game has stored must open in every later release.
//!
//! `forms.txt` has a line for each value: its name, its postcard bytes in hex, and its JSON. A later
//! form of a value has a line of its own, whose name ends in its version. Add lines; never change one.

mod action;
#[cfg(feature = "avian")]
mod avian;
mod controller;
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

fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_slice(value, &mut [0; 1024]).unwrap().to_vec()
}

/// The value that both forms hold.
///
/// postcard goes by position and JSON by name, so together they also catch two fields swapped.
#[track_caller]
fn read<T: Stored>(name: &str, bytes: &[u8], json: &str) -> T {
    let (value, unread) = postcard::take_from_bytes::<T>(bytes).expect(name);
    assert!(unread.is_empty(), "{name} leaves {unread:?} unread");
    assert_eq!(serde_json::from_str::<T>(json).expect(name), value);
    value
}

/// The value called `name`, which must also survive being stored again, in the latest form.
#[track_caller]
fn open<T: Stored>(name: &str) -> T {
    let (bytes, json) = forms(name);
    let value: T = read(name, &bytes, json);
    let json = serde_json::to_string(&value).unwrap();
    assert_eq!(read::<T>(name, &to_bytes(&value), &json), value, "{name}");
    value
}

#[track_caller]
fn assert_stored<T: Stored>(name: &str, value: T) {
    assert_eq!(open::<T>(name), value, "{name}");
}

/// `value` is written as the line `name`, which holds the latest form.
#[track_caller]
fn assert_written<T: Stored>(name: &str, value: T) {
    let hex: String = to_bytes(&value)
        .iter()
        .map(|it| format!("{it:02x}"))
        .collect();
    let line = format!("{name} {hex} {}", serde_json::to_string(&value).unwrap());
    let is_known = include_str!("forms.txt").lines().any(|it| it == line);
    assert!(is_known, "forms.txt lacks this line:\n{line}");
    assert_stored(name, value);
}
