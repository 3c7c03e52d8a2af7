//! One tick of a character among dynamic bodies.

use glam::Vec3;

use super::{CharacterMass, DynamicBody, MassState, Push};
use crate::character::{Character, CharacterState, Input};
use crate::error::{self, Error};

/// A light body whose radius of gyration is under this share of the character's radius is debris. For a
/// person, that is a ball or a box up to about 30 cm across.
const DEBRIS_SIZE: f32 = 0.25;

/// One up to about 60 cm across is debris while it skids over the character's ground. A kick tips such a box under the foot.
const KICKED_SIZE: f32 = 0.6;

/// A body skids above this level speed, in metres a second.
const SKID_SPEED: f32 = 0.5;

/// One tick of a character among an engine's dynamic bodies. The rapier and avian crates run it for you;
/// this is for other engines.
///
/// The engine's solver must ignore the character's own collider. After the engine has stepped:
///
/// 1. step the character through [`view`](Self::view);
/// 2. [`find_contacts`](Self::find_contacts);
/// 3. [`apply`](super::BodyContacts::apply) those to the bodies.
#[derive(Clone, Copy, Debug)]
pub struct BodyStep {
    pub(super) character: Character,
    pub(super) start: CharacterState,
    pub(super) mass: CharacterMass,
    pub(super) remembered: MassState,
    /// With the force in the world's units.
    pub(super) push: Push,
    pub(super) push_velocity: Vec3,
    pub(super) dt: f32,
}

impl BodyStep {
    /// The tick that `state` is about to make with `input`, whose `dt` is the time that the engine simulates.
    ///
    /// # Errors
    ///
    /// A value that is not finite or is out of its range.
    pub fn new(
        character: &Character,
        state: &CharacterState,
        input: Input,
        mass: &CharacterMass,
        mass_state: &MassState,
    ) -> Result<Self, Error> {
        let config = &character.config().mover;
        state.validate(config)?;
        error::positive("height", state.height())?;
        input.validate()?;
        mass_state.validate()?;
        error::positive("the length unit", mass.length_unit)?;
        let up = input.up_for(state)?.as_dvec3().normalize();
        let on_ground = state.is_grounded().then_some(config.tolerance.into());
        let wish = input.split(up, on_ground, 0.0);
        Ok(Self {
            character: *character,
            start: *state,
            mass: *mass,
            remembered: *mass_state,
            push: Push::new(mass.push().max_force() * mass.length_unit)?,
            // What is below it feels its weight, and not its push.
            push_velocity: (wish.velocity + up * wish.rise_speed.max(0.0)).as_vec3(),
            dt: input.dt(),
        })
    }

    /// Pushes at `velocity`, in place of the level and rising parts of the input. It is for what flies or swims.
    #[must_use]
    pub const fn with_push_velocity(mut self, velocity: Vec3) -> Self {
        self.push_velocity = velocity;
        self
    }

    /// Whether the character can stand on a surface with this `normal`.
    pub(super) fn is_walkable(&self, normal: Vec3) -> bool {
        let (_, cos) = crate::support::math::sin_cos(self.character.config().max_slope.into());
        f64::from(normal.dot(self.start.up())) >= cos
    }

    /// Whether `body` is too small and light to carry the character, which may still tread on it.
    pub(super) fn is_debris(&self, body: &DynamicBody) -> bool {
        let relative = body.motion.linear - self.start.inherited_velocity();
        let speed = relative.reject_from_normalized(self.start.up()).length();
        let skids = self.start.is_grounded() && speed > self.metres(SKID_SPEED);
        let size = if skids { KICKED_SIZE } else { DEBRIS_SIZE };
        body.is_lighter_than(self.mass.mass())
            && body.is_smaller_than(size * self.character.radius())
    }

    /// A length, speed or acceleration in metres, in the world's units.
    pub(super) fn metres(&self, value: f32) -> f32 {
        value * self.mass.length_unit
    }
}

/// The velocity of what carries `state`. In the air its part along up is in the character's own.
pub(super) fn frame_velocity(state: &CharacterState) -> Vec3 {
    let inherited = state.inherited_velocity();
    match state.is_grounded() {
        true => inherited,
        false => inherited.reject_from_normalized(state.up()),
    }
}
