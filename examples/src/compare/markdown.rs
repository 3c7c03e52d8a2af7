//! Markdown that reads well in a terminal too.

use std::fmt::Write;

/// A file's name, such that it cannot break a table.
pub fn text(name: &str) -> String {
    name.replace(char::is_control, " ").replace('|', "\\|")
}

/// The first column is set to the left, and the others to the right.
pub fn table(
    header: impl IntoIterator<Item: ToString>,
    rows: impl Iterator<Item = Vec<String>>,
) -> String {
    let header = header.into_iter().map(|title| title.to_string()).collect();
    let mut rows: Vec<_> = std::iter::once(header).chain(rows).collect();
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..rows[0].len()).filter_map(widest).collect();
    let mut rule: Vec<_> = widths.iter().map(|w| "-".repeat(w - 1) + ":").collect();
    rule[0] = "-".repeat(widths[0]);
    rows.insert(1, rule);

    let mut text = String::new();
    for row in rows {
        let _ = write!(text, "| {:<1$} |", row[0], widths[0]);
        for (cell, width) in row.iter().zip(&widths).skip(1) {
            let _ = write!(text, " {cell:>width$} |");
        }
        text.push('\n');
    }
    text
}
