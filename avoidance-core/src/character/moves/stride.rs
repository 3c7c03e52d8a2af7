//! The part of a stride that goes across: what it ends on, and what holds it back. In the air that is all of it.

use core::fmt::Debug;

use glam::DVec3;

use super::across::{Across, EXACT_LOOKS, STRIDE, Way};
use super::planes::{Plane, Source};
use crate::character::context::CharacterContext;
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::{Footing, Support, Touch};
use crate::stages::{Contact, ContactSet, NearContact, PathSegment, block};
use crate::support::List;
use crate::tolerances::{MIN_SUPPORT_UP_DOT, NO_WALL, SUPPORT_GAP};

/// Two walls make a corner. More are rare, and take nothing more from a velocity.
const MAX_WALLS: usize = 4;

/// The sine of 9°. Along a ledge or a wall that curves, a stride that leads less far ahead than this is no move.
/// It could swing to and fro.
const MIN_AHEAD: f64 = 0.15;

/// A slide of under this share of the stride is within the error of a wall that curves.
const MIN_SLIDE: f64 = 0.03;

/// Where a stride starts.
#[derive(Clone, Copy)]
pub(crate) struct Stance<'a, Id> {
    pub here: &'a ContactSet<Id>,
    pub support: &'a Support<Id>,
}

/// A horizontal move that was made.
pub(crate) struct Stride<Id> {
    pub end: ContactSet<Id>,
    pub support: Support<Id>,
    /// What held it back, and the normal of the vertical wall that this amounts to. A ledge has no contact.
    pub walls: List<(Option<Contact<Id>>, DVec3), MAX_WALLS>,
    /// Where it first met those, from its start.
    pub stop: DVec3,
    /// Where its path bends, if it does.
    pub corner: Option<DVec3>,
    /// Whether it was lifted onto a step.
    pub has_stepped: bool,
    /// Whether it has met no wall but those that it started along. A long stride is of no use otherwise.
    pub is_plain: bool,
}

impl<Id: Copy + Eq + Debug> Stride<Id> {
    /// Room for a stride.
    #[inline(always)]
    pub fn new() -> Self {
        let (end, walls) = (ContactSet::unmeasured(DVec3::ZERO), List::new());
        Self {
            end,
            support: Support::Nothing,
            walls,
            stop: DVec3::ZERO,
            corner: None,
            has_stepped: false,
            is_plain: false,
        }
    }

    /// Takes it back to `stance`, from where all of its way to `target` is blocked.
    pub(super) fn stay(&mut self, stance: Stance<Id>, target: DVec3) {
        let has_moved = self.end.at != stance.here.at;
        self.end.copy_from(stance.here);
        self.support = *stance.support;
        (self.stop, self.has_stepped) = (DVec3::ZERO, false);
        (self.is_plain, self.corner) = (self.is_plain && !has_moved, None);
        if self.walls.is_empty() || has_moved {
            self.walls.push((None, -target));
        }
    }
}

impl<Id: Copy + Eq + Debug> CharacterContext<'_, Id> {
    /// A stride by `target` that keeps its height. It ends on a support only if that has lifted it.
    pub fn stride_in_air(&self, stride: &mut Stride<Id>, stance: Stance<Id>, target: DVec3) {
        self.level_stride(stride, stance, target, &[]);
    }

    /// A whole flight by `target` and `rise` in one go, as along a wall or down onto a floor. It is of no use, and says
    /// so, if anything else is near its end: only the two moves in turn slide rightly along that.
    pub fn plain_flight(
        &self,
        stride: &mut Stride<Id>,
        stance: Stance<Id>,
        target: DVec3,
        rise: f64,
    ) -> bool {
        let is_plain = |near: &NearContact<Id>| {
            self.height(near.normal()).abs() <= MIN_SUPPORT_UP_DOT
                || rise < 0.0 && near.is_face && self.is_walkable(&near.contact())
        };
        if !stance.here.contacts.iter().all(is_plain) {
            return false;
        }
        let footing = Footing {
            feet: stance.here.at,
            ground: None,
        };
        let is_long = self.is_over_a_stride(target) || rise.abs() > STRIDE * self.mover.radius;
        self.stride_across(
            stride,
            stance,
            &Way {
                footing,
                target,
                slope: self.up,
                max_drop: 0.0,
                rise,
                is_long,
                ledges: &[],
            },
        );
        let short = self.height(stride.end.at - footing.feet) - rise;
        let is_upright = |it: &(Option<Contact<Id>>, DVec3)| {
            it.0.is_some_and(|it| self.height(it.normal.as_dvec3()).abs() <= MIN_SUPPORT_UP_DOT)
        };
        (stride.is_plain || !is_long)
            && stride.end.contacts.iter().all(is_plain)
            && stride.walls.iter().all(is_upright)
            && (short.abs() <= self.mover.noise() || stride.support.surface().is_some())
    }

    #[inline(never)]
    pub(super) fn level_stride(
        &self,
        stride: &mut Stride<Id>,
        stance: Stance<Id>,
        target: DVec3,
        ledges: &[Plane<Id>],
    ) {
        let footing = Footing {
            feet: stance.here.at,
            ground: None,
        };
        let way = Way {
            footing,
            target,
            slope: self.up,
            max_drop: 0.0,
            rise: 0.0,
            is_long: false,
            ledges,
        };
        self.stride_across(stride, stance, &way);
        let lift =
            |stride: &Stride<Id>| self.height(stride.end.at - footing.feet) - self.mover.noise();
        if stride.end.at == footing.feet {
            stride.support = *stance.support;
        } else if lift(stride) <= 0.0 {
            stride.support = Support::Nothing;
        } else if let Support::Nothing = stride.support {
            let down = self.fall_straight(&stride.end, lift(stride) + self.mover.noise(), None);
            (stride.end, stride.support) = (down.end, down.support);
            // Else it would climb what it slides back down.
            if lift(stride) > 0.0 && stride.support.surface().is_none() {
                stride.stay(stance, target);
            }
        }
    }

    /// The part of a stride that goes across. It has a support if it ends on real ground.
    #[inline(never)]
    pub(super) fn stride_across(&self, stride: &mut Stride<Id>, stance: Stance<Id>, way: &Way<Id>) {
        let (from, mut across) = (
            stance.here,
            Across {
                planes: List::new(),
                place: None,
                looks: 0,
            },
        );
        self.across(&mut across, &mut stride.end, from, way);
        (stride.support, stride.has_stepped) = self.support_after(&across, &stride.end, way);
        stride.walls.truncate(0);
        stride.is_plain = across
            .place
            .is_some_and(|it| !it.is_blocked || across.looks == 1);
        if !stride.is_plain && way.is_long {
            return;
        }
        stride.corner = self.corner_between(stance, stride).filter(|_| !way.is_long);
        let is_blocked = across.place.is_none_or(|it| it.is_blocked);
        if is_blocked {
            self.find_walls(stride, &across, way);
        }
        if is_blocked && self.may_swing(&across, way, stride.end.at - from.at)
            || self.rises_through_something(from, stride.end.at)
        {
            stride.stay(stance, way.target);
        }
    }

    /// A stride that leaves its plane goes over an edge and not through it: up first, or down last.
    #[inline]
    fn corner_between(&self, stance: Stance<Id>, stride: &Stride<Id>) -> Option<DVec3> {
        let (from, to) = (stance.here.at, stride.end.at);
        let rise = self.height(to - from);
        let is_straight = stance
            .support
            .surface()
            .is_some_and(|it| (to - from).dot(it.normal.as_dvec3()).abs() <= self.slack());
        (!is_straight).then(|| {
            if rise > 0.0 {
                from + self.up * rise
            } else {
                to - self.up * rise
            }
        })
    }

    /// Whether a blocked move by `motion` leads too little ahead, for how exactly it was found. Under a steady
    /// push, such moves could go to and fro for ever.
    fn may_swing(&self, across: &Across<Id>, way: &Way<Id>, motion: DVec3) -> bool {
        let (moved, wished) = (self.horizontal(motion).length(), way.target.length());
        let is_unsure = across.place.is_none()
            || across.looks > EXACT_LOOKS
            || !way.ledges.is_empty()
            || across.looks > 1 && (moved < MIN_SLIDE * wished || self.height(motion) > moved);
        way.rise == 0.0
            && (moved == 0.0 || is_unsure && motion.dot(way.target) <= MIN_AHEAD * moved * wished)
    }

    /// A step that is higher than the radius could lift the head through a thin ceiling, unseen by any look.
    #[inline]
    fn rises_through_something(&self, from: &ContactSet<Id>, end: DVec3) -> bool {
        let unseen = self.height(end - from.at) - self.mover.radius;
        let way_up = || PathSegment::between(from.at, from.at + self.up * unseen);
        unseen > 0.0 && block(&self.mover, from, &way_up()).is_some()
    }

    /// What `across` has come to rest on, and whether that is a step.
    #[inline]
    fn support_after(
        &self,
        across: &Across<Id>,
        end: &ContactSet<Id>,
        way: &Way<Id>,
    ) -> (Support<Id>, bool) {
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
            return (self.support(end, way.footing.ground), false);
        }
        let (feet, last) = (end.at, way.footing.ground);
        let mut surface = match is_floor {
            true => self.surface_at(&near, feet, last),
            false => Surface::new(
                GroundFeature::Crease,
                &near.contact(),
                place.normal.as_vec3(),
            ),
        };
        match touch {
            Some(Touch::Riser(top)) => {
                // The top stays within reach, also where it was measured from a slope.
                let base = top - self.step_limit() + self.slack();
                surface = self.without_footing(
                    surface,
                    feet + self.up * (base - self.height(feet)).max(0.0),
                    last,
                );
            }
            Some(Touch::Floor) if self.is_narrow_ledge(&near, feet) => {
                surface = self.without_footing(surface, feet, last)
            }
            _ => {}
        }
        if end.contacts.len() > 1 {
            let heights = self
                .underfoot(end)
                .map(|it| self.height(it.point.as_dvec3()));
            surface = surface.with_footing_under(heights.fold(f64::MAX, f64::min), self.up);
        }
        (
            Support::Firm(near.collider, surface),
            matches!(touch, Some(Touch::Rim | Touch::Riser(_))),
        )
    }

    /// `surface`, where the touch is no footing. Steps count from the `last` one, or from `feet` once they are higher.
    pub(super) fn without_footing(
        &self,
        surface: Surface,
        feet: DVec3,
        last: Option<&Surface>,
    ) -> Surface {
        let footing = last.map_or(f64::MIN, |it| it.footing(self.up));
        surface.with_footing_under(footing.max(self.height(feet)), self.up)
    }

    /// Lists the walls that hold `across` back, each cut by the plane that it moves in.
    #[inline(never)]
    fn find_walls(&self, stride: &mut Stride<Id>, across: &Across<Id>, way: &Way<Id>) {
        let unsettled = (stride.end.at - way.footing.feet, way.slope);
        let (at, floor) = across.place.map_or(unsettled, |it| (it.at, it.normal));
        let is_crease = stride
            .support
            .surface()
            .is_some_and(|it| it.feature == GroundFeature::Crease);
        let mut share = 1.0_f64;
        for plane in across.planes.iter().filter(|it| !it.is_floor) {
            let wall = plane.normal - floor * (self.height(plane.normal) / self.height(floor));
            let is_reached = plane.gap(at) <= SUPPORT_GAP * self.mover.tolerance;
            // The two sides of a crease would jam a velocity on the least error in their normals.
            let bears = !is_crease || wall.dot(at - way.target) > 0.0;
            if is_reached && bears && wall.length_squared() > NO_WALL * NO_WALL {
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
}
