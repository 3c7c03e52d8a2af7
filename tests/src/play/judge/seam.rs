//! Where a walk leaves a conveyor, by geometry alone, and so for how much of the tick that carries it.

use avoidance_core::glam::DVec3;

use super::ground::{Ground, MIN_UP_DOT};
use crate::oracle::{Pill, Strike};

/// A seam is found to within a 4,096th of the tick's way.
const HALVINGS: usize = 12;
/// The way follows this many walls, which is enough for a corner.
const MAX_WALLS: usize = 3;

/// A walk over ground whose surfaces carry it. Each *shift* is how far one does in a whole tick.
pub(super) struct Crossing<'a> {
    pub ground: Ground<'a>,
    pub start: Pill,
    /// The level way that it walks by itself.
    pub own: DVec3,
    /// The shift of the surface that it starts on.
    pub first: DVec3,
    /// That of each collider.
    pub shift_of: &'a dyn Fn(usize) -> DVec3,
}

impl Crossing<'_> {
    /// For each surface that may be under the end of the way, the least and the greatest change from
    /// the first shift, as two mean shifts. They differ by the doubt in where the seam is.
    pub fn carries(&self) -> Vec<[DVec3; 2]> {
        let ahead = self.under(self.first, 1.0);
        if ahead == [self.first] {
            return vec![[self.first; 2]];
        }
        let may_leave = least(|share| self.under(self.first, share) != [self.first]);
        let must_leave = least(|share| !self.under(self.first, share).contains(&self.first));
        let carries = |next: DVec3| {
            let blend = |share: f64| self.first.lerp(next, share);
            // Where the next surface would send it back, it stays on the seam.
            let may_be_back = least(|share| self.under(blend(share), 1.0).contains(&self.first));
            let is_back = least(|share| self.under(blend(share), 1.0) == [self.first]);
            [
                may_be_back.min(1.0 - must_leave),
                is_back.min(1.0 - may_leave),
            ]
            .map(blend)
        };
        ahead.into_iter().map(carries).collect()
    }

    /// The shifts of all that may hold the foot, once it has been carried at `shift` for a `share` of
    /// the tick. Each is listed once.
    fn under(&self, shift: DVec3, share: f64) -> Vec<DVec3> {
        let (ground, way) = (&self.ground, (self.own + shift) * share);
        let (raised, lift) = self.walked(way);
        let slope = way.length() * ground.max_slope.tan().min(1.0) + ground.resting;
        let mut shifts = Vec::new();
        // It may step onto a one-way platform, or walk on through it.
        let stood = ground.feet(&self.start) + slope;
        let mut highest = f64::INFINITY;
        loop {
            let reach = lift + ground.snap.max(slope);
            let landing = self.lowered(&raised, reach, highest);
            let foot = landing.map(|it| raised.translated(-ground.up * it.distance));
            // Past a drop it may still be on its way down.
            let has_dropped = landing.is_none_or(|it| it.distance > lift + slope);
            if !foot.is_some_and(|foot| self.add_holders(&foot, &mut shifts)) || has_dropped {
                shifts.push(self.in_the_air());
            }
            let is_shelf =
                |it: &Strike| self.is_one_way(it.collider) && ground.height(it.point) > stood;
            match landing.filter(is_shelf) {
                Some(_) => highest = stood,
                None => break,
            }
        }
        shifts.sort_by_key(|it| it.to_array().map(f64::to_bits));
        shifts.dedup();
        shifts
    }

    /// Adds the shift of each thing that may hold `foot`, and tells whether one is a walkable face. On an
    /// edge the foot may already count as on the ground below its axis.
    fn add_holders(&self, foot: &Pill, shifts: &mut Vec<DVec3>) -> bool {
        let ground = &self.ground;
        // A flat foot is held by an edge that a round one has rolled down from.
        let held = if ground.scene.flat_foot {
            ground.radius / 2.0
        } else {
            0.0
        };
        let mut touches = ground.oracle.overlaps(foot, ground.error + held);
        touches.retain(|it| it.normal.dot(ground.up) > MIN_UP_DOT && !ground.is_inside(it));
        shifts.extend(touches.iter().map(|it| (self.shift_of)(it.collider)));
        let is_on_a_face =
            (touches.iter()).any(|it| ground.is_walkable(it.face()) && ground.is_face(&it.into()));
        if !is_on_a_face {
            let below = ground.ray(
                ground.foot_center(foot),
                -ground.up * (ground.radius + ground.snap),
            );
            shifts.extend(below.map(|it| (self.shift_of)(it.collider)));
        }
        is_on_a_face
    }

    fn in_the_air(&self) -> DVec3 {
        match self.ground.scene.inherit_platform_velocity {
            true => self.first,
            false => DVec3::ZERO,
        }
    }

    fn is_one_way(&self, collider: usize) -> bool {
        self.ground.scene.colliders[collider].one_way
    }

    /// A one-way platform counts only from above, and up to the `highest` point.
    fn lowered(&self, pill: &Pill, reach: f64, highest: f64) -> Option<Strike> {
        let ground = &self.ground;
        ground
            .oracle
            .advance_among(pill, -ground.up * reach, |strike, depth| {
                !self.is_one_way(strike.collider)
                    || depth < ground.resting && ground.height(strike.point) <= highest
            })
    }

    fn blocked(&self, pill: &Pill, travel: DVec3) -> Option<Strike> {
        (self.ground.oracle).advance_among(pill, travel, |it, _| !self.is_one_way(it.collider))
    }

    /// The capsule after a level `way` along the walls that it meets, lifted over all that it can walk
    /// onto, and that lift.
    fn walked(&self, mut way: DVec3) -> (Pill, f64) {
        let ground = &self.ground;
        let rise = way.length() * ground.max_slope.tan().min(1.0);
        let wanted = ground.max_step.max(rise) + ground.resting;
        let ceiling = self.blocked(&self.start, ground.up * wanted);
        let lift = ceiling.map_or(wanted, |it| it.distance);
        let mut pill = self.start.translated(ground.up * lift);
        for _ in 0..MAX_WALLS {
            let Some(wall) = self.blocked(&pill, way) else {
                pill = pill.translated(way);
                break;
            };
            let made = way.clamp_length_max(wall.distance);
            let normal = ground.horizontal(wall.normal).normalize_or_zero();
            (pill, way) = (
                pill.translated(made),
                (way - made).reject_from_normalized(normal),
            );
        }
        (pill, lift)
    }
}

/// The least share from 0 to 1 for which `holds` is true, or 1.
fn least(holds: impl Fn(f64) -> bool) -> f64 {
    if holds(0.0) {
        return 0.0;
    }
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..HALVINGS {
        let middle = f64::midpoint(low, high);
        *(if holds(middle) { &mut high } else { &mut low }) = middle;
    }
    high
}
