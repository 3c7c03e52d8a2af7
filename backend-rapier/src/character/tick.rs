//! A character's whole tick on rapier.

use avoidance_core::{
    Anchor, BodyStep, CharacterState, Contact, Error, Filtered, Fit, Input, Observer, PhysicsQuery,
    Response, Stepped,
};
use rapier3d::prelude::{Aabb, Collider, ColliderHandle};

use super::RapierCharacter;
use crate::RapierSets;
use crate::surroundings::Surroundings;

/// It notes the poses of what is within this many radii, beyond its own travel in a tick. A collider that
/// is slow enough to push it comes no farther than one.
const NOTED_RADII: f32 = 2.0;

/// What a game says of each surface.
type Rules<'a> = &'a dyn Fn(&Contact<ColliderHandle>, &Collider) -> Response;

impl RapierCharacter {
    /// Moves it through one tick, right after rapier's step. The input's `dt` is the time that rapier
    /// has simulated since the last tick.
    ///
    /// # Errors
    ///
    /// As [`Character::step`](avoidance_core::Character::step), or a body that is gone or no longer
    /// kinematic. Nothing has moved then.
    pub fn step<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        input: Input,
    ) -> Result<Stepped<ColliderHandle>, Error> {
        self.run(&mut world.into(), input, None)
    }

    /// Makes a [`step`](Self::step) in which `rules` say what each surface is, as
    /// [`ContactRules`](avoidance_core::ContactRules) do. They are also shown the collider.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step) and the core's [`step_with_rules`](avoidance_core::Character::step_with_rules).
    pub fn step_with_rules<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        input: Input,
        rules: impl Fn(&Contact<ColliderHandle>, &Collider) -> Response,
    ) -> Result<Stepped<ColliderHandle>, Error> {
        self.run(&mut world.into(), input, Some(&rules))
    }

    fn run(
        &mut self,
        sets: &mut RapierSets,
        input: Input,
        rules: Option<Rules>,
    ) -> Result<Stepped<ColliderHandle>, Error> {
        self.own.check(sets)?;
        let (character, mut state, dt) = (self.character, self.state, input.dt());
        let mass = self.mass.with_length_unit(sets.parameters.length_unit);
        let around = Surroundings::new(sets, &self.own, &self.poses, dt);
        let hook = |it: &Contact<ColliderHandle>| {
            rules.map_or(Response::SOLID, |rules| {
                rules(it, &sets.colliders[it.collider])
            })
        };
        // It shrinks before it moves. It grows after, when a rising floor is no longer in it.
        if self
            .wished_height
            .is_some_and(|(height, _)| height <= state.height())
        {
            self.resize(&around, &mut state)?;
        }
        let bodies = BodyStep::new(&character, &state, input, &mass, &self.mass_state)?;
        let world = bodies.view(around, &around);
        let mut sensors = self.sensors.take();
        let observer: &mut dyn Observer<ColliderHandle> = match &mut sensors {
            Some(tracker) => {
                tracker.begin(state.position());
                tracker
            }
            None => &mut (),
        };
        let stepped = match rules {
            Some(_) => character.step_with_rules(&world, &mut state, input, &hook, observer),
            None => character.step_with(&world, &mut state, input, observer),
        };
        self.sensors = sensors;
        let stepped = stepped?;
        let blocker = match self.wished_height {
            Some(_) => self.resize(&character.solid_parts(&world, &state, &hook), &mut state)?,
            None => None,
        };
        let ground = (stepped.ground().contact()).filter(|_| state.is_grounded());
        let solids = rules.map(|_| character.solid_parts(around, &state, &hook));
        let solid: &dyn PhysicsQuery<ColliderId = _> = solids.as_ref().map_or(&around, |it| it);
        let contacts = bodies.find_contacts(solid, &around, &state, stepped.contacts(), ground);
        drop((solids, world));
        if let Some(tracker) = &mut self.sensors {
            let sensors = Filtered::new(around.only_sensors(), |it| !around.is_character(it));
            tracker.finish(&sensors, &character.capsule(&state), dt)?;
        }

        self.shove =
            contacts.apply(&mut sets.dynamic_bodies(), &mut state, &mut self.mass_state)?;
        (self.state, self.resize_blocker) = (state, blocker);
        self.wished_height = self.wished_height.filter(|_| blocker.is_some());
        self.finish_tick(sets, dt);
        Ok(stepped)
    }

    /// Gives `state` the wished height, or says what is in the way.
    fn resize(
        &self,
        world: &impl PhysicsQuery<ColliderId = ColliderHandle>,
        state: &mut CharacterState,
    ) -> Result<Option<ColliderHandle>, Error> {
        let Some((height, anchor)) = self.wished_height else {
            return Ok(None);
        };
        // About another anchor it would leave the floor, or grow into it.
        let anchor = if state.is_grounded() {
            Anchor::Feet
        } else {
            anchor
        };
        Ok(
            match self.character.resize_from(world, state, height, anchor)? {
                Fit::Fits => None,
                Fit::Blocked(collider) => Some(collider),
            },
        )
    }

    pub(super) fn finish_tick(&mut self, sets: &mut RapierSets, dt: f32) {
        self.own.place(sets, &self.character, &self.state, dt);
        let travel = (self.state.velocity() + self.state.inherited_velocity()) * dt;
        let (low, high) = self.character.capsule(&self.state).swept_bounds(travel);
        let reach = NOTED_RADII * self.character.radius();
        self.poses.note(sets, &Aabb::new(low - reach, high + reach));
        let is_soft = |it: ColliderHandle| sets.colliders[it].deformable_mesh_ref().is_some();
        let is_near_soft_body = self.poses.colliders().any(is_soft);
        self.own.hide_from_solver(sets, is_near_soft_body);
    }
}
