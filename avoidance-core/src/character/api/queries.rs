//! Questions that a game asks about a character. None of them moves it.

use glam::Vec3;

use super::definition::Character;

use crate::character::data::{CharacterState, Ground};
use crate::contract::PhysicsQuery;
use crate::error::Error;
use crate::mover::{CapsuleShape, Mover, Swept, Touching, free_and_sweep};
use crate::stages::Contact;

/// What a character would come down on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroundBelow<Id> {
    /// How far the character can go straight down until it touches that.
    pub distance: f32,
    /// Where it would touch. On walkable ground the normal is the surface's own, also at an edge.
    pub contact: Contact<Id>,
    /// Whether it would stand there, by its own slope limit.
    pub is_walkable: bool,
}

impl Character {
    /// The first thing under the character of `state`, within `max_distance` of its foot. In a game
    /// with contact rules, ask this and the other questions of [`solid_parts`](Self::solid_parts).
    ///
    /// # Errors
    ///
    /// A state that [`step`](Self::step) would refuse, or a distance that is negative, not finite or
    /// out of range.
    #[doc(alias = "ground_distance", alias = "FindFloor", alias = "ground_check")]
    pub fn ground_below<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &CharacterState,
        max_distance: f32,
    ) -> Result<Option<GroundBelow<W::ColliderId>>, Error> {
        (self.mover(state)?).check_reach(state.position, "max_distance", max_distance)?;
        let context = self.context(&world, state);
        // A resting foot may be this far off its floor.
        let reach = f64::from(max_distance) + context.mover.tolerance;
        let (swept, end) = free_and_sweep(&context.mover, -context.up * reach);
        let Some(hit) = swept.hit else {
            return Ok(None);
        };
        let support = match &state.ground {
            Some(known) => context.support_as_before(&end, known),
            None => context.support(&end, None),
        };
        let (contact, is_walkable) = match support.ground() {
            Ground::Walkable(contact) => (contact, true),
            _ => (Contact::new(hit.collider, hit.point, hit.normal), false),
        };
        Ok(Some(GroundBelow {
            distance: hit.distance,
            contact,
            is_walkable,
        }))
    }

    /// The surfaces within `margin` of the character, whether or not it presses on them. See
    /// [`Mover::touching`].
    ///
    /// # Errors
    ///
    /// As [`ground_below`](Self::ground_below).
    pub fn touching<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &CharacterState,
        margin: f32,
    ) -> Result<Touching<W::ColliderId>, Error> {
        self.mover(state)?.touching(world, state.position, margin)
    }

    /// The nearest place for the feet to `position` at which the character of `state` is clear. See
    /// [`Mover::nearest_fit`].
    ///
    /// # Errors
    ///
    /// As [`ground_below`](Self::ground_below).
    pub fn nearest_fit<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &CharacterState,
        position: Vec3,
        max_distance: f32,
    ) -> Result<Option<Vec3>, Error> {
        (self.mover(state)?).nearest_fit(world, position, max_distance)
    }

    /// Where the character of `state` would stop if its feet went straight from `position` by
    /// `displacement`. See [`Mover::sweep`].
    ///
    /// # Errors
    ///
    /// A state that [`step`](Self::step) would refuse, or a start or end that is not finite or out of
    /// range.
    pub fn sweep<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &CharacterState,
        position: Vec3,
        displacement: Vec3,
    ) -> Result<Swept<W::ColliderId>, Error> {
        self.mover(state)?.sweep(world, position, displacement)
    }

    /// The free mover with the capsule of `state`, whose position is the feet.
    pub(crate) fn mover(&self, state: &CharacterState) -> Result<Mover, Error> {
        self.validate(state)?;
        let shape = CapsuleShape::new(self.radius, state.height)
            .with_axis(state.up)
            .with_offset(state.up * (state.height / 2.0));
        Mover::new(shape, self.config.mover)
    }
}
