//! Who of two members gives way, and to which side. By mass alone, a crowd would lock into an arch at
//! a door, and two streams into a plug in a corridor.
//!
//! In each function, `normal` is the horizontal direction from `other` to `body`.

use glam::Vec3;

use super::body::Body;

/// Of two that walk the same way, the one ahead counts as this many times heavier. Pressure then
/// fades from row to row, and the first at a door wedges its way through. At 2 a door can lock.
const LEADER: f32 = 8.0;

/// One that is this many times heavier takes the right of way from behind.
const OVERTAKER: f32 = 4.0;

/// The sine of the angle from abreast at which one of two has the full right of way: 6°.
const AHEAD: f32 = 0.1;

/// A wall holds a member up when it takes this share of its wish: a slant of 12°.
const HELD_UP: f32 = 0.2;

/// The cosine of 120°. Two whose headings differ by more are oncoming.
const ONCOMING: f32 = -0.5;

/// Against an oncoming member, a wall on the right makes one count as this many times heavier, and a
/// wall on the left as much lighter. That opens a lane along each wall.
const LANE: f32 = 4.0;

/// The tangent by which a push is turned aside when one walks into another: 17°.
const SIDESTEP: f32 = 0.3;

/// The same between oncoming members: 31°.
const ONCOMING_SIDESTEP: f32 = 0.6;

/// Oncoming members keep right, unless they are already passing on the left by this tangent: 27°.
const KEEP_RIGHT: f32 = 0.5;

/// Of two that walk the same way by a wall, the follower is pushed aside and not back, by up to this
/// tangent: 22°. That speeds the flow through a door. In the open it would only pack a crowd tighter.
const MERGE: f32 = 0.4;

/// The turn is full where the follower is 15° or more from both abreast and straight behind.
const MERGE_GAIN: f32 = 4.0;

/// The tangent by which every other choice is turned, so that no exact symmetry can lock: 1°.
pub(super) const TIE_BREAK: f32 = 0.02;

/// The share of a push between the two that moves `body`.
pub(super) fn share(body: &Body, other: &Body, normal: Vec3) -> f32 {
    if body.teams.is_immovable || other.teams.is_immovable {
        return f32::from(other.teams.is_immovable);
    }
    let mut ratio = body.mass / other.mass;
    if body.is_walking() && other.is_walking() {
        let way = (body.heading + other.heading) / 2.0;
        // Of two that steer at one point the nearer leads, so no ring waits for itself.
        let lead = way.dot(normal) / AHEAD;
        // In a file that slides along one wall, the leader is the slowest and needs the push.
        let lead = lead * (1.0 - body.blocked.dot(other.blocked).clamp(0.0, 1.0));
        // At a door, an order by mass and one by place would each hold up the other's leader.
        if body
            .blocked
            .length_squared()
            .max(other.blocked.length_squared())
            > HELD_UP * HELD_UP
        {
            ratio = 1.0;
        }
        ratio = match lead > 0.0 {
            true => leader_ratio(ratio, lead),
            false => leader_ratio(ratio.recip(), -lead).recip(),
        };
        if body.heading.dot(other.heading) < ONCOMING {
            ratio *= lane(body) / lane(other);
        }
    }
    1.0 / (1.0 + ratio)
}

/// How many times heavier a leader counts, that is `ratio` times heavier. Mass and right of way must
/// not cancel, since two that count as equal can lock a door.
fn leader_ratio(ratio: f32, lead: f32) -> f32 {
    if ratio * OVERTAKER <= 1.0 {
        return ratio;
    }
    ratio + (LEADER - ratio).max(0.0) * lead.min(1.0)
}

fn lane(body: &Body) -> f32 {
    let left = body.pose.up.cross(body.heading);
    let on_the_right: f32 = body.walls().iter().map(|wall| wall.normal.dot(left)).sum();
    let factor = 1.0 + (LANE - 1.0) * on_the_right.abs().min(1.0);
    if on_the_right > 0.0 {
        factor
    } else {
        factor.recip()
    }
}

/// The tangent by which a push between the two is turned about up, so that they slide off each other.
pub(super) fn sidestep(body: &Body, other: &Body, normal: Vec3) -> f32 {
    let (closing, alignment) = (body.wish - other.wish, body.heading.dot(other.heading));
    let head_on = -closing.dot(normal);
    let tangent = body.pose.up.cross(normal);
    if alignment > 0.0 && !(body.walls().is_empty() && other.walls().is_empty()) {
        let way = (body.heading + other.heading) / 2.0;
        let slant = way.dot(normal) * way.dot(tangent) * MERGE_GAIN;
        return TIE_BREAK - MERGE * slant.clamp(-1.0, 1.0);
    }
    if alignment > 0.0 || head_on <= 0.0 {
        return TIE_BREAK;
    }
    let (turn, bias) = match alignment < ONCOMING {
        true => (ONCOMING_SIDESTEP, KEEP_RIGHT),
        false => (SIDESTEP, TIE_BREAK),
    };
    turn.copysign(closing.dot(tangent) + head_on * bias)
}
