//! The few SVG elements that a picture is made of.

use std::collections::HashSet;

use avoidance_core::glam::Vec2;

/// Path data through `points`, without those too near the last to be seen.
pub(super) fn path_data(points: impl IntoIterator<Item = Vec2>) -> String {
    const MIN_PIXELS: f32 = 0.4;
    let mut points = points.into_iter().peekable();
    let (mut data, mut last) = (String::new(), None::<Vec2>);
    while let Some(point) = points.next() {
        let is_seen = last.is_none_or(|last| last.distance(point) >= MIN_PIXELS);
        if is_seen || points.peek().is_none() {
            let command = if last.is_none() { 'M' } else { 'L' };
            data += &format!("{command}{:.1} {:.1}", point.x, point.y);
            last = Some(point);
        }
    }
    data
}

pub(super) fn path(class: &str, data: &str) -> String {
    match data.is_empty() {
        true => String::new(),
        false => format!("<path class=\"{class}\" d=\"{data}\"/>\n"),
    }
}

/// Separate lines, with only one of those that join the same two pixels.
pub(super) fn lines(class: &str, lines: impl Iterator<Item = [Vec2; 2]>) -> String {
    /// XML readers limit the length of an attribute.
    const LINES_A_PATH: usize = 10_000;
    let mut seen = HashSet::new();
    let distinct = lines.filter(|ends| seen.insert(ends.map(|end| end.as_ivec2())));
    let data: Vec<_> = distinct.map(path_data).collect();
    let paths = data.chunks(LINES_A_PATH);
    paths.map(|data| path(class, &data.concat())).collect()
}

pub(super) fn text(class: &str, at: Vec2, text: &str) -> String {
    let (x, y, text) = (at.x, at.y, escaped(text));
    format!("<text class=\"{class}\" x=\"{x:.1}\" y=\"{y:.1}\">{text}</text>\n")
}

/// `text` as XML character data, cut to fit a line.
fn escaped(text: &str) -> String {
    const MAX_CHARACTERS: usize = 140;
    let escape = |(index, character): (usize, char)| match character {
        _ if index == MAX_CHARACTERS => "…".into(),
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        // XML has no way to write these.
        '\0'..' ' | '\u{fffe}' | '\u{ffff}' => " ".into(),
        plain => plain.to_string(),
    };
    let shown = text.chars().take(MAX_CHARACTERS + 1);
    shown.enumerate().map(escape).collect()
}
