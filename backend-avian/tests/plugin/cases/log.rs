//! Catches the plugin's log lines, apart for each test's thread.

use std::cell::RefCell;
use std::io;

use super::prelude::bevy::log::{Level, tracing_subscriber};

thread_local! {
    static WRITTEN: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

struct ThreadWriter;

impl io::Write for ThreadWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        WRITTEN.with_borrow_mut(|written| written.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn capture() {
    // Only the first test to get here installs it.
    let _ = tracing_subscriber::fmt()
        .with_max_level(Level::WARN)
        .with_ansi(false)
        .with_writer(|| ThreadWriter)
        .try_init();
    WRITTEN.take();
}

/// The plugin's warnings and errors since the last call.
pub fn lines() -> Vec<String> {
    let written = String::from_utf8(WRITTEN.take()).unwrap();
    let ours = written.lines().filter(|l| l.contains("avoidance_avian"));
    ours.map(str::to_owned).collect()
}

#[track_caller]
pub fn assert_one_line(parts: &[&str]) {
    let lines = lines();
    assert_eq!(lines.len(), 1, "{lines:#?}");
    for part in parts {
        assert!(lines[0].contains(part), "no {part:?} in {lines:?}");
    }
}
