//! What every part of a step shares: the capsule, up, and the limits.

use core::fmt::Debug;

use glam::DVec3;

use super::budget::Budget;
use super::data::{CharacterConfig, GroundFeature, Surface};
use super::rules::Rules;
use crate::contract::PhysicsQuery;
use crate::stages::{Contact, ContactSet, MoveContext, NearContact, Slide, TruePlanes};
use crate::support::math::sqrt;
use crate::tolerances::{
    HEIGHT_SLACK, NEARLY_LEVEL, SLOPE_SLACK, SUPPORT_GAP, VERTICAL, same_normal,
};

/// The head glides under a ceiling that is within 45° of level.
const CEILING_UP_DOT: f64 = -core::f64::consts::FRAC_1_SQRT_2;

/// What a contact is to the character.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ContactKind {
    /// It lifts the character, and can be its ground.
    Walkable,
    /// A steep slope, a wall or an overhang. It blocks, and may be the edge of a step.
    Steep,
    /// It presses the character down.
    Ceiling,
    /// Another character. It blocks, and is no step.
    Character,
}

/// The character in its world, for the length of one step.
pub(super) struct CharacterContext<'a, Id> {
    pub mover: MoveContext<'a, Id>,
    pub up: DVec3,
    pub config: &'a CharacterConfig,
    /// The least part along up of a walkable normal.
    walkable_up_dot: f64,
    pub rules: Option<&'a Rules<'a, Id>>,
    /// Questions between steps have none.
    pub budget: Option<&'a Budget>,
    /// Whether the world has not moved on since the character's last step.
    pub repeats_a_tick: bool,
}

impl<'a, Id: Copy + Eq + Debug> CharacterContext<'a, Id> {
    #[inline]
    pub fn new(
        mover: MoveContext<'a, Id>,
        up: DVec3,
        config: &'a CharacterConfig,
        cos: f64,
    ) -> Self {
        debug_assert!(up.is_normalized());
        Self {
            mover: mover.exact(),
            up,
            config,
            walkable_up_dot: cos * (1.0 - SLOPE_SLACK),
            rules: None,
            budget: None,
            repeats_a_tick: false,
        }
    }

    /// The same character in another view of the world.
    #[inline]
    pub fn among<'b>(
        &self,
        world: &'b dyn PhysicsQuery<ColliderId = Id>,
    ) -> CharacterContext<'b, Id>
    where
        'a: 'b,
    {
        CharacterContext {
            mover: MoveContext {
                world,
                ..self.mover
            },
            ..*self
        }
    }

    /// The part of `vector` along up.
    #[inline]
    pub fn height(&self, vector: DVec3) -> f64 {
        vector.dot(self.up)
    }

    /// `vector` without its part along up.
    #[inline]
    pub fn horizontal(&self, vector: DVec3) -> DVec3 {
        vector - self.up * vector.dot(self.up)
    }

    /// Whether the queries have run out, so that the world's answers are worth nothing.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.budget.is_some_and(Budget::is_spent)
    }

    /// Measures into `nearby` what is round the capsule when its feet are `at`.
    #[inline]
    pub fn look_into(&self, nearby: &mut ContactSet<Id>, at: DVec3) {
        nearby.measure(&self.mover, at, self.mover.padding);
    }

    /// The centre of the foot, for `feet`.
    #[inline]
    pub fn foot(&self, feet: DVec3) -> DVec3 {
        feet + self.up * self.mover.radius
    }

    /// The point of `near`, which was measured from `feet`. Unlike the reported one, it is not rounded.
    #[inline]
    pub fn exact_point(&self, feet: DVec3, near: &NearContact<Id>) -> DVec3 {
        let (foot, up_dot) = (self.foot(feet), self.height(near.normal()));
        let along_axis = match up_dot > VERTICAL {
            true => 0.0,
            false => {
                self.height(near.point.as_dvec3() - foot)
                    + up_dot * (self.mover.radius - near.depth())
            }
        };
        foot + self.up * along_axis - near.normal() * (self.mover.radius - near.depth())
    }

    /// The horizontal direction from a surface with this `normal` toward the capsule's axis.
    #[inline]
    pub fn outward(&self, normal: DVec3) -> DVec3 {
        self.horizontal(normal).normalize_or_zero()
    }

    /// The cosine of the character's own slope limit.
    #[inline]
    pub fn cos_max_slope(&self) -> f64 {
        self.walkable_up_dot
    }

    /// Whether `normal` is within the character's own slope limit.
    #[inline]
    pub fn is_within_slope_limit(&self, normal: DVec3) -> bool {
        normal.dot(self.up) >= self.walkable_up_dot
    }

    /// Whether `contact` is within its surface's slope limit.
    #[inline]
    pub fn is_walkable(&self, contact: &Contact<Id>) -> bool {
        let limit = self.rules.and_then(|rules| rules.walkable_up_dot(contact));
        self.height(contact.normal.as_dvec3()) >= limit.unwrap_or(self.walkable_up_dot)
    }

    /// Whether the foot touches `ground` at an angle that it can walk up.
    #[inline]
    pub fn rests_at_walkable_angle(&self, ground: &Surface) -> bool {
        self.is_within_slope_limit(ground.contact_normal.as_dvec3())
            || self.rules.is_some() && ground.feature == GroundFeature::Face
    }

    /// The level velocity at which `ground` carries without moving.
    #[inline]
    pub fn surface_velocity(&self, collider: Id, ground: &Surface) -> DVec3 {
        self.rules.map_or(DVec3::ZERO, |rules| {
            let response = rules.response(&Contact::new(collider, ground.point, ground.normal));
            self.horizontal(response.surface_velocity.as_dvec3())
        })
    }

    #[inline]
    pub fn is_character(&self, contact: &Contact<Id>) -> bool {
        self.mover.world.is_character(contact.collider)
            || self.rules.is_some_and(|rules| rules.is_character(contact))
    }

    /// The one place that decides what a contact is.
    #[inline]
    pub fn kind(&self, contact: &Contact<Id>) -> ContactKind {
        let normal = contact.normal.as_dvec3();
        if self.is_character(contact) {
            ContactKind::Character
        } else if self.is_walkable(contact) {
            ContactKind::Walkable
        } else if self.height(normal) < CEILING_UP_DOT {
            ContactKind::Ceiling
        } else {
            ContactKind::Steep
        }
    }

    /// Whether `contact` is on a nearly level floor that the rules call unwalkable. It stops a fall and can be
    /// crossed, but is no ground.
    #[inline]
    pub fn is_forbidden_floor(&self, contact: &Contact<Id>) -> bool {
        self.rules.is_some()
            && same_normal(contact.normal, self.up, NEARLY_LEVEL)
            && self.kind(contact) == ContactKind::Steep
    }

    /// How much of the horizontal `motion` a walk on `ground` makes.
    #[inline]
    pub fn pace(&self, ground: &Surface, motion: DVec3) -> f64 {
        let is_held_level = self.config.flat_foot && ground.feature == GroundFeature::Edge;
        match self.config.constant_ground_speed && !is_held_level {
            true => ground.level_share(motion, self.up),
            false => 1.0,
        }
    }

    /// The most that walkable ground rises over a horizontal `distance`.
    pub fn max_rise_over(&self, distance: f64) -> f64 {
        let steepest = self.rules.map_or(1.0, |rules| rules.notes.steepest());
        let cos = self.walkable_up_dot.min(steepest);
        distance * sqrt(1.0 - cos * cos) / cos
    }

    /// The contacts of `nearby` that are close enough to support the character.
    #[inline]
    pub fn touching<'n>(
        &'n self,
        nearby: &'n ContactSet<Id>,
    ) -> impl Iterator<Item = &'n NearContact<Id>> + Clone {
        let max_gap = SUPPORT_GAP * self.mover.tolerance;
        (nearby.contacts.iter()).filter(move |near| {
            -near.depth() <= max_gap
                || -near.depth() <= max_gap + 2.0 * self.mover.f32_ulp.max_element()
        })
    }

    /// The doubt in a height that is measured between two points of the world.
    #[inline]
    pub fn slack(&self) -> f64 {
        HEIGHT_SLACK * self.mover.tolerance + self.mover.rounding_along(self.up)
    }

    /// The highest rise that counts as within the step limit.
    #[inline]
    pub fn step_limit(&self) -> f64 {
        f64::from(self.config.max_step).max(self.mover.tolerance) + self.slack()
    }

    /// The step limit for what `contact` lies on.
    #[inline]
    pub fn step_limit_at(&self, contact: &Contact<Id>) -> f64 {
        match self.rules.is_none_or(|rules| rules.is_steppable(contact)) {
            true => self.step_limit(),
            false => self.mover.tolerance + self.slack(),
        }
    }

    /// A move of the free mover.
    #[inline(always)]
    pub fn slide(&self, from: &ContactSet<Id>, motion: DVec3) -> Slide<Id> {
        let mut slide = Slide::at(from.at);
        slide.run(&self.mover, &TruePlanes, from, motion, self.mover.padding);
        slide
    }
}
