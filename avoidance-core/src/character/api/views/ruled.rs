//! The part of a world that a game's [`ContactRules`] call solid.

use core::fmt::Debug;

use glam::Vec3;

use super::one_way::{Foot, OneWay, OneWayColliders};
use super::piecewise::{MAX_ADVANCES, PiecewiseCast, earlier, farther_by};
use crate::character::api::definition::Character;
use crate::character::data::{CharacterState, ContactRules, Input, Solidity};
use crate::character::rules::{MAX_NOTED, Notes, Rules};
use crate::contract::{Hit, Overlap, PhysicsQuery, forward_to_world};
use crate::error::Error;
use crate::geometry::Capsule;
use crate::stages::Contact;
use crate::tolerances::NOISE;

impl Character {
    /// What `rules` leave of `world` for the character of `state`: nothing that they ignore, and one-way
    /// colliders only under its foot.
    ///
    /// It is for [`resize`](Self::resize), [`fits`](Self::fits) and other questions between steps. To
    /// step, use [`step_with_rules`](Self::step_with_rules).
    pub fn solid_parts<'a, W: PhysicsQuery, R: ContactRules<W::ColliderId>>(
        &self,
        world: W,
        state: &CharacterState,
        rules: &'a R,
    ) -> impl PhysicsQuery<ColliderId = W::ColliderId> + use<'a, W, R> {
        SolidParts::new(self, world, state, &Input::velocity(Vec3::ZERO, 0.0), rules)
    }

    /// Runs `tick` on what the rules leave of `world` for a step from this state by this input, if there are any. It
    /// gives the first of their answers that was refused.
    #[inline(always)]
    pub(in crate::character) fn under_rules<Id: Copy + Eq + Debug>(
        &self,
        world: &dyn PhysicsQuery<ColliderId = Id>,
        rules: Option<(&dyn ContactRules<Id>, &CharacterState, &Input)>,
        mut tick: impl FnMut(&dyn PhysicsQuery<ColliderId = Id>, Option<&Rules<Id>>),
    ) -> Option<Error> {
        let Some((hook, state, input)) = rules else {
            tick(world, None);
            return None;
        };
        self.under_hook(world, hook, (state, input), &mut tick)
    }

    #[inline(never)]
    fn under_hook<Id: Copy + Eq + Debug>(
        &self,
        world: &dyn PhysicsQuery<ColliderId = Id>,
        hook: &dyn ContactRules<Id>,
        (state, input): (&CharacterState, &Input),
        tick: &mut RuledTick<Id>,
    ) -> Option<Error> {
        let notes = &Notes::new(self.config().mover.max_speed());
        let rules = Rules { hook, notes };
        tick(&self.ruled_view(world, rules, state, input), Some(&rules));
        notes.error()
    }

    /// What `rules` leave of `world` for a step from `state` by `input`.
    #[inline(never)]
    fn ruled_view<'a, Id: Copy + Eq + Debug>(
        &self,
        world: &'a dyn PhysicsQuery<ColliderId = Id>,
        rules: Rules<'a, Id>,
        state: &CharacterState,
        input: &Input,
    ) -> OneWay<Ruled<'a, Id>, &'a Notes<Id>> {
        let (foot, capsule) = Foot::at_start(self, state, input);
        let ruled = Ruled {
            world,
            rules,
            radius: self.radius(),
            noise: NOISE as f32 * self.config().mover.tolerance,
        };
        let mut view = OneWay::new(ruled, rules.notes, foot);
        view.foot = view.find_entered(capsule);
        view
    }
}

type RuledTick<'f, Id> = dyn FnMut(&dyn PhysicsQuery<ColliderId = Id>, Option<&Rules<Id>>) + 'f;

/// It owns what the two views below it borrow.
struct SolidParts<'a, W: PhysicsQuery, R> {
    world: W,
    hook: &'a R,
    notes: Notes<W::ColliderId>,
    foot: Foot<W::ColliderId>,
    radius: f32,
    noise: f32,
}

impl<'a, W: PhysicsQuery, R: ContactRules<W::ColliderId>> SolidParts<'a, W, R> {
    #[inline(never)]
    fn new(
        character: &Character,
        world: W,
        state: &CharacterState,
        input: &Input,
        hook: &'a R,
    ) -> Self {
        let config = &character.config().mover;
        let notes = Notes::new(config.max_speed());
        let rules = Rules {
            hook,
            notes: &notes,
        };
        Self {
            foot: character.ruled_view(&world, rules, state, input).foot,
            world,
            hook,
            notes,
            radius: character.radius(),
            noise: NOISE as f32 * config.tolerance,
        }
    }

    fn rules(&self) -> Rules<'_, W::ColliderId> {
        Rules {
            hook: self.hook,
            notes: &self.notes,
        }
    }

    fn view(&self) -> OneWay<Ruled<'_, W::ColliderId>, &Notes<W::ColliderId>> {
        let ruled = Ruled {
            world: &self.world,
            rules: self.rules(),
            radius: self.radius,
            noise: self.noise,
        };
        OneWay::new(ruled, &self.notes, self.foot)
    }
}

impl<W: PhysicsQuery, R: ContactRules<W::ColliderId>> PhysicsQuery for SolidParts<'_, W, R> {
    type ColliderId = W::ColliderId;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Self::ColliderId) -> bool,
    ) -> Option<Hit<Self::ColliderId>> {
        (self.view()).capsule_cast(capsule, direction, distance, accept)
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Self::ColliderId>)) {
        self.view().overlap_capsule(capsule, visit);
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(Self::ColliderId) -> bool,
        visit: &mut dyn FnMut(Overlap<Self::ColliderId>) -> f32,
    ) {
        self.view().deepest_overlaps(capsule, accept, visit);
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Self::ColliderId>),
    ) {
        self.view().focus(capsule, travel, run);
    }

    fn is_character(&self, collider: Self::ColliderId) -> bool {
        self.notes.has(collider, Solidity::Character) || self.world.is_character(collider)
    }

    forward_to_world!(motion, moving_colliders);
}

impl<Id: Copy + Eq> OneWayColliders<Id> for &Notes<Id> {
    fn contains(&self, collider: Id) -> bool {
        self.has(collider, Solidity::OneWay)
    }

    fn is_empty(&self) -> bool {
        !self.has_any(Solidity::OneWay)
    }
}

/// A world without its ignored pieces. It puts all that it meets to the rules, which notes it.
struct Ruled<'a, Id> {
    world: &'a dyn PhysicsQuery<ColliderId = Id>,
    rules: Rules<'a, Id>,
    radius: f32,
    noise: f32,
}

impl<Id: Copy + Eq + Debug> Ruled<'_, Id> {
    fn is_solid(&self, collider: Id, point: Vec3, normal: Vec3) -> bool {
        let response = self.rules.response(&Contact::new(collider, point, normal));
        response.solidity != Solidity::Ignored
    }

    /// The first hit among the colliders that have no ignored piece. What the rules say of a hit can
    /// rule out its collider, and the cast is then made again.
    fn cast_whole(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Id) -> bool,
    ) -> Option<Hit<Id>> {
        let is_whole = |it| accept(it) && !self.rules.notes.has(it, Solidity::Ignored);
        let cast = || (self.world).capsule_cast(capsule, direction, distance, &is_whole);
        for _ in 0..MAX_NOTED {
            let hit = cast()?;
            if self.is_solid(hit.collider, hit.point, hit.normal) && is_whole(hit.collider) {
                return Some(hit);
            }
        }
        cast()
    }

    /// The first hit on a solid piece of the other colliders.
    fn cast_pieces(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Id) -> bool,
    ) -> Option<Hit<Id>> {
        let accept = |it| self.rules.notes.has(it, Solidity::Ignored) && accept(it);
        let cast = PiecewiseCast {
            world: self.world,
            // Half the advances cover the distance, and the rest serve to close in on pieces.
            margin: (self.radius / 2.0).max(2.0 * distance / MAX_ADVANCES as f32),
            noise: self.noise,
            accept: &accept,
            is_solid: &|_, it| self.is_solid(it.collider, it.point, it.normal),
        };
        // Past the last advance all pieces count as solid, which is the safe side.
        cast.run(capsule, direction, distance)
            .unwrap_or_else(|free| {
                let here = capsule.translated(direction * free);
                let hit = (self.world).capsule_cast(&here, direction, distance - free, &accept)?;
                Some(farther_by(hit, free))
            })
    }
}

impl<Id: Copy + Eq + Debug> PhysicsQuery for Ruled<'_, Id> {
    type ColliderId = Id;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(Id) -> bool,
    ) -> Option<Hit<Id>> {
        let whole = self.cast_whole(capsule, direction, distance, accept);
        if !self.rules.notes.has_any(Solidity::Ignored) {
            return whole;
        }
        let reach = whole.map_or(distance, |hit| hit.distance);
        earlier(whole, self.cast_pieces(capsule, direction, reach, accept))
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<Id>)) {
        self.world.overlap_capsule(capsule, &mut |overlap| {
            if self.is_solid(overlap.collider, overlap.point, overlap.normal) {
                visit(overlap);
            }
        });
    }

    /// It skips no shallow piece, or what the rules note would depend on the order of the colliders.
    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(Id) -> bool,
        visit: &mut dyn FnMut(Overlap<Id>) -> f32,
    ) {
        (self.world).deepest_overlaps(capsule, accept, &mut |overlap| {
            if self.is_solid(overlap.collider, overlap.point, overlap.normal) {
                visit(overlap);
            }
            0.0
        });
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = Id>),
    ) {
        self.world.focus(capsule, travel, &mut |world| {
            run(&Ruled {
                world,
                rules: self.rules,
                radius: self.radius,
                noise: self.noise,
            });
        });
    }

    fn is_character(&self, collider: Id) -> bool {
        self.rules.notes.has(collider, Solidity::Character) || self.world.is_character(collider)
    }

    forward_to_world!(motion);
}
