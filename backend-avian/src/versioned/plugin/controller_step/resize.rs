//! Changes of height and radius. A controller shrinks before it moves. It grows after, when a rising floor
//! is no longer in it.

use avoidance_core::{
    Anchor, Capsule, Character, CharacterState, Error, Fit, Hit, Overlap, PhysicsQuery, glam,
};

use super::super::active::ActiveController;
use super::super::capsule::LocalCapsule;
use super::{Asked, ControllerStep, Id, Surroundings};

impl Asked {
    /// The wished radius and height, each only if `capsule` has another.
    fn new_size(&self, capsule: &LocalCapsule) -> (Option<f32>, Option<f32>) {
        (
            self.input.radius.filter(|&it| !capsule.has_radius(it)),
            self.input.height.filter(|&it| !capsule.has_height(it)),
        )
    }

    pub fn resizes(&self, capsule: &LocalCapsule) -> bool {
        self.new_size(capsule) != (None, None)
    }

    /// Takes a smaller wished radius or height, which needs no room.
    pub(super) fn shrink(
        &self,
        capsule: &LocalCapsule,
        character: &mut Character,
        state: &mut CharacterState,
    ) -> Result<(), Error> {
        if !self.resizes(capsule) {
            return Ok(());
        }
        let (radius, height) = self.new_size(capsule);
        let radius = radius.unwrap_or(character.radius());
        // A later step starts from this size, so the settings must allow it.
        Character::new(
            radius,
            height.unwrap_or(state.height()),
            *character.config(),
        )?;
        if radius < character.radius() {
            _ = character.set_radius(&Nothing, state, radius)?;
        }
        if let Some(height) = height.filter(|&it| it < state.height()) {
            let anchor = self.anchor(state);
            _ = character.resize_from(&Nothing, state, height, anchor)?;
        }
        Ok(())
    }

    /// About another anchor than the feet, it would leave the floor or grow into it.
    fn anchor(&self, state: &CharacterState) -> Anchor {
        if state.is_grounded() {
            Anchor::Feet
        } else {
            self.input.anchor
        }
    }
}

impl ControllerStep {
    /// Takes a greater wished height and then a greater radius, or says what is in the way.
    pub(super) fn grow(
        &self,
        entry: &ActiveController,
        around: Surroundings,
        character: &mut Character,
        state: &mut CharacterState,
    ) -> Result<Option<Id>, Error> {
        let (radius, height) = self.asked.new_size(&self.capsule.local);
        let (surfaces, mut blocker) = (&around.scenery.surfaces, None);
        if let Some(height) = height {
            let world = self
                .character
                .solid_parts(self.obstacles(entry, around), state, surfaces);
            let anchor = self.asked.anchor(state);
            blocker = blocker_of(character.resize_from(&world, state, height, anchor)?);
        }
        // Under a ceiling it may still be too short for the radius.
        if let Some(radius) = radius.filter(|&it| 2.0 * it <= state.height()) {
            let obstacles = self.obstacles_at_radius(entry, around, radius);
            let world = self.character.solid_parts(obstacles, state, surfaces);
            *character = Character::new(character.radius(), state.height(), *character.config())?;
            blocker = blocker.or(blocker_of(character.set_radius(&world, state, radius)?));
            self.hold(state);
        }
        Ok(blocker)
    }
}

fn blocker_of(fit: Fit<Id>) -> Option<Id> {
    match fit {
        Fit::Fits => None,
        Fit::Blocked(id) => Some(id),
    }
}

/// The world for a change that needs no room.
struct Nothing;

impl PhysicsQuery for Nothing {
    type ColliderId = ();

    fn capsule_cast(
        &self,
        _: &Capsule,
        _: glam::Vec3,
        _: f32,
        _: &dyn Fn(()) -> bool,
    ) -> Option<Hit<()>> {
        None
    }

    fn overlap_capsule(&self, _: &Capsule, _: &mut dyn FnMut(Overlap<()>)) {}
}
