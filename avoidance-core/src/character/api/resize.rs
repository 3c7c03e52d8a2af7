//! Crouching, standing up, and asking whether there is room.

use glam::{DVec3, Vec3};

use super::definition::Character;

use crate::character::data::CharacterState;
use crate::character::moves::Upright;
use crate::contract::PhysicsQuery;
use crate::error::Error;
use crate::geometry::Capsule;
use crate::stages::push_out;

/// How far standing up may shift the feet, as a share of the radius. It clears a wall that leans in by
/// a few degrees, and is too little to be seen.
const MAX_SHIFT: f64 = 0.1;

/// How far a wider character may be moved, as a multiple of the growth. It clears a corner of 60°.
const MAX_SHIFT_PER_GROWTH: f64 = 2.0;

/// The part of a character that stays where it is when its height changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Anchor {
    /// For crouching on the ground.
    #[default]
    Feet,
    /// For curling up in the air or in water.
    Center,
    /// For a crouch jump, which pulls the feet up.
    Head,
}

impl Anchor {
    /// How far up the character it is, as a share of the height.
    const fn share(self) -> f64 {
        match self {
            Self::Feet => 0.0,
            Self::Center => 0.5,
            Self::Head => 1.0,
        }
    }
}

impl CharacterState {
    /// Changes the height about `anchor`, and gives how much lower the feet are.
    pub(crate) fn set_height(&mut self, height: f32, anchor: Anchor) -> f64 {
        let drop = (f64::from(height) - f64::from(self.height)) * anchor.share();
        self.set_exact_position(self.exact_position() - self.up.as_dvec3() * drop);
        self.height = height;
        drop
    }
}

/// Whether there is room for a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Fit<Id> {
    /// There is.
    Fits,
    /// This collider is in the way.
    Blocked(Id),
}

impl<Id> Fit<Id> {
    /// What is in the way, if anything.
    pub fn blocker(self) -> Option<Id> {
        match self {
            Self::Fits => None,
            Self::Blocked(collider) => Some(collider),
        }
    }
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
        let mut asked = CharacterState { height, ..*state };
        asked.set_position(position);
        self.validate(&asked)?;
        Ok(self.blocker(world, &asked).map_or(Fit::Fits, Fit::Blocked))
    }

    /// Makes the character `height` tall if there is room. Shrinking always succeeds.
    ///
    /// The feet stay planted, unless a shift of up to a tenth of the radius is all that it takes to
    /// stand up, as beside a wall that leans in.
    ///
    /// # Errors
    ///
    /// A height that [`new`](Self::new) refuses, or a bad state.
    #[doc(alias = "crouch")]
    pub fn resize<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &mut CharacterState,
        height: f32,
    ) -> Result<Fit<W::ColliderId>, Error> {
        self.resize_from(world, state, height, Anchor::Feet)
    }

    /// Makes a [`resize`](Self::resize) in which `anchor` stays where it is. Growing from the head is
    /// blocked by a floor under the feet.
    ///
    /// # Errors
    ///
    /// A height that [`new`](Self::new) refuses, or a bad state.
    #[doc(alias = "crouch_jump")]
    pub fn resize_from<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &mut CharacterState,
        height: f32,
        anchor: Anchor,
    ) -> Result<Fit<W::ColliderId>, Error> {
        self.check_size(self.radius, height)?;
        let mut resized = *state;
        let drop = resized.set_height(height, anchor);
        self.validate(&resized)?;
        let fit = match height <= state.height {
            true => Fit::Fits,
            false => self.grow(world, state.height, &mut resized, drop as f32),
        };
        if fit == Fit::Fits {
            *state = resized;
        }
        Ok(fit)
    }

    /// Gives the character another `radius` if there is room for the one of `state`. Shrinking always
    /// succeeds. To grow beside a wall, it moves away by up to twice the growth.
    ///
    /// # Errors
    ///
    /// A radius that [`new`](Self::new) refuses with the state's height, or a bad state.
    pub fn set_radius<W: PhysicsQuery + ?Sized>(
        &mut self,
        world: &W,
        state: &mut CharacterState,
        radius: f32,
    ) -> Result<Fit<W::ColliderId>, Error> {
        self.check_size(radius, state.height)?;
        let resized = Self::new(radius, self.height.max(2.0 * radius), self.config)?;
        resized.validate(state)?;
        let growth = f64::from(radius - self.radius);
        if let Some(blocker) = (growth > 0.0)
            .then(|| resized.blocker(world, state))
            .flatten()
        {
            let reach = MAX_SHIFT_PER_GROWTH * growth + f64::from(self.config.mover.tolerance);
            match resized.shifted_to_fit(world, state, reach) {
                Some(position) => state.set_exact_position(position),
                None => return Ok(Fit::Blocked(blocker)),
            }
        }
        *self = resized;
        Ok(Fit::Fits)
    }

    /// Whether a character that was `old_height` tall can become `grown`, with its feet lower by `drop`.
    /// It may shift `grown` a little.
    fn grow<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        old_height: f32,
        grown: &mut CharacterState,
        drop: f32,
    ) -> Fit<W::ColliderId> {
        let blocker_at = |position: DVec3| {
            let mut placed = *grown;
            placed.set_exact_position(position);
            let short = CharacterState {
                height: old_height,
                ..placed
            };
            let short = self.capsule(&short).translated(grown.up * drop);
            (self.first_passed(world, &short, grown.up, grown.height - old_height - drop))
                .or_else(|| self.first_passed(world, &short, -grown.up, drop))
                .or_else(|| self.blocker(world, &placed))
        };
        let Some(blocker) = blocker_at(grown.exact_position()) else {
            return Fit::Fits;
        };
        let shifted = self.shifted_to_fit(world, grown, MAX_SHIFT * f64::from(self.radius));
        match shifted.filter(|&position| blocker_at(position).is_none()) {
            Some(position) => {
                grown.set_exact_position(position);
                Fit::Fits
            }
            None => Fit::Blocked(blocker),
        }
    }

    /// What the character of `state` is too deep in.
    fn blocker<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &CharacterState,
    ) -> Option<W::ColliderId> {
        let mover = self.context(&world, state).mover;
        let deepest = *mover.contacts_at(state.exact_position()).contacts.first()?;
        (deepest.depth() > mover.depenetration_depth()).then_some(deepest.collider)
    }

    /// The nearest place for the feet at which the character of `state` is clear, if that is within `reach`.
    fn shifted_to_fit<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &CharacterState,
        reach: f64,
    ) -> Option<DVec3> {
        let context = self.context(&world, state);
        let start = context.mover.contacts_at(state.exact_position());
        let position = push_out(&context.mover, &Upright(&context), &start, reach)?;
        (self
            .config
            .mover
            .check_range("position", position.as_vec3())
            .is_ok())
        .then_some(position)
    }

    /// What an end of `capsule` would pass as it grows by `growth` in `direction`. An overlap alone would
    /// miss it on an engine that reports no deep ones.
    fn first_passed<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        capsule: &Capsule,
        direction: Vec3,
        growth: f32,
    ) -> Option<W::ColliderId> {
        let thin = capsule.with_radius(self.radius - self.config.mover.padding);
        let hit =
            (growth > 0.0).then(|| world.capsule_cast(&thin, direction, growth, &|_| true))??;
        Some(hit.collider)
    }
}
