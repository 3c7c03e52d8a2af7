//! Numbered places on a picture.

use avoidance_core::glam::{Vec2, Vec3};

use super::markup::{lines, path, path_data, text};
use super::view::View;

/// From a place to the middle of its number's disc, in pixels.
const TO_DISC: Vec2 = Vec2::new(16.0, -16.0);
const DISC_RADIUS: f32 = 10.0;

/// A place that a picture points at, in the scene's coordinates.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    /// Where it is.
    pub position: Vec3,
    /// Its line in the key under the picture.
    pub words: String,
    /// For a pit, the positions that are shaded as its floor. Empty for a fault.
    pub floor: Vec<Vec3>,
}

impl Mark {
    /// A mark from its fields.
    pub fn new(position: Vec3, words: String, floor: Vec<Vec3>) -> Self {
        Self {
            position,
            words,
            floor,
        }
    }

    pub(super) fn class(&self) -> &'static str {
        if self.floor.is_empty() { "spot" } else { "pit" }
    }
}

/// Every mark with its number, from 1. `radius` is the capsule's.
pub(super) fn draw(marks: &[Mark], view: &View, radius: f32) -> String {
    let floors = marks.iter().flat_map(|mark| &mark.floor);
    let dots = lines("shade", floors.map(|&it| [view.project(it); 2]));
    let width = (2.0 * radius * view.scale).max(4.0);
    let mut markup = format!("<g stroke-width=\"{width:.1}\">{dots}</g>\n");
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
