//! One stride: across, then down onto the ground if it is not there yet, and then whether that ground holds.

use core::fmt::Debug;

use glam::DVec3;

use super::across::{Across, Way};
use super::planes::{Plane, Source};
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::{Footing, Support, Touch};
use crate::stages::{Contact, ContactSet, NearContact, PathSegment, block};
use crate::support::List;
use crate::tolerances::{NO_WALL, SAME_FACE, SAME_PLANE, SUPPORT_GAP, same_normal};

/// Two walls make a corner. More are rare, and take nothing more from a velocity.
const MAX_WALLS: usize = 4;

/// A foot rolls off an edge once it sinks by this share of its stride. Else it walks along that edge.
const MIN_SINK: f64 = 0.01;

/// The sine of 9°. Along a ledge or a wall that curves, a stride that leads less far ahead than this is no move.
/// It could swing to and fro.
const MIN_AHEAD: f64 = 0.15;

/// The ball that looks for a floor under a leaning foot has this share of the radius, so it misses no floor by a crack.
const AXIS_BALL: f64 = 0.15;

/// A horizontal move that was made.
pub(crate) struct Stride<Id> {
    pub end: ContactSet<Id>,
    pub support: Support<Id>,
    /// What held it back, and the normal of the vertical wall that this amounts to. A ledge has no contact.
    pub walls: List<(Option<Contact<Id>>, DVec3), MAX_WALLS>,
    /// Where it first met those, from its start.
    pub stop: DVec3,
    /// Whether it was lifted onto a step.
    pub has_stepped: bool,
}

impl<Id: Copy + Eq + Debug> Stride<Id> {
    /// A stride that ends at `end` on `support`, and has met nothing.
    #[inline]
    pub fn to(end: ContactSet<Id>, support: Support<Id>) -> Self {
        Self {
            end,
            support,
            walls: List::new(),
            stop: DVec3::ZERO,
            has_stepped: false,
        }
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// A stride by `target` at the height of `from`. It has a support only if something has lifted it.
    pub fn stride_in_air(&self, from: &ContactSet<Id>, target: DVec3) -> Stride<Id> {
        let footing = Footing {
            feet: from.at,
            ground: None,
        };
        let way = Way {
            footing,
            target,
            slope: self.up,
            max_drop: 0.0,
            ledges: &[],
        };
        let mut stride = self.stride_across(from, &way);
        let lift = self.height(stride.end.at - from.at);
        if lift <= self.mover.noise() {
            stride.support = Support::Nothing;
        } else if let Support::Nothing = stride.support {
            let down = self.fall_straight(&stride.end, lift, None);
            (stride.end, stride.support) = (down.end, down.support);
        }
        stride
    }

    /// A stride by `target` from `ground`, which follows the ground down to `snap` below `from`. Where nothing
    /// holds it, it goes on at its height, with no support.
    #[inline]
    pub(super) fn stride_on(
        &self,
        from: &ContactSet<Id>,
        ground: &Surface,
        target: DVec3,
        snap: f64,
        ledges: &[Plane<Id>],
    ) -> Stride<Id> {
        let slope = self.expected_slope(ground);
        let by_slope = if ground.feature == GroundFeature::Edge {
            0.0
        } else {
            (slope.dot(target) / self.height(slope)).max(0.0)
        };
        let max_drop = snap + by_slope + self.slack();
        let footing = Footing {
            feet: from.at,
            ground: Some(ground),
        };
        let way = Way {
            footing,
            target,
            slope,
            max_drop,
            ledges,
        };
        let mut stride = self.stride_across(from, &way);
        let is_sunk = |it: &Surface| self.config.flat_foot && it.feature == GroundFeature::Edge;
        let is_settled = (stride.support.surface())
            .is_some_and(|it| self.rests_at_walkable_angle(it) && !is_sunk(it));
        if !is_settled && !self.settle(&mut stride, from, &way, ground) {
            stride = self.stride_across(
                from,
                &Way {
                    footing: Footing {
                        ground: None,
                        ..footing
                    },
                    slope: self.up,
                    ..way
                },
            );
        }
        stride
    }

    /// The normal of the plane in which `ground` is likely to go on.
    #[inline]
    fn expected_slope(&self, ground: &Surface) -> DVec3 {
        match ground.feature {
            GroundFeature::Face
                if same_normal(
                    ground.contact_normal,
                    self.up,
                    if self.config.flat_foot {
                        SAME_FACE
                    } else {
                        SAME_PLANE
                    },
                ) =>
            {
                self.up
            }
            GroundFeature::Face => ground.contact_normal.as_dvec3(),
            GroundFeature::Crease => ground.normal.as_dvec3(),
            GroundFeature::Edge => self.up,
        }
    }

    #[inline]
    fn stride_across(&self, from: &ContactSet<Id>, way: &Way<Id>) -> Stride<Id> {
        let across = self.across(from, way);
        let mut stride = Stride::to(across.end, Support::Nothing);
        if self.rises_through_something(from, across.end.at) {
            self.stay(&mut stride, from, way);
            return stride;
        }
        (stride.support, stride.has_stepped) = self.support_after(&across, way);
        if across.place.is_none_or(|it| it.is_blocked) {
            self.find_walls(&mut stride, &across, way);
            let moved = self.horizontal(across.end.at - from.at);
            let is_unsure = !across.is_exact || !way.ledges.is_empty();
            if is_unsure && moved.dot(way.target) < MIN_AHEAD * moved.length() * way.target.length()
            {
                self.stay(&mut stride, from, way);
            }
        }
        stride
    }

    /// Takes `stride` back to its start, where all of its way is blocked.
    fn stay(&self, stride: &mut Stride<Id>, from: &ContactSet<Id>, way: &Way<Id>) {
        let support = way
            .footing
            .ground
            .map(|it| self.support_as_before(from, it));
        (stride.end, stride.support) = (*from, support.unwrap_or(Support::Nothing));
        (stride.stop, stride.has_stepped) = (DVec3::ZERO, false);
        stride.walls.push((None, -way.target));
    }

    /// A step that is higher than the radius could lift the head through a thin ceiling, unseen by any look.
    #[inline]
    fn rises_through_something(&self, from: &ContactSet<Id>, end: DVec3) -> bool {
        let rise = self.height(end - from.at);
        rise > self.mover.radius && {
            let way_up =
                PathSegment::between(from.at, from.at + self.up * (rise - self.mover.radius));
            block(&self.mover, from, &way_up).is_some()
        }
    }

    /// What `across` has come to rest on, and whether that is a step.
    #[inline]
    fn support_after(&self, across: &Across<Id>, way: &Way<Id>) -> (Support<Id>, bool) {
        let rested = across
            .place
            .and_then(|it| Some((it, across.planes.get(it.on)?)));
        let Some((
            place,
            &Plane {
                source: Source::Seen(near, touch),
                is_floor,
                ..
            },
        )) = rested
        else {
            return (Support::Nothing, false);
        };
        if self.is_forbidden_floor(&near.contact()) {
            return (Support::Steep(near.contact()), false);
        }
        let (feet, last) = (across.end.at, way.footing.ground);
        let mut surface = match is_floor {
            true => self.surface_at(&near, feet, last),
            false => Surface::new(
                GroundFeature::Crease,
                &near.contact(),
                place.normal.as_vec3(),
            ),
        };
        if let Some(Touch::Riser(_)) = touch {
            surface = self.on_steep_face(surface, feet, last);
        }
        if across.end.contacts.len() > 1 {
            let lowest = self
                .underfoot(&across.end)
                .map(|it| self.height(it.point.as_dvec3()))
                .fold(f64::MAX, f64::min);
            surface = surface.with_footing_under(lowest, self.up);
        }
        (
            Support::Firm(near.collider, surface),
            matches!(touch, Some(Touch::Rim | Touch::Riser(_))),
        )
    }

    /// `surface` where the touch is no footing. Steps count from the `last` one, or from `feet` once they are higher.
    fn on_steep_face(&self, surface: Surface, feet: DVec3, last: Option<&Surface>) -> Surface {
        let footing = last.map_or(f64::MIN, |it| it.footing(self.up));
        surface.with_footing_under(footing.max(self.height(feet)), self.up)
    }

    /// Lists the walls that hold `across` back, each cut by the plane that it moves in.
    #[inline(never)]
    fn find_walls(&self, stride: &mut Stride<Id>, across: &Across<Id>, way: &Way<Id>) {
        let (at, floor) = (across.place)
            .map_or((across.end.at - way.footing.feet, way.slope), |it| {
                (it.at, it.normal)
            });
        let (lost, mut share) = (self.horizontal(at) - way.target, 1.0_f64);
        for plane in across.planes.iter().filter(|it| !it.is_floor) {
            let wall = plane.normal - floor * (self.height(plane.normal) / self.height(floor));
            let is_reached = plane.gap(at) <= SUPPORT_GAP * self.mover.tolerance;
            let is_crease_side = stride
                .support
                .surface()
                .is_some_and(|it| it.feature == GroundFeature::Crease)
                && wall.dot(lost) <= 0.0;
            if is_reached && wall.length_squared() > NO_WALL * NO_WALL && !is_crease_side {
                stride
                    .walls
                    .push((plane.source.near().map(NearContact::contact), wall));
                let closing = -wall.dot(way.target);
                if closing > 0.0 {
                    share = share.min((-plane.offset / closing).max(0.0));
                }
            }
        }
        stride.stop = way.target * share;
    }

    /// Finds the ground of a `stride` that has ended in the air or on something steep. False if there is none.
    #[inline(never)]
    fn settle(
        &self,
        stride: &mut Stride<Id>,
        from: &ContactSet<Id>,
        way: &Way<Id>,
        ground: &Surface,
    ) -> bool {
        let (start, top) = (way.footing.feet, stride.end.at);
        let sinks = self.height(top - start) < -MIN_SINK * way.target.length();
        match stride.support {
            Support::Firm(_, it) if !sinks || it.feature == GroundFeature::Crease => return true,
            Support::Steep(_) => return true,
            Support::Firm(..) => {}
            Support::Nothing => {
                if let Some((collider, edge)) = self.edge_under_flat_foot(top, ground) {
                    stride.support = Support::Firm(collider, edge);
                    return true;
                }
                let sink = if self.config.flat_foot {
                    self.mover.radius
                } else {
                    0.0
                };
                let Some(hit) = self.drop_onto(
                    &mut stride.end,
                    self.height(top - start) + way.max_drop + sink,
                ) else {
                    return false;
                };
                stride.support = Support::Steep(hit.contact());
            }
        }
        let holds = self.hold_after_drop(stride, way, ground);
        // A wall must not lift it off its floor, to lean there.
        let is_leaning = stride
            .support
            .surface()
            .is_some_and(|it| it.above_footing > 0.0 && !self.rests_at_walkable_angle(it));
        let progress = (stride.end.at - start).dot(way.target);
        if holds
            && is_leaning
            && !stride.walls.is_empty()
            && progress < way.target.length_squared() / 2.0
        {
            self.stay(stride, from, way);
        }
        holds
    }

    /// Whether a `stride` that has come down stands. Something steep holds it if a fall from there would
    /// land within a step or the snap. To slide there at once would bend the stride, and to fall would make the
    /// ground flicker.
    fn hold_after_drop(&self, stride: &mut Stride<Id>, way: &Way<Id>, ground: &Surface) -> bool {
        let Some(lean) = stride.support.ground().contact() else {
            return false;
        };
        let (start, feet) = (way.footing.feet, stride.end.at);
        if self.config.flat_foot && self.stand_level(stride, ground, start) {
            return self.height(stride.end.at - start) >= -way.max_drop;
        }
        let is_in_snap = |at: DVec3| self.height(at - start) >= -way.max_drop;
        let reach = self.step_limit().max(way.max_drop);
        let lowest =
            (self.height(start) - way.max_drop).min(self.height(lean.point.as_dvec3()) - reach);
        let fall = self.descend(
            &stride.end,
            2.0 * (self.height(feet) - lowest).max(0.0),
            Some(ground),
        );
        let slid = self.horizontal(fall.end.at - start);
        let keeps_pace = slid.distance(way.target).max(slid.length()) <= way.target.length();
        let landing = fall
            .support
            .surface()
            .filter(|it| self.height(it.point.as_dvec3()) >= lowest);
        if landing.is_some()
            && is_in_snap(fall.end.at)
            && (fall.end.at == feet || !stride.walls.is_empty() && keeps_pace)
        {
            (stride.end, stride.support) = (fall.end, fall.support);
            return true;
        }
        let below = || {
            self.floor_within(self.foot(feet), AXIS_BALL * self.mover.radius, lowest)
                .map(|_| ground.normal)
        };
        let Some(normal) = landing.map(|it| it.normal).or_else(below) else {
            return false;
        };
        if let Support::Steep(contact) = stride.support {
            let surface = Surface::new(GroundFeature::Edge, &contact, normal);
            stride.support = Support::Firm(
                contact.collider,
                self.on_steep_face(surface, feet, Some(ground)),
            );
        }
        is_in_snap(feet) && !self.is_character(&lean)
    }

    /// Lifts a flat foot that has come down from `top` onto an edge, until it is level with that.
    fn stand_level(&self, stride: &mut Stride<Id>, ground: &Surface, top: DVec3) -> bool {
        let feet = stride.end.at;
        let highest =
            self.height(ground.point.as_dvec3()).max(self.height(top)) + self.mover.padding;
        let is_edge = |near: &&NearContact<Id>| {
            let point = self.exact_point(feet, near);
            !near.is_face
                && (self.height(point) <= highest || self.is_walkable(&near.contact()))
                && self.has_tread(&near.contact(), point)
        };
        let Some(near) = self.underfoot(&stride.end).find(is_edge).copied() else {
            return false;
        };
        let mut edge = self.surface_at(&near, feet, Some(ground));
        if edge.feature != GroundFeature::Edge {
            return false;
        }
        let level = feet
            + self.up
                * self
                    .height(self.exact_point(feet, &near) - feet)
                    .min(self.height(top - feet))
                    .max(0.0);
        let end = self.mover.contacts_at(level);
        if end.depth() <= self.mover.allowed_depth(stride.end.depth()) {
            edge.contact_normal = (self.foot(level) - edge.point.as_dvec3())
                .normalize_or(self.up)
                .as_vec3();
            stride.end = end;
        }
        stride.support = Support::Firm(near.collider, edge);
        true
    }
}
