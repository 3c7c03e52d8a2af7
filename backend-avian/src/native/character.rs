use avoidance_core::{CharacterConfig, Error, Fit, PhysicsQuery};

use super::super::bevy::math::{Quat, Vec3};
use super::super::{Contact, Ground, PushedBy, ToBevy, ToCore};

wrapper! {
    /// The core's [`Character`](avoidance_core::Character), in Bevy's vectors.
    ///
    #[doc = example!()]
    /// # use avoidance_avian::v0_7::{AvianWorld, Character, CharacterState, Gravity, bevy::prelude::*};
    /// fn walk(world: &AvianWorld, character: &Character, state: &mut CharacterState, dt: f32) -> Result {
    ///     let input = Gravity::new(20.0).input(state, Vec3::X * 5.0, None, dt);
    ///     if character.step(&world.view(), state, input)?.landed() {
    ///         info!("landed at {}", state.position());
    ///     }
    ///     Ok(())
    /// }
    /// ```
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    Character(avoidance_core::Character)
}

/// Lets the core's `set_radius` change this character.
impl std::ops::DerefMut for Character {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Character {
    /// A character whose capsule is `height` from tip to tip.
    ///
    /// # Errors
    ///
    /// As the core's [`new`](avoidance_core::Character::new).
    pub fn new(radius: f32, height: f32, config: CharacterConfig) -> Result<Self, Error> {
        avoidance_core::Character::new(radius, height, config).map(Self)
    }

    /// The state of a character whose lowest point is at `feet`.
    pub fn spawn(&self, feet: Vec3) -> CharacterState {
        CharacterState(self.0.spawn(feet.to_core()))
    }

    /// Moves `state` by one tick.
    ///
    /// # Errors
    ///
    /// As the core's [`step`](avoidance_core::Character::step).
    #[inline]
    pub fn step<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &mut CharacterState,
        input: Input,
    ) -> Result<Stepped<W::ColliderId>, Error> {
        self.0.step(world, &mut state.0, input.0).map(Stepped)
    }

    /// Changes the height with the feet planted, if there is room.
    ///
    /// # Errors
    ///
    /// As the core's [`resize`](avoidance_core::Character::resize).
    pub fn resize<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &mut CharacterState,
        height: f32,
    ) -> Result<Fit<W::ColliderId>, Error> {
        self.0.resize(world, &mut state.0, height)
    }

    /// Whether there is room to stand at `feet` with this `height`.
    ///
    /// # Errors
    ///
    /// As the core's [`fits`](avoidance_core::Character::fits).
    pub fn fits<W: PhysicsQuery + ?Sized>(
        &self,
        world: &W,
        state: &CharacterState,
        feet: Vec3,
        height: f32,
    ) -> Result<Fit<W::ColliderId>, Error> {
        self.0.fits(world, &state.0, feet.to_core(), height)
    }
}

wrapper! {
    /// The core's [`CharacterState`](avoidance_core::CharacterState), in Bevy's vectors.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    CharacterState(avoidance_core::CharacterState)
}

/// Lets the core's `step_with` take this state.
impl std::ops::DerefMut for CharacterState {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl CharacterState {
    /// The capsule's lowest point.
    pub fn position(&self) -> Vec3 {
        self.0.position().to_bevy()
    }

    /// The velocity after the last step.
    pub fn velocity(&self) -> Vec3 {
        self.0.velocity().to_bevy()
    }

    /// The unit direction from feet to head.
    pub fn up(&self) -> Vec3 {
        self.0.up().to_bevy()
    }

    /// Puts the lowest point at `feet`, unchecked, and leaves the character at rest and off the
    /// ground. The next step frees it from an overlap.
    pub fn teleport(&mut self, feet: Vec3) {
        self.0.teleport(feet.to_core());
    }

    /// Puts the lowest point at `feet`, and keeps the velocity and the ground, for a server's correction.
    pub fn set_position(&mut self, feet: Vec3) {
        self.0.set_position(feet.to_core());
    }

    /// The velocity of the platform that it stands on, or that it has inherited from the last.
    pub fn inherited_velocity(&self) -> Vec3 {
        self.0.inherited_velocity().to_bevy()
    }

    /// Replaces the velocity. [`Gravity`] keeps only its part along up, so this can launch the
    /// character or cut a jump short. For a horizontal knock-back, add it to the wished velocity on
    /// each tick that it lasts.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        self.0.set_velocity(velocity.to_core());
    }

    /// The same state, standing along `up`.
    #[must_use]
    pub fn with_up(self, up: Vec3) -> Self {
        Self(self.0.with_up(up.to_core()))
    }
}

wrapper! {
    /// The core's [`Input`](avoidance_core::Input), in Bevy's vectors.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    Input(avoidance_core::Input)
}

impl Input {
    /// Move at `velocity` for `dt` seconds.
    pub fn velocity(velocity: Vec3, dt: f32) -> Self {
        Self(avoidance_core::Input::velocity(velocity.to_core(), dt))
    }

    /// Move by `displacement` in a tick of `dt` seconds.
    pub fn displacement(displacement: Vec3, dt: f32) -> Self {
        Self(avoidance_core::Input::displacement(
            displacement.to_core(),
            dt,
        ))
    }

    /// Slide from `velocity` under `acceleration` for `dt` seconds, with no friction.
    pub fn slide(velocity: Vec3, acceleration: Vec3, dt: f32) -> Self {
        Self(avoidance_core::Input::slide(
            velocity.to_core(),
            acceleration.to_core(),
            dt,
        ))
    }

    /// Do not follow ground that falls away.
    #[must_use]
    pub fn without_snap(self) -> Self {
        Self(self.0.without_snap())
    }

    /// Stand along `up` from this tick on.
    #[must_use]
    pub fn with_up(self, up: Vec3) -> Self {
        Self(self.0.with_up(up.to_core()))
    }
}

wrapper! {
    /// The core's [`Gravity`](avoidance_core::Gravity), in Bevy's vectors. It is not avian's
    /// resource of the same name, and does not read that.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    Gravity(avoidance_core::Gravity)
}

impl Gravity {
    /// Pulls against the character's up, by `acceleration`.
    pub const fn new(acceleration: f32) -> Self {
        Self(avoidance_core::Gravity::new(acceleration))
    }

    /// The horizontal part of `wish` with gravity added, and a take-off at `jump` if it is grounded.
    pub fn input(&self, state: &CharacterState, wish: Vec3, jump: Option<f32>, dt: f32) -> Input {
        Input(self.0.input(&state.0, wish.to_core(), jump, dt))
    }
}

wrapper! {
    /// The core's [`Stepped`](avoidance_core::Stepped), in Bevy's vectors.
    Stepped<Id>(avoidance_core::Stepped<Id>)
}

impl<Id: Copy> Stepped<Id> {
    /// The surfaces that blocked the step, in the order met.
    pub fn contacts(&self) -> impl ExactSizeIterator<Item = Contact<Id>> + Clone {
        self.0.contacts().iter().map(|&contact| contact.into())
    }

    /// What is under the character now.
    pub fn ground(&self) -> Ground<Id> {
        self.0.ground().into()
    }

    /// How far its platform carried it.
    #[doc(alias = "platform_displacement")]
    pub fn carried(&self) -> Vec3 {
        self.0.carried().to_bevy()
    }

    /// How its platform rotated during the step. Apply it to the character's facing.
    #[doc(alias = "platform_rotation")]
    pub fn turn(&self) -> Quat {
        self.0.turn().to_bevy()
    }

    /// What it was pushed out of or is stuck in, and how deep. `None` when its status is clear.
    pub fn pushed_by(&self) -> Option<PushedBy<Id>> {
        self.0.pushed_by().map(Into::into)
    }
}
