//! Where to put the stand-ins, and how the body must move among them, for Godot to report some touches.

use avoidance_parry::Capsule;
use avoidance_parry::glam::Vec3;

use super::stand_ins::RADIUS;
use super::touches::Touch;
use crate::convert::rounding;

/// Godot's default safe margin, in metres. A gap under it is a contact.
const MARGIN: f32 = 0.001;
/// A normal that rises by less than this meets the capsule's side, and not an end.
const LEVEL: f32 = 0.001;
/// A slide along a floor can meet a surface whose normal is at least this far from the floor's, as a sine.
const MIN_CROSSING: f32 = 0.3;

pub struct Staging {
    /// Their centres, and what they stand for.
    pub balls: Vec<(Vec3, Touch)>,
    /// From the body's true place.
    pub start: Vec3,
    pub travel: Vec3,
    pub margin: f32,
    pub slides: i32,
}

impl Staging {
    /// The ways to show a wall, a ceiling and a floor, best first. The first nearly always works, but of three
    /// contacts Godot Physics loses the shallowest unless it happens to find that last.
    pub fn all(
        capsule: &Capsule,
        up: Vec3,
        touches: [Option<Touch>; 3],
    ) -> impl Iterator<Item = Self> {
        let slide = match touches {
            [Some(other), None, Some(floor)] | [None, Some(other), Some(floor)]
                if other.object != floor.object =>
            {
                Self::sliding(capsule, up, floor, other)
            }
            _ => None,
        };
        slide
            .into_iter()
            .chain((0..touches.len()).map(move |turn| Self::at_rest(capsule, touches, turn)))
    }

    /// One slide collision that holds all `touches`. Godot lists the deepest first, which at `turn` 0 is the wall.
    fn at_rest(capsule: &Capsule, touches: [Option<Touch>; 3], turn: usize) -> Self {
        let step = MARGIN / 2.0 + rounding(capsule.center());
        let mut depths = [3.0 * step, 2.0 * step, step];
        depths.rotate_left(turn);
        let sunk = |(touch, depth): (Option<Touch>, f32)| {
            touch.map(|it| (ball_center(capsule, &it) + it.normal * depth, it))
        };
        Self {
            balls: touches.into_iter().zip(depths).filter_map(sunk).collect(),
            start: Vec3::ZERO,
            travel: Vec3::ZERO,
            margin: MARGIN,
            slides: 1,
        }
    }

    /// Two slide collisions, since most scripts read only the first collider of each. The body lands on `floor`
    /// a few centimetres early, and slides on into `other`.
    fn sliding(capsule: &Capsule, up: Vec3, floor: Touch, other: Touch) -> Option<Self> {
        let (heading, crossing) = (-other.normal)
            .reject_from_normalized(floor.normal)
            .normalize_and_length();
        let margin = MARGIN + rounding(capsule.center());
        // After this far, the round floor has fallen away by two margins.
        let way = (4.0 * margin * (capsule.radius() + RADIUS)).sqrt();
        let (landing, descent) = (-heading * way, heading - up / 2.0);
        (crossing >= MIN_CROSSING).then(|| Self {
            balls: vec![
                (ball_center(capsule, &floor) + landing, floor),
                (ball_center(capsule, &other), other),
            ],
            start: landing + descent * (margin / descent.dot(floor.normal)),
            travel: descent * (4.0 * way),
            margin,
            slides: 2,
        })
    }
}

/// Where a stand-in just touches `capsule`, with the normal of `touch`.
fn ball_center(capsule: &Capsule, touch: &Touch) -> Vec3 {
    let (axis, half) = capsule.half_axis().normalize_and_length();
    let along = match touch.normal.dot(axis) {
        rise if rise.abs() < LEVEL => (touch.point - capsule.center())
            .dot(axis)
            .clamp(-half, half),
        rise => -half.copysign(rise),
    };
    capsule.center() + axis * along - touch.normal * (capsule.radius() + RADIUS)
}
