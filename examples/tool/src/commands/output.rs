//! Writes results, to the terminal and to files.

use std::fmt::Display;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use super::Error;

/// Prints a line. A reader that has left, such as `head`, does not change the exit status.
pub(super) fn say(line: impl Display) {
    _ = writeln!(io::stdout(), "{line}");
}

pub(super) fn warn(line: impl Display) {
    _ = writeln!(io::stderr(), "warning: {line}");
}

/// Finds out before a long run that `path` cannot be written, or is the file that is being read.
pub(super) fn check_writable(path: &Path, input: &Path) -> Result<(), Error> {
    let existing = path.canonicalize().ok();
    if existing.is_some() && existing == input.canonicalize().ok() {
        return Err(format!("{}: is the input, and would be overwritten", path.display()).into());
    }
    // Opening a named pipe would end its reader's wait.
    if path.exists() && !path.is_file() && !path.is_dir() {
        return Ok(());
    }
    let is_new = path.symlink_metadata().is_err();
    let opened = OpenOptions::new().append(true).create(true).open(path);
    drop(opened.map_err(|error| unwritable(path, error))?);
    if is_new {
        _ = fs::remove_file(path);
    }
    Ok(())
}

pub(super) fn write(path: &Path, text: &str) -> Result<(), Error> {
    fs::write(path, text).map_err(|error| unwritable(path, error))
}

pub(super) fn unwritable(path: &Path, error: io::Error) -> Error {
    format!("{}: cannot be written: {error}", path.display()).into()
}

/// An error that names `path`, the file that is at fault.
pub(super) fn in_file(path: &Path, error: impl Display) -> Error {
    format!("{}: {error}", path.display()).into()
}

/// A length of a world with `unit` to a metre.
pub(super) fn millimetres(length: f64, unit: f32) -> String {
    format!("{:.3} mm", 1000.0 * length / f64::from(unit))
}
