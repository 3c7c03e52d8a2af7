//! Crouching, standing up, and asking whether there is room.

use glam::Vec3;

use super::Character;
use crate::character::context::CharacterContext;
use crate::character::data::CharacterState;
use crate::character::moves::WalkPlaneRules;
use crate::contract::PhysicsQuery;
use crate::error::Error;
use crate::stages::{MoveContext, push_out};

/// How far standing up may shift the feet, as a share of the radius. It clears a wall that leans in by
/// a few degrees, and is too little to be seen.
const MAX_SHIFT: f64 = 0.1;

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

    /// Makes the character `height` tall if there is room. Shrinking always succeeds.
    ///
    /// The feet stay planted, unless a shift of up to a tenth of the radius is all that it takes to
    /// stand up, as beside a wall that leans in.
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
        if height <= state.height {
            state.height = height;
            return Ok(Fit::Fits);
        }
        let mut fit = self.room_to_grow(world, state, state.position, height)?;
        if let Fit::Blocked(_) = fit
            && let Some(position) = self.shifted_to_fit(world, state, height)
            && self.room_to_grow(world, state, position, height) == Ok(Fit::Fits)
        {
            (state.position, fit) = (position, Fit::Fits);
        }
        if fit == Fit::Fits {
            state.height = height;
        }
        Ok(fit)
    }

    /// Whether the character can grow to `height` with its feet at `position`.
    fn room_to_grow<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &CharacterState,
        position: Vec3,
        height: f32,
    ) -> Result<Fit<W::ColliderId>, Error> {
        let placed = CharacterState { position, ..*state };
        match self.ceiling_within(world, &placed, height - state.height) {
            Some(ceiling) => Ok(Fit::Blocked(ceiling)),
            None => self.fits(world, state, position, height),
        }
    }

    /// The nearest place for the feet at which `height` is clear, if that is a small shift away.
    fn shifted_to_fit<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &CharacterState,
        height: f32,
    ) -> Option<Vec3> {
        let tall = self.capsule(&CharacterState { height, ..*state });
        let mover = MoveContext::new(&world, tall, &self.config.mover);
        let up = state.up.as_dvec3().normalize();
        let context = CharacterContext::new(mover, up, &self.config, self.cos_max_slope);
        let start = mover.contacts_at(mover.start());
        let rules = WalkPlaneRules::off_ground(&context);
        Some(push_out(&mover, &rules, &start, MAX_SHIFT * mover.radius)?.as_vec3())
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
