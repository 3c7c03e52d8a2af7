//! The horizontal part of a move. Walkable surfaces lift the character at no cost to its pace, and all
//! others act as vertical walls.

use core::fmt::Debug;

use glam::DVec3;

use crate::character::context::{CharacterContext, ContactKind};
use crate::character::data::{GroundFeature, Surface};
use crate::character::ground::PlatformMove;
use crate::stages::{
    Contact, ContactSet, MAX_CONTACTS, NearContact, PlaneRules, SLIDE_QUERIES, Slide, clip_moving,
};
use crate::tolerances::{MIN_SUPPORT_UP_DOT, NO_WALL, SAME_FACE, VERTICAL, same_normal};

pub(crate) const LATERAL_QUERIES: usize = 2 * SLIDE_QUERIES + MAX_CONTACTS;

/// How surfaces steer a horizontal move.
#[derive(Clone, Copy)]
pub(crate) struct WalkPlaneRules<'a, Id> {
    context: &'a CharacterContext<'a, Id>,
    /// The normal of the plane that the foot moves in.
    floor: DVec3,
    /// In a crease, the motion. Its two sides would else jam on the least error in their normals.
    along_crease: Option<DVec3>,
    /// Makes a wall of all that is over the step limit above this height, but for the floor.
    base_height: Option<f64>,
    /// The rim of an unwalkable floor is no wall up to this height, since that is no climb.
    flush_height: f64,
}

impl<'a, Id: Copy + Eq + Debug> WalkPlaneRules<'a, Id> {
    /// For a move in the air, or in planar mode.
    pub fn off_ground(context: &'a CharacterContext<'a, Id>) -> Self {
        Self {
            context,
            floor: context.up,
            along_crease: None,
            base_height: None,
            flush_height: f64::NEG_INFINITY,
        }
    }

    /// For `motion` on `surface`.
    #[inline]
    pub fn on(context: &'a CharacterContext<'a, Id>, surface: &Surface, motion: DVec3) -> Self {
        let mut rules = Self::off_ground(context);
        if context.rules.is_some() {
            rules.flush_height =
                context.height(surface.point.as_dvec3()) + context.mover.noise_along(context.up);
        }
        if surface.feature == GroundFeature::Crease {
            rules.floor = surface.normal.as_dvec3();
            rules.along_crease = Some(motion);
        } else if context.rests_at_walkable_angle(surface) {
            rules.floor = surface.contact_normal.as_dvec3();
        }
        rules
    }

    /// The same rules, with a wall for all that is over the step limit above `base`.
    pub fn limited_by(mut self, base: &Surface) -> Self {
        let context = self.context;
        self.base_height = Some(context.height(base.top(context.up)));
        self
    }

    fn is_floor(&self, normal: DVec3) -> bool {
        same_normal(normal, self.floor, SAME_FACE)
    }

    /// The vertical wall that stands where the surface at `contact` cuts the floor, if that surface
    /// may not lift the character or press it down.
    #[inline]
    fn wall(&self, contact: &Contact<Id>) -> Option<DVec3> {
        let (context, normal) = (self.context, contact.normal.as_dvec3());
        let up_dot = normal.dot(context.up);
        let is_too_high = |base: f64| {
            context.height(contact.point.as_dvec3()) > base + context.step_limit_at(contact)
        };
        let kind = context.kind(contact);
        let is_passable = match kind {
            ContactKind::Walkable => {
                !self.base_height.is_some_and(is_too_high) || self.is_floor(normal)
            }
            ContactKind::Ceiling => true,
            ContactKind::Steep => {
                context.height(contact.point.as_dvec3()) <= self.flush_height
                    && context.is_forbidden_floor(contact)
            }
            ContactKind::Character => false,
        };
        if is_passable && !context.config.planar {
            return None;
        }
        // A foot may lean on a gentle face that the rules call unwalkable. It must not walk up that.
        let leans_on_it = kind == ContactKind::Steep && self.is_floor(normal);
        let floor = if leans_on_it { context.up } else { self.floor };
        let wall = normal - floor * (up_dot / floor.dot(context.up));
        let opposes = |motion: DVec3| wall.dot(motion) < -VERTICAL * motion.length();
        (wall.length_squared() > NO_WALL * NO_WALL && self.along_crease.is_none_or(opposes))
            .then_some(wall)
    }

    #[inline(always)]
    pub fn run(&self, from: &ContactSet<Id>, motion: DVec3) -> LateralMove<'a, Id> {
        let mut lateral = LateralMove::at(self.context, from.at);
        self.run_in(&mut lateral, from, motion);
        lateral
    }

    /// Like [`run`](Self::run), but the result replaces `lateral`.
    pub fn run_in(&self, lateral: &mut LateralMove<'a, Id>, from: &ContactSet<Id>, motion: DVec3) {
        let mover = &self.context.mover;
        lateral.rules = *self;
        lateral.slide.restart(from.at);
        lateral.slide.run(mover, self, from, motion, mover.padding);
        if self.is_false_lift(lateral, motion) {
            lateral.slide.stay(from);
        }
    }

    /// Rising costs the solver almost nothing. So walls that pin the character can lift it, by the
    /// rounding of their normals or up a crease that is nearly vertical.
    #[inline]
    fn is_false_lift(&self, lateral: &LateralMove<Id>, motion: DVec3) -> bool {
        let (context, mover) = (self.context, &self.context.mover);
        let moved = lateral.slide.end.at - lateral.slide.start;
        let lift_at =
            |at: DVec3| context.height(at - lateral.slide.start) - context.height(motion).max(0.0);
        let lift = lift_at(lateral.slide.end.at);
        // A ceiling may have turned it back down.
        let peak = (lateral.slide.corners.iter()).fold(lift, |most, &it| most.max(lift_at(it)));
        let is_pinned =
            || context.horizontal(moved).length() <= mover.noise() + mover.f32_ulp.length();
        let highest = || context.max_rise_over(context.horizontal(motion).length()) + mover.padding;
        peak > mover.noise()
            && lateral.obstacles().next().is_some()
            && (lift > mover.noise() && is_pinned() || peak > highest())
    }

    /// Like [`run`](Self::run), but the round foot does not roll onto an edge that is over the step
    /// limit above `base`. The result replaces `lateral`.
    #[inline]
    pub fn run_from(
        &self,
        lateral: &mut LateralMove<'a, Id>,
        base: &Surface,
        from: &ContactSet<Id>,
        motion: DVec3,
    ) {
        let context = self.context;
        let is_high_edge = |contact: &Contact<Id>| {
            let point = contact.point.as_dvec3();
            context.is_walkable(contact)
                && context.height(point - base.top(context.up)) > context.step_limit_at(contact)
                && (context.outward(contact))
                    .is_some_and(|outward| context.face_beside(point, outward).is_none())
        };
        self.run_in(lateral, from, motion);
        if lateral.slide.contacts.iter().any(is_high_edge) {
            self.limited_by(base).run_in(lateral, from, motion);
        }
    }
}

impl<Id: Copy + Eq + Debug> PlaneRules<Id> for WalkPlaneRules<'_, Id> {
    #[inline]
    fn normals(&self, near: &NearContact<Id>) -> [Option<DVec3>; 2] {
        let wall = self.wall(&near.contact());
        let is_vertical = near.normal().dot(self.context.up).abs() < VERTICAL;
        let wall_is_enough = self.context.config.planar || (is_vertical && wall.is_some());
        [wall, (!wall_is_enough).then(|| near.normal())]
    }

    #[inline]
    fn free_axis(&self) -> Option<DVec3> {
        (!self.context.config.planar).then_some(self.context.up)
    }
}

/// A horizontal move that was made.
pub(crate) struct LateralMove<'a, Id> {
    pub slide: Slide<Id>,
    pub(super) rules: WalkPlaneRules<'a, Id>,
}

impl<'a, Id: Copy + Eq + Debug> LateralMove<'a, Id> {
    /// A move that has not left `start`.
    #[inline(always)]
    pub fn at(context: &'a CharacterContext<'a, Id>, start: DVec3) -> Self {
        Self {
            slide: Slide::at(start),
            rules: WalkPlaneRules::off_ground(context),
        }
    }

    /// The contacts that stood in the way.
    #[inline]
    pub fn obstacles(&self) -> impl Iterator<Item = &Contact<Id>> {
        (self.slide.contacts.iter()).filter(|contact| self.rules.wall(contact).is_some())
    }

    /// Whether an obstacle faces up, as a steep slope does and a wall does not.
    #[inline]
    pub fn met_a_slope(&self) -> bool {
        let context = self.rules.context;
        (self.obstacles()).any(|it| context.height(it.normal.as_dvec3()) > MIN_SUPPORT_UP_DOT)
    }

    /// What the walls leave of a horizontal `velocity` that is relative to `frame`. A wall that recedes
    /// leaves as much as it takes to follow it.
    #[inline]
    pub fn clip(&self, velocity: DVec3, frame: DVec3) -> DVec3 {
        if self.slide.contacts.is_empty() || velocity == DVec3::ZERO {
            return velocity;
        }
        let context = self.rules.context;
        let plane = |contact: &Contact<Id>| {
            let wall = self.rules.wall(contact)?;
            Some((wall, context.receding_speed(contact, wall, frame)))
        };
        clip_moving(velocity, self.slide.contacts.iter().filter_map(plane))
    }

    /// What the walls leave of an inherited velocity. Other characters may be riding along. A wall that
    /// goes along, such as a door in a train, only pushes, as it would in a still room.
    pub fn clip_frame(&self, frame: DVec3) -> DVec3 {
        if frame == DVec3::ZERO {
            return frame;
        }
        let context = self.rules.context;
        let ride = PlatformMove::steady(frame.as_vec3(), 0.0);
        let goes_along = |contact: &Contact<Id>| {
            context.kind(contact) == ContactKind::Character
                || ride.carries(context.motion_of(contact.collider), contact.point)
        };
        let plane = |contact: &Contact<Id>| {
            let wall = self.rules.wall(contact).filter(|_| !goes_along(contact))?;
            Some((wall, context.receding_speed(contact, wall, DVec3::ZERO)))
        };
        clip_moving(frame, self.slide.contacts.iter().filter_map(plane))
    }
}
