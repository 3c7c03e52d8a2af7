//! Crouching, standing up, and asking whether there is room.

use glam::Vec3;

use super::Character;
use crate::character::data::CharacterState;
use crate::contract::PhysicsQuery;
use crate::error::Error;
use crate::stages::MoveContext;

/// Whether there is room for a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Fit<Id> {
    /// There is.
    Fits,
    /// This collider is in the way.
    Blocked(Id),
}

impl Character {
    /// Whether the character of `state` would be clear with its feet at `position` and this `height`.
    ///
    /// # Errors
    ///
    /// A position or height that is not finite or out of range, or a height under twice the radius.
    pub fn fits<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &CharacterState,
        position: Vec3,
        height: f32,
    ) -> Result<Fit<W::ColliderId>, Error> {
        let asked = CharacterState {
            position,
            height,
            ..*state
        };
        self.validate(&asked)?;
        let mover = MoveContext::new(&world, self.capsule(&asked), &self.config().mover);
        Ok(match mover.contacts_at(mover.start()).contacts.first() {
            Some(deepest) if deepest.depth() > mover.depenetration_depth() => {
                Fit::Blocked(deepest.collider)
            }
            _ => Fit::Fits,
        })
    }

    /// Makes the character `height` tall with its feet planted, if there is room. Shrinking always
    /// succeeds.
    ///
    /// # Errors
    ///
    /// As [`fits`](Self::fits).
    #[doc(alias = "crouch")]
    pub fn resize<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &mut CharacterState,
        height: f32,
    ) -> Result<Fit<W::ColliderId>, Error> {
        self.validate(&CharacterState { height, ..*state })?;
        let fit = if height <= state.height {
            Fit::Fits
        } else if let Some(ceiling) = self.ceiling_within(world, state, height - state.height) {
            Fit::Blocked(ceiling)
        } else {
            self.fits(world, state, state.position, height)?
        };
        if fit == Fit::Fits {
            state.height = height;
        }
        Ok(fit)
    }

    /// What the head would pass on its way up by `growth`. An overlap alone would miss it on an
    /// engine that reports no deep ones.
    fn ceiling_within<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &CharacterState,
        growth: f32,
    ) -> Option<W::ColliderId> {
        let thin = self
            .capsule(state)
            .with_radius(self.radius() - self.config().mover.padding);
        Some(
            world
                .capsule_cast(&thin, state.up, growth, &|_| true)?
                .collider,
        )
    }
}
