//! The frame in which a tick is judged: that of what the capsule stands on or last stood on.
//!
//! It comes from the oracle, the timeline and the positions, and not from the carry that the mover
//! reports.

use std::borrow::Cow;

use avoidance_core::glam::{DVec3, Vec3};

use super::Judge;
use super::company::ELBOW_ROOM;
use super::ground::Ground;
use super::movers::Shift;
use crate::oracle::{Pill, Touch};
use crate::play::step::Step;
use crate::scene::Standing;

/// What a capsule has from the platforms of its earlier ticks.
#[derive(Clone, Copy, Default)]
pub(super) struct Rider {
    /// Where its last tick ended.
    end: Vec3,
    /// The collider that it stands on or last stood on.
    platform: Option<usize>,
    /// Whether it still stands on that, and is not in the air or on heads.
    is_aboard: bool,
    /// How far the velocity that it has inherited takes it in a tick.
    inherited: DVec3,
    /// Something with another motion has touched it, and may have changed that velocity.
    is_deflected: bool,
    /// That thing was too fast for the promise, so the velocity is not even roughly known.
    is_lost: bool,
    /// The farthest that anything near has moved in a tick, since it last stood.
    fastest: f64,
}

/// How the world moves round one capsule on one tick.
#[derive(Default)]
pub(super) struct Frame {
    /// The centre of the foot at the start, where motions are compared.
    pub point: DVec3,
    /// What takes the capsule along: its platform, or the velocity that it has inherited.
    pub carry: Shift,
    /// The motion of all that is near if that is one, and else the carry.
    pub shift: Shift,
    /// Each motion among the moving colliders that are near.
    pub movers: Vec<Shift>,
    /// Whether all that is near moves as one, and does not tilt.
    pub is_rigid: bool,
    /// Whether the carry is known exactly.
    pub is_sure: bool,
    /// Whether it is not even roughly known.
    pub is_lost: bool,
    /// Whether the capsule moves with all that is near, and with what it last stood on.
    pub is_shared: bool,
    /// The farthest that platforms and movers can take the capsule on this tick.
    pub max_carry: f64,
}

impl Frame {
    fn still() -> Self {
        Self {
            is_rigid: true,
            is_sure: true,
            is_shared: true,
            ..Self::default()
        }
    }

    /// How far the frame takes the capsule.
    pub fn offset(&self) -> DVec3 {
        self.shift.at(self.point)
    }

    /// The step as it is seen in this frame.
    pub fn relative<'a>(&self, step: &'a Step) -> Cow<'a, Step> {
        match self.shift.is_still() {
            true => Cow::Borrowed(step),
            false => Cow::Owned(carried(step, self.offset())),
        }
    }

    /// Whether something with this motion comes at the capsule by at most one radius a tick.
    pub fn is_within_limit(&self, shift: &Shift, step: &Step) -> bool {
        let closing = shift.at(self.point) - self.carry.at(self.point);
        closing.length().min(closing.distance(step.level_asked())) <= step.to.pill.radius
    }
}

/// The centre of the foot at the start of the step.
fn foot(step: &Step) -> DVec3 {
    step.from.position.as_dvec3() + step.from.up.as_dvec3() * step.from.pill.radius
}

/// The step with its start moved on by `offset`.
pub(super) fn carried(step: &Step, offset: DVec3) -> Step {
    let mut step = step.clone();
    step.from.position = (step.from.position.as_dvec3() + offset).as_vec3();
    step.from.pill = step.from.pill.translated(offset);
    if step.gait.is_some_and(|gait| !gait.was_grounded) {
        let frame_rise = offset.as_vec3().dot(step.from.up) / step.dt;
        step.rise_speed -= frame_rise;
        step.slide = step.slide.map(|it| it - step.from.up * frame_rise);
    }
    step
}

impl Judge<'_> {
    pub(super) fn frame(&self, step: &Step) -> Frame {
        if !self.can_move {
            return Frame::still();
        }
        let rider = self.rider(step);
        let up = step.from.up.as_dvec3();
        let point = foot(step);
        let platform = rider.platform.map(|it| self.movers.shift(it));
        let is_escorted = self.stays_with_platform() || self.deck(step).is_some();
        let carry = (platform.filter(|_| rider.is_aboard || is_escorted))
            .unwrap_or(Shift::by(rider.inherited));
        let reach = self.reach(step, carry.at(point));
        let movers = self.movers_near(step, point, reach);
        let shift = match movers[..] {
            [] if self.is_near_still(step, reach) => Some(Shift::default()),
            [] => Some(carry),
            [only] if !only.tilts(up) && !self.is_near_still(step, reach) => Some(only),
            _ => None,
        };
        let is_carry = |shift: Shift| shift.is_same(&carry, point);
        let fastest = (movers.iter().map(|it| it.at(point).length())).fold(rider.fastest, f64::max);
        Frame {
            point,
            carry,
            shift: shift.unwrap_or(carry),
            movers,
            is_rigid: shift.is_some(),
            is_sure: !rider.is_deflected,
            is_lost: rider.is_lost,
            is_shared: !rider.is_deflected
                && shift.is_some_and(is_carry)
                && platform.is_none_or(is_carry),
            max_carry: carry.at(point).length() + fastest,
        }
    }

    fn stays_with_platform(&self) -> bool {
        self.scene.stay_with_platform && self.scene.inherit_platform_velocity
    }

    /// The moving collider that a character was spawned or teleported within half its height over.
    fn deck(&self, step: &Step) -> Option<usize> {
        let is_new = step.tick == 1
            || self.riders[step.who].end != step.from.position && step.resized_from.is_none();
        step.gait
            .filter(|it| self.can_move && is_new && !it.was_grounded)?;
        let (pill, up) = (step.from.pill, step.from.up.as_dvec3());
        let way = -up * (pill.half_axis.length() + 1.5 * pill.radius);
        let drop = |shift: DVec3, counts: &dyn Fn(usize) -> bool| {
            let ball = Pill {
                center: foot(step) + shift,
                half_axis: DVec3::ZERO,
                radius: pill.radius / 2.0,
            };
            self.oracle.cast(&ball, way, counts).map(|it| it.distance)
        };
        let floor = drop(DVec3::ZERO, &|it| !self.movers.contains(it));
        let decks = (self.movers.iter()).filter_map(|(deck, shift)| {
            Some((deck, drop(shift.at(foot(step)), &|it| it == deck)?))
        });
        let (deck, distance) = decks.min_by(|a, b| a.1.total_cmp(&b.1))?;
        floor.is_none_or(|floor| distance < floor).then_some(deck)
    }

    /// The step of a character that starts to ride on it, with the rise that it then has in the world.
    pub(super) fn boarded<'s>(&self, step: &'s Step) -> Cow<'s, Step> {
        let Some(deck) = self.deck(step) else {
            return Cow::Borrowed(step);
        };
        let (mut step, up) = (step.clone(), step.from.up);
        let lift = self.movers.shift(deck).at(foot(&step)).as_vec3().dot(up) / step.dt;
        step.rise_speed += lift;
        step.slide = step.slide.map(|it| it + up * lift);
        Cow::Owned(step)
    }

    /// Nothing farther from the capsule than this can have had a part in its move.
    pub(super) fn reach(&self, step: &Step, offset: DVec3) -> f64 {
        let settings = f64::from((self.scene.max_step + self.scene.snap) * self.scene.frame.scale);
        let moved = step.motion().distance(offset);
        f64::from(step.asked.length()) + step.drift + moved + settings + step.from.pill.radius
    }

    /// The rider as its last tick left it. After a teleport, it is not known what it has kept.
    fn rider(&self, step: &Step) -> Rider {
        let rider = self.riders[step.who];
        let is_teleported = step.tick > 1 && rider.end != step.from.position;
        if let Some(deck) = self.deck(step) {
            return Rider {
                platform: Some(deck),
                inherited: self.movers.shift(deck).at(foot(step)),
                ..Rider::default()
            };
        }
        let has_inherited = rider.inherited != DVec3::ZERO;
        Rider {
            is_aboard: rider.is_aboard && step.gait.is_some_and(|gait| gait.was_grounded),
            is_deflected: rider.is_deflected || is_teleported && has_inherited,
            is_lost: rider.is_lost || is_teleported && has_inherited,
            ..rider
        }
    }

    fn movers_near(&self, step: &Step, point: DVec3, reach: f64) -> Vec<Shift> {
        let wide = step.from.pill.with_radius(step.from.pill.radius + reach);
        let mut near: Vec<Shift> = Vec::new();
        for (collider, shift) in self.movers.iter() {
            let offset = shift.at(point);
            let (start, travel) = (wide.translated(offset), step.motion() - offset);
            if near.iter().all(|known| !known.is_same(shift, point))
                && self.oracle.reaches(collider, &start, travel)
            {
                near.push(*shift);
            }
        }
        near
    }

    fn is_near_still(&self, step: &Step, reach: f64) -> bool {
        let wide = step.from.pill.with_radius(step.from.pill.radius + reach);
        let is_still = |collider| !self.movers.contains(collider);
        self.oracle.cast(&wide, step.motion(), is_still).is_some()
    }

    /// Whether the carry alone meets nothing that has another motion, however near that passes.
    pub(super) fn is_carry_free(&self, step: &Step, frame: &Frame) -> bool {
        let margin = Ground::new(self.scene, &self.oracle, step).resting;
        self.meets_only_carry(
            step,
            frame,
            step.from.pill.with_radius(step.from.pill.radius + margin),
        )
    }

    /// The same for all that a walk can touch, step onto or snap to.
    pub(super) fn is_walk_free(&self, step: &Step, frame: &Frame) -> bool {
        let (ground, pill) = (Ground::new(self.scene, &self.oracle, step), step.from.pill);
        let wish = f64::from(step.asked.length());
        let vertical = ground.max_step.max(ground.snap) + wish * ground.max_slope.tan();
        let wide = Pill {
            half_axis: ground.up * (pill.half_axis.length() + vertical),
            ..pill.with_radius(pill.radius * (1.0 + ELBOW_ROOM) + wish)
        };
        self.meets_only_carry(step, frame, wide)
    }

    fn meets_only_carry(&self, step: &Step, frame: &Frame, wide: Pill) -> bool {
        let (carry, point) = (frame.carry, frame.point);
        let is_met = |(collider, shift): (usize, &Shift)| {
            let (start, closing) = (
                wide.translated(shift.at(point)),
                carry.at(point) - shift.at(point),
            );
            !shift.is_same(&carry, point) && self.oracle.reaches(collider, &start, closing)
        };
        let is_still = |collider| !self.movers.contains(collider);
        frame.is_sure
            && !carry.tilts(step.from.up.as_dvec3())
            && !self.movers.iter().any(is_met)
            && (carry.is_still() || self.oracle.cast(&wide, carry.at(point), is_still).is_none())
    }

    /// Notes what the capsule rides after this step, which ends among these `touches`.
    pub(super) fn remember_ride(&mut self, step: &Step, frame: &Frame, touches: &[Touch]) {
        if !self.can_move {
            return;
        }
        let mut rider = self.rider(step);
        if rider.is_aboard && (self.scene.inherit_platform_velocity || step.slide.is_some()) {
            rider.inherited = frame.carry.at(frame.point);
        }
        rider.fastest = frame.max_carry - frame.carry.at(frame.point).length();
        let mut carry = frame.carry;
        if step.status != Standing::Stuck {
            rider.is_aboard = false;
            if let Some(platform) = self.platform_under(step, touches) {
                carry = self.movers.shift(platform);
                rider = Rider {
                    platform: Some(platform),
                    is_aboard: true,
                    ..Rider::default()
                };
            }
        }
        for shift in touches.iter().map(|it| self.movers.shift(it.collider)) {
            let closing = shift.at(frame.point).distance(carry.at(frame.point));
            rider.is_deflected |= !shift.is_same(&carry, frame.point);
            rider.is_lost |= closing > step.to.pill.radius && !rider.is_aboard;
        }
        // It stays with its platform only while it is over that, and its rise changes with the platform's.
        rider.is_deflected |= self.stays_with_platform() && !rider.is_aboard;
        rider.end = step.to.position;
        self.riders[step.who] = rider;
    }

    /// How far the ground that the step ends on moves in a tick.
    pub(super) fn ground_shift(&self, step: &Step, frame: &Frame, touches: &[Touch]) -> DVec3 {
        let platform = self
            .can_move
            .then(|| self.platform_under(step, touches))
            .flatten();
        platform.map_or(DVec3::ZERO, |it| self.movers.shift(it).at(frame.point))
    }

    fn platform_under(&self, step: &Step, touches: &[Touch]) -> Option<usize> {
        let ground = (step.is_grounded()).then(|| Ground::new(self.scene, &self.oracle, step))?;
        // A flat foot that is held level over an edge touches nothing.
        let below = || Some(ground.lower(&step.to.pill, ground.radius)?.1);
        let support = ground.supports(touches).first().copied().or_else(below)?;
        Some(support.collider)
    }
}
