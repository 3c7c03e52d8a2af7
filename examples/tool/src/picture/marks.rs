//! Numbered places on a picture.

use avoidance_core::glam::{Vec2, Vec3};

use super::markup::{lines, path, path_data, text};
use super::view::View;

/// From a place to the middle of its number's disc, in pixels.
const TO_DISC: Vec2 = Vec2::new(16.0, -16.0);
const DISC_RADIUS: f32 = 10.0;
const MIN_DOT: f32 = 4.0;

/// A place that a picture points at, in the scene's coordinates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    /// Where it is.
    pub position: Vec3,
    /// Its line in the key under the picture.
    pub words: String,
    /// The positions that are shaded: a pit's floor, or a fall's edge. Empty for a fault.
    pub floor: Vec<Vec3>,
    /// It is where a player falls out of the level.
    pub is_fall: bool,
}

impl Mark {
    /// The mark of a pit or, with no `floor`, of a fault.
    pub fn new(position: Vec3, words: String, floor: Vec<Vec3>) -> Self {
        Self {
            position,
            words,
            floor,
            is_fall: false,
        }
    }

    /// The mark of a place where a player falls out of the level.
    pub fn fall(position: Vec3, words: String, edge: Vec<Vec3>) -> Self {
        Self {
            is_fall: true,
            ..Self::new(position, words, edge)
        }
    }

    pub(super) fn class(&self) -> &'static str {
        match (self.is_fall, self.floor.is_empty()) {
            (true, _) => "fall",
            (false, true) => "spot",
            (false, false) => "pit",
        }
    }
}

/// Every mark with its number, from 1. `radius` is the capsule's.
pub(super) fn draw(marks: &[Mark], view: &View, radius: f32) -> String {
    let dots = |class: &str, is_fall: bool, radii: f32| {
        let alike = marks.iter().filter(|mark| mark.is_fall == is_fall);
        let points = alike.flat_map(|mark| &mark.floor);
        let dots = lines(class, points.map(|&it| [view.project(it); 2]));
        let width = (radii * radius * view.scale).max(MIN_DOT);
        format!("<g stroke-width=\"{width:.1}\">{dots}</g>\n")
    };
    let mut markup = dots("shade", false, 2.0) + &dots("brink", true, 0.5);
    for (index, mark) in marks.iter().enumerate().rev() {
        let place = view.project(mark.position);
        let at = (place + TO_DISC).clamp(Vec2::splat(DISC_RADIUS), view.size - DISC_RADIUS);
        markup += &path("pin", &path_data([place, at]));
        markup += &circle(mark.class(), place, 3.0);
        markup += &disc(mark.class(), at, index + 1);
    }
    markup
}

pub(super) fn disc(class: &str, at: Vec2, number: usize) -> String {
    circle(class, at, DISC_RADIUS) + &text("number", at + Vec2::Y * 4.0, &number.to_string())
}

fn circle(class: &str, Vec2 { x, y }: Vec2, radius: f32) -> String {
    format!("<circle class=\"{class}\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\"/>\n")
}
