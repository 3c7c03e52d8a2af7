use crate::error::{self, Error};
use crate::support::builders;

/// Turns a stick and a jump button into a character's [`Input`](crate::Input).
///
/// It holds only settings, so one serves any number of characters, and a game may change them on any
/// tick. Each character has a [`MotorState`](crate::MotorState). The defaults suit a lively person in a
/// world in metres, and it behaves alike at any tick rate.
///
/// ```
/// # use avoidance_core::{glam::Vec3, *};
/// # fn tick(world: &impl PhysicsQuery, character: &Character, state: &mut CharacterState) -> Result<(), Error> {
/// let motor = Motor::default().with_air_jumps(1);
/// let mut motor_state = MotorState::default();
///
/// // Each tick:
/// let controls = Controls::new(Vec3::X).with_jump(true);
/// let input = motor.input(&mut motor_state, state, controls, 1.0 / 60.0)?;
/// character.step(world, state, input)?;
/// # Ok(()) }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "CharacterMotor", alias = "CharacterMovement")]
pub struct Motor {
    /// The level speed at full stick. Lengths a second; default 6.
    pub speed: f32,
    /// Scales `speed` straight up a slope of 45°, and in proportion on a lesser gradient. Default 1.
    pub uphill_speed_scale: f32,
    /// The same, down a slope. Default 1.
    pub downhill_speed_scale: f32,
    /// Scales `speed` on the ground while the character is under `crouch_height`. Default 1.
    #[doc(alias = "crouch_speed", alias = "max_walk_speed_crouched")]
    pub crouch_speed_scale: f32,
    /// A character that is less tall than this is crouched. A length; default 1.5.
    pub crouch_height: f32,
    /// How fast it reaches the stick's velocity on the ground. Lengths a second squared; default 50.
    pub acceleration: f32,
    /// How fast it stops on the ground with the stick at rest. Lengths a second squared; default 40.
    pub friction: f32,
    /// The same as `acceleration`, in the air. Default 20.
    ///
    /// In the air the stick turns the flight, and brakes it only as far as it points backward.
    #[doc(alias = "air_control")]
    pub air_acceleration: f32,
    /// The same as `friction`, in the air. Default 4.
    pub air_friction: f32,
    /// How fast a flight gains speed, past `speed` too, while the stick turns it from the side.
    /// Lengths a second squared; default 0.
    #[doc(alias = "bunny_hop", alias = "strafe_jump")]
    pub air_strafe: f32,
    /// How hard the stick steers a slide, and pushes it up to `speed`. Default 8.
    pub slide_acceleration: f32,
    /// The pull against up. Lengths a second squared; default 25.
    pub gravity: f32,
    /// Scales `gravity` on the way down, unless it slides. Default 1; 2 makes a jump feel heavy.
    #[doc(alias = "fall_multiplier", alias = "fall_extra_gravity")]
    pub fall_gravity_scale: f32,
    /// Gravity does not speed a fall up past this. Lengths a second; default 50.
    #[doc(alias = "terminal_velocity")]
    pub max_fall_speed: f32,
    /// How far a jump peaks above its take-off while the button is held. A length; default 1.2.
    pub jump_height: f32,
    /// The height that a jump nears as the press gets shorter. A length above 0; default 0.4.
    ///
    /// At `jump_height` or more, every jump is full.
    #[doc(alias = "variable_jump", alias = "jump_cut")]
    pub min_jump_height: f32,
    /// The share of a walk's rise up a slope that a jump or a knock-back adds to its own. Default 0.
    ///
    /// At 0 a steep slope soon catches a running jump. At 1 that flies as long as on the level, but the
    /// least facet underfoot can throw it much higher.
    pub slope_jump_share: f32,
    /// How often it can jump again before it lands. Default 0.
    #[doc(alias = "double_jump")]
    pub air_jumps: u8,
    /// It can still jump for this many seconds after walking off the ground. Default 0.1.
    pub coyote_time: f32,
    /// A press that comes too early waits this many seconds for the ground. Default 0.12.
    pub jump_buffer: f32,
}

impl Default for Motor {
    fn default() -> Self {
        Self {
            speed: 6.0,
            uphill_speed_scale: 1.0,
            downhill_speed_scale: 1.0,
            crouch_speed_scale: 1.0,
            crouch_height: 1.5,
            acceleration: 50.0,
            friction: 40.0,
            air_acceleration: 20.0,
            air_friction: 4.0,
            air_strafe: 0.0,
            slide_acceleration: 8.0,
            gravity: 25.0,
            fall_gravity_scale: 1.0,
            max_fall_speed: 50.0,
            jump_height: 1.2,
            min_jump_height: 0.4,
            slope_jump_share: 0.0,
            air_jumps: 0,
            coyote_time: 0.1,
            jump_buffer: 0.12,
        }
    }
}

impl Motor {
    builders! {
        with_speed => speed: f32,
        with_uphill_speed_scale => uphill_speed_scale: f32,
        with_downhill_speed_scale => downhill_speed_scale: f32,
        with_crouch_speed_scale => crouch_speed_scale: f32,
        with_crouch_height => crouch_height: f32,
        with_acceleration => acceleration: f32,
        with_friction => friction: f32,
        with_air_acceleration => air_acceleration: f32,
        with_air_friction => air_friction: f32,
        with_air_strafe => air_strafe: f32,
        with_slide_acceleration => slide_acceleration: f32,
        with_gravity => gravity: f32,
        with_fall_gravity_scale => fall_gravity_scale: f32,
        with_max_fall_speed => max_fall_speed: f32,
        with_jump_height => jump_height: f32,
        with_min_jump_height => min_jump_height: f32,
        with_slope_jump_share => slope_jump_share: f32,
        with_air_jumps => air_jumps: u8,
        with_coyote_time => coyote_time: f32,
        with_jump_buffer => jump_buffer: f32,
    }

    /// Scales every length for a world with `units_per_metre`, such as 100 for centimetres.
    #[must_use]
    pub fn with_length_unit(mut self, units_per_metre: f32) -> Self {
        for (_, length) in self.lengths() {
            *length *= units_per_metre;
        }
        self
    }

    /// The settings that scale with the world's unit, by name.
    fn lengths(&mut self) -> [(&'static str, &mut f32); 12] {
        [
            ("speed", &mut self.speed),
            ("crouch_height", &mut self.crouch_height),
            ("air_strafe", &mut self.air_strafe),
            ("acceleration", &mut self.acceleration),
            ("friction", &mut self.friction),
            ("air_acceleration", &mut self.air_acceleration),
            ("air_friction", &mut self.air_friction),
            ("slide_acceleration", &mut self.slide_acceleration),
            ("gravity", &mut self.gravity),
            ("max_fall_speed", &mut self.max_fall_speed),
            ("jump_height", &mut self.jump_height),
            ("min_jump_height", &mut self.min_jump_height),
        ]
    }

    pub(crate) fn validate(mut self) -> Result<(), Error> {
        for (name, length) in self.lengths() {
            error::not_negative(name, *length)?;
        }
        error::positive("min_jump_height", self.min_jump_height)?;
        let others = [
            ("uphill_speed_scale", self.uphill_speed_scale),
            ("downhill_speed_scale", self.downhill_speed_scale),
            ("crouch_speed_scale", self.crouch_speed_scale),
            ("fall_gravity_scale", self.fall_gravity_scale),
            ("slope_jump_share", self.slope_jump_share),
            ("coyote_time", self.coyote_time),
            ("jump_buffer", self.jump_buffer),
        ];
        (others.into_iter()).try_for_each(|(name, value)| error::not_negative(name, value))
    }
}
