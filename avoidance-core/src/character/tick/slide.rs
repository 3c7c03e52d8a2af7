//! The tick of sliding mode, for skis, surfing and skating. The true velocity is kept, and clipped by
//! true normals.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::record::Tick;
use super::walk::stride_count;
use crate::character::context::ContactKind;
use crate::character::data::{CharacterState, GroundFeature, Momentum, Surface};
use crate::character::ground::Support;
use crate::character::moves::Stride;
use crate::stages::{Contact, Observer, Slide, clip, clip_moving, sweep};
use crate::support::math::sqrt;
use crate::tolerances::{
    NOISE_SPEED, PROBE_RADIUS, SAME_CONTACT, SAME_CURVE, SAME_FACE, SAME_SIDE_COS, same_normal,
};

/// The cosine of 16°. Faces that meet at less stand for a smooth curve, and turn the velocity at no
/// loss. That covers a quarter pipe of six faces, which clipping would rob of a third of the energy.
const SMOOTH_BEND_COS: f64 = 0.961;

/// The sine of 5°. It runs along a near face that its velocity is within this of. On a fine mesh it has
/// been turned by the last face, and touches the next. Clipping at this angle would take only 0.4%.
const RUNS_ALONG: f64 = 0.087;

/// The cosine of 20°, at which the foot meets a lip of 6% of its radius.
const SEAM_COS: f64 = 0.94;

/// The face behind a seam is looked for this share of the radius ahead.
const SEAM_REACH: f64 = 0.25;

/// A part of the tick in which it leaves a surface or meets a step is halved this often, to find where.
const HALVINGS: u32 = 2;

/// A part of the tick.
#[derive(Clone, Copy)]
struct Part {
    velocity: DVec3,
    acceleration: DVec3,
    /// A velocity that moves it and is no part of its momentum, such as a conveyor's.
    drift: DVec3,
    dt: f64,
}

impl Part {
    fn motion(&self) -> DVec3 {
        (self.velocity + self.drift + self.acceleration * (self.dt / 2.0)) * self.dt
    }

    /// The velocity at its end, if nothing is in the way.
    fn free_velocity(&self) -> DVec3 {
        self.velocity + self.acceleration * self.dt
    }

    /// The square of the speed that keeps its energy, once it has `moved`.
    fn speed_squared_after(&self, moved: DVec3) -> f64 {
        let work = self.acceleration.dot(moved - self.drift * self.dt);
        self.velocity.length_squared() + 2.0 * work
    }

    /// Whether its acceleration can change its speed by half.
    fn changes_speed_much(&self) -> bool {
        self.acceleration.length() * self.dt > self.velocity.length() / 2.0
    }

    /// The speed along `normal`, as a share of the whole speed.
    fn incidence(&self, normal: Vec3) -> f64 {
        self.velocity.normalize_or_zero().dot(normal.as_dvec3())
    }
}

impl<Id: Copy + Eq + Debug, O: Observer<Id> + ?Sized> Tick<'_, Id, O> {
    /// On the seam between two grounds, the one that has carried it may not be the one that it stands
    /// on. This gives `momentum`, which is relative to the second, relative to the first.
    pub fn keep_frame_at_seam(&self, mut momentum: Momentum, state: &CharacterState) -> Momentum {
        let (context, Support::Firm(collider, surface)) = (self.context, self.support) else {
            return momentum;
        };
        let own = context.velocity_of(collider, self.here.at.as_vec3());
        let stored = state.inherited.as_dvec3() - context.surface_velocity(collider, &surface);
        if state.is_grounded() && own.distance(stored) < self.frame.distance(stored) / 2.0 {
            momentum.velocity += context.horizontal(own - self.frame).as_vec3();
        }
        momentum
    }

    /// Moves by `momentum`, whose rise is relative to the ground if it `stood_on` any.
    #[inline(never)]
    pub fn run_sliding(&mut self, momentum: Momentum, stood_on: Option<&Surface>) {
        let (context, start) = (self.context, self.here.at);
        let mut part = Part {
            velocity: momentum.velocity.as_dvec3(),
            acceleration: momentum.acceleration.as_dvec3(),
            drift: DVec3::ZERO,
            dt: self.dt,
        };
        match stood_on {
            Some(_) => part.drift = self.ride_conveyor(),
            None => self.start_in_air(&mut part),
        }
        let (count, conveyed) = (stride_count(context, part.motion()), part.drift * self.dt);
        part.dt /= count as f64;
        for _ in 0..count {
            part.velocity = self.slide_part(part, HALVINGS);
        }
        if stood_on.is_some() {
            self.report_conveyed(conveyed);
        }
        if self.here.at == start && part.velocity == DVec3::ZERO && self.support.surface().is_none()
        {
            self.support = context.wedged_support(&self.here).unwrap_or(self.support);
        }
        let mut velocity = self.enter_frame(part.velocity, start);
        // A flight can end on a face with no contact. And the next tick would take a level velocity on a slope
        // for a walk's, and add the slope's rise.
        let is_level = context.height(velocity).abs() <= NOISE_SPEED * context.mover.tolerance;
        let is_slope = |it: &&Surface| {
            self.stepped.contacts.is_empty() && it.normal == it.contact_normal
                || is_level && !it.is_tangent(velocity)
        };
        let floor = self
            .support
            .surface()
            .filter(is_slope)
            .map(|it| it.normal.as_dvec3());
        velocity = clip(velocity, floor.into_iter());
        (self.velocity, self.rise_speed) = (context.horizontal(velocity), context.height(velocity));
        self.is_sliding = true;
    }

    /// Makes the velocity relative to the frame, which is that of a platform if one has caught it up.
    fn start_in_air(&mut self, part: &mut Part) {
        let (context, frame) = (self.context, self.frame);
        part.velocity -= context.up * context.height(frame);
        if self.dt > 0.0 && self.has_shortfall() {
            part.drift = self.shortfall / self.dt;
        }
        let Support::Firm(collider, surface) = self.support else {
            return;
        };
        let ground = context.ground_velocity(collider, &surface, self.here.at);
        if (part.velocity + frame - ground).dot(surface.contact_normal.as_dvec3()) <= 0.0 {
            part.velocity = self.enter_frame(part.velocity, self.here.at);
            part.drift += context.horizontal(self.frame - frame);
        }
    }

    /// Takes the velocity of what it has come to as its frame, and gives `velocity` relative to that.
    /// Frames are compared at `start`, so that moving across a turntable changes nothing.
    fn enter_frame(&mut self, velocity: DVec3, start: DVec3) -> DVec3 {
        let context = self.context;
        let is_scenery = |it: &Contact<Id>| {
            context.kind(it) != ContactKind::Character && context.motion_of(it.collider).is_none()
        };
        let ground = match self.support {
            Support::Firm(collider, _) if context.mover.world.is_character(collider) => self.frame,
            Support::Firm(collider, surface) => context.ground_velocity(collider, &surface, start),
            _ if self.stepped.contacts.iter().any(is_scenery) => DVec3::ZERO,
            _ => self.frame,
        };
        if ground == self.frame {
            return velocity;
        }
        let absolute = velocity + core::mem::replace(&mut self.frame, ground);
        // With no friction, nothing would ever set it moving. So one that is at rest starts to ride.
        let is_at_rest =
            context.horizontal(absolute).length() <= NOISE_SPEED * context.mover.tolerance;
        let relative = match is_at_rest {
            true => absolute - context.up * context.height(ground),
            false => absolute - ground,
        };
        let floor = self
            .support
            .surface()
            .map(|it| it.contact_normal.as_dvec3());
        clip(relative, floor.into_iter())
    }

    /// Moves through `part`, and gives the velocity at its end.
    fn slide_part(&mut self, part: Part, halvings: u32) -> DVec3 {
        self.slide_whole(part, halvings > 0).unwrap_or_else(|| {
            let half = Part {
                dt: part.dt / 2.0,
                ..part
            };
            let velocity = self.slide_part(half, halvings - 1);
            self.slide_part(Part { velocity, ..half }, halvings - 1)
        })
    }

    /// Like [`slide_part`](Self::slide_part) in one go. If it `may_refuse`, it does where it leaves a surface,
    /// or takes a step too coarsely.
    #[inline(never)]
    fn slide_whole(&mut self, part: Part, may_refuse: bool) -> Option<DVec3> {
        let context = self.context;
        let mut slide = context.slide(&self.here, part.motion());
        let has_left = !slide.contacts.is_empty() && context.touching(&slide.end).next().is_none();
        let is_on_edge = self
            .support
            .surface()
            .is_some_and(|it| it.feature == GroundFeature::Edge);
        let seam = (!is_on_edge)
            .then(|| self.look_past_seams(&part, &mut slide))
            .flatten();
        let base = self.support.surface().copied();
        if let Some(base) = base.filter(|base| self.meets_step(&part, base, &slide)) {
            // A step takes the whole part at the near slope's acceleration, which a long part would show.
            if may_refuse && part.changes_speed_much() {
                return None;
            }
            if let Some(velocity) = self.step_over(&part, &base) {
                return Some(velocity);
            }
        }
        if (has_left || seam.is_some()) && may_refuse {
            return None;
        }
        let velocity = self.velocity_after(&part, &slide);
        self.stepped.hit_ceiling |= context.height(part.velocity) > 0.0
            && (slide.contacts.iter()).any(|it| context.kind(it) == ContactKind::Ceiling);
        self.follow(&slide, true);
        if let Some(face) = seam.filter(|_| has_left) {
            // The seam's edge has lifted it off the face behind.
            let back = sweep(
                &context.mover,
                &self.here,
                -face * SEAM_REACH * context.mover.radius,
            );
            if let Some(back) = back.filter(|it| it.stopped_by.is_some()) {
                self.arrive(&back.end, self.support);
            }
        }
        // An edge that it sinks past must be judged anew, or it would hold all the way down a wall.
        let has_sunk = context.height(slide.start - slide.end.at) > context.mover.noise();
        self.support = match base.filter(|it| it.feature == GroundFeature::Edge && !has_sunk) {
            Some(edge) => context.support_as_before(&self.here, &edge),
            None => context.support(&self.here, base.as_ref()),
        };
        Some(velocity)
    }

    /// Where `slide` was turned, gives each contact the normal of the face just ahead, if that falls away a little.
    /// So the edge of a lip, or a face that it is about to leave, launches nothing. Gives the last such normal.
    fn look_past_seams(&self, part: &Part, slide: &mut Slide<Id>) -> Option<DVec3> {
        let (context, reach, mut seam) =
            (self.context, SEAM_REACH * self.context.mover.radius, None);
        // Nothing launches a slide that is nearly at rest, and it must follow what really holds it.
        if part.changes_speed_much()
            || slide
                .contacts
                .iter()
                .all(|it| part.incidence(it.normal) >= -SAME_FACE)
        {
            return None;
        }
        let foot = context.foot(slide.end.at);
        for contact in slide.contacts.iter_mut() {
            let normal = contact.normal.as_dvec3();
            let ahead = part
                .velocity
                .reject_from_normalized(normal)
                .normalize_or_zero();
            let point = contact.point.as_dvec3();
            let passed = ahead.dot(foot - point).max(0.0);
            let from = point + ahead * (passed + reach) + normal * (reach / 2.0);
            let face =
                context.cast_ball(from, PROBE_RADIUS * context.mover.padding, -normal * reach);
            if let Some(face) = face.map(|it| it.normal)
                && f64::from(face.dot(contact.normal)) >= SEAM_COS
                && part.incidence(face) > part.incidence(contact.normal) + SAME_CONTACT
                && part.incidence(face) >= -RUNS_ALONG
            {
                (contact.normal, seam) = (face, Some(face.as_dvec3()));
            }
        }
        seam
    }

    /// What the surfaces that `slide` met leave of the velocity.
    fn velocity_after(&self, part: &Part, slide: &Slide<Id>) -> DVec3 {
        let (context, mover) = (self.context, &self.context.mover);
        if slide.contacts.is_empty() && slide.corners.is_empty() && slide.end.at != slide.start {
            return part.free_velocity();
        }
        let plane = |it: &Contact<Id>| {
            let normal = it.normal.as_dvec3();
            (normal, context.receding_speed(it, normal, self.frame))
        };
        let clipped = clip_moving(part.free_velocity(), slide.contacts.iter().map(plane));
        let kept = part.speed_squared_after(slide.end.at - slide.start);
        let speed = clipped.length();
        let is_ahead = part.incidence((clipped / speed).as_vec3()) > SAME_SIDE_COS.into();
        if is_ahead && self.is_smooth_bend(part, slide) {
            // The edge of a face ahead may have turned the move too far, so the faces at its end steer.
            let settled = |it: &Contact<Id>| {
                let is_alike = |normal: &Vec3| f64::from(normal.dot(it.normal)) >= SMOOTH_BEND_COS;
                let mut normals = slide.end.contacts.iter().map(|near| near.normal);
                let turns_less =
                    |normal: &Vec3| part.incidence(*normal) > part.incidence(it.normal);
                (normals
                    .find(is_alike)
                    .filter(turns_less)
                    .unwrap_or(it.normal))
                .as_dvec3()
            };
            let turned = clip(part.free_velocity(), slide.contacts.iter().map(settled));
            return turned.normalize_or_zero() * sqrt(kept.max(0.0));
        }
        // Speed comes only from a move, or it would build up where the character is wedged.
        let rounding = 2.0 * part.acceleration.length() * (mover.noise() + mover.f32_ulp.length());
        clipped.clamp_length_max(sqrt((kept + rounding).max(0.0)))
    }

    /// Whether `slide` was turned, and only by faces that smoothly continue one that it ran along.
    fn is_smooth_bend(&self, part: &Part, slide: &Slide<Id>) -> bool {
        let context = self.context;
        let followed = (self.here.contacts.iter())
            .map(|near| near.normal)
            .filter(|&normal| part.incidence(normal).abs() <= RUNS_ALONG);
        let is_smooth = |(index, it): (usize, &Contact<Id>)| {
            let earlier = slide.contacts[..index].iter().map(|it| it.normal);
            context.receding_speed(it, it.normal.as_dvec3(), self.frame) == 0.0
                && (followed.clone().chain(earlier))
                    .any(|normal| f64::from(normal.dot(it.normal)) >= SMOOTH_BEND_COS)
        };
        (slide.contacts.iter()).any(|it| part.incidence(it.normal) < -SAME_FACE)
            && slide.contacts.iter().enumerate().all(is_smooth)
    }

    /// Whether it runs along `base` into a step. The edge's own normal would throw it into the air.
    fn meets_step(&self, part: &Part, base: &Surface, slide: &Slide<Id>) -> bool {
        let context = self.context;
        let is_on_edge = base.feature == GroundFeature::Edge;
        let is_step = |it: &Contact<Id>| {
            let (point, outward) = (it.point.as_dvec3(), context.outward(it.normal.as_dvec3()));
            let rise = context.height(point - self.here.at).max(0.0);
            let is_ramp = || {
                context
                    .face_beside(point, -outward)
                    .is_some_and(|face| same_normal(face, it.normal, SAME_CURVE))
            };
            part.incidence(it.normal) < -SAME_FACE
                && (is_on_edge || base.rise_to(point, context.up) > context.slack())
                && part.speed_squared_after(context.up * rise + part.drift * part.dt) > 0.0
                && context.is_step(it, self.here.at, base)
                && !is_ramp()
        };
        if part.incidence(base.normal).abs() > SAME_CURVE {
            return false;
        }
        let is_nearly_up = is_on_edge
            && part.incidence(base.contact_normal) < -SAME_FACE
            && f64::from(base.normal.dot(base.contact_normal)) >= SMOOTH_BEND_COS;
        is_nearly_up || !self.is_smooth_bend(part, slide) && slide.contacts.iter().any(is_step)
    }

    /// Takes `part` as a walk would, if it has the speed for the height gained, and gives what is left.
    #[inline(never)]
    fn step_over(&mut self, part: &Part, base: &Surface) -> Option<DVec3> {
        let (context, start) = (self.context, self.here.at);
        // A sloping tread turns the pull downhill.
        let acceleration = clip(part.acceleration, [base.normal.as_dvec3()].into_iter());
        let on_tread = Part {
            acceleration,
            ..*part
        };
        let motion = context.horizontal(on_tread.motion());
        let stride = &mut Stride::new();
        self.way(stride, motion.clamp_length_max(context.mover.radius / 2.0))
            .walk(base, context.config.snap.into());
        let speed_squared = part.speed_squared_after(stride.end.at - start);
        if speed_squared < 0.0 {
            return None;
        }
        let level = context.horizontal(on_tread.free_velocity());
        self.velocity = level;
        self.follow_stride(stride);
        self.count_step(start, base, stride.has_stepped);
        let share = self.velocity.length() / level.length().max(f64::MIN_POSITIVE);
        let direction = (self.support.surface())
            .map_or(self.velocity, |end| end.along(self.velocity, context.up));
        Some(direction.normalize_or_zero() * sqrt(speed_squared) * share.min(1.0))
    }
}
