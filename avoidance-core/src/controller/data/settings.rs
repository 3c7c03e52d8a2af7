use glam::Vec3;

use crate::character::CharacterConfig;
use crate::crowd::Teams;
use crate::motor::{Floating, Motor};
use crate::push::CharacterMass;
use crate::support::builders;

/// All settings of one character. They may change on any tick.
///
/// ```
/// # use avoidance_core::{Motor, Settings};
/// let hero = Settings::new(0.4, 1.8).with_motor(Motor::default().with_air_jumps(1)).yielding();
/// let ogre = hero.with_scale(2.0).with_mass(500.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The distance from its axis to its surface. Default 0.4.
    pub radius: f32,
    /// Its height from tip to tip while it stands. Default 1.8.
    pub height: f32,
    /// Multiplies every length and speed here, and the size that the controls ask for. Default 1.
    ///
    /// It shrinks at once, and grows when there is room.
    pub scale: f32,
    /// The slope limit, the step height and the rest of the walk.
    pub config: CharacterConfig,
    /// Speed, acceleration, gravity and jumps.
    pub motor: Motor,
    /// How it moves in [`Mode::Fly`](crate::Mode::Fly).
    pub flying: Floating,
    /// How it moves in [`Mode::Swim`](crate::Mode::Swim).
    pub swimming: Floating,
    /// Directions along which it cannot move. One along up makes it [`planar`](CharacterConfig::planar).
    #[doc(alias = "LockedAxes", alias = "side_scroller")]
    pub locked_axes: [Option<Vec3>; 3],
    /// The layers of the world that it collides with, on a host that has such layers. Default all.
    pub mask: u32,
    /// Whether it reports the triggers that it crosses. Default on.
    pub detects_triggers: bool,
    /// The teams that it is in, one for each bit. Default 1.
    pub team: u32,
    /// Two characters pass through each other unless each has a team of the other here. Default all.
    pub collides_with: u32,
    /// Two that collide push each other aside if each has a team of the other here, and else block.
    /// Default none.
    pub yields_to: u32,
    /// No character and no dynamic body pushes it. It has no weight then. Default off.
    pub is_immovable: bool,
    /// Others can stand on its head, and ride along. Default off.
    pub can_be_stood_on: bool,
    /// In kilograms, toward dynamic bodies and the characters that it yields to. Default 70.
    pub mass: f32,
    /// The most force with which it pushes dynamic bodies, in newtons. Default 500.
    pub push_force: f32,
    /// Whether it presses down the dynamic body that it stands on. Default off.
    pub has_weight: bool,
    /// The world's units in a metre, for the speeds of dynamic bodies. See
    /// [`with_length_unit`](Self::with_length_unit).
    pub length_unit: f32,
    /// Each step ends by rounding the state to what [`State::pack`](super::State::pack) keeps. Turn it on
    /// for a server and its clients alike, and a replay from packed bytes is exact. Default off.
    pub rounds_state: bool,
}

impl Default for Settings {
    fn default() -> Self {
        let mass = CharacterMass::default();
        Self {
            radius: 0.4,
            height: 1.8,
            scale: 1.0,
            config: CharacterConfig::default(),
            motor: Motor::default(),
            flying: Floating::FLYING,
            swimming: Floating::SWIMMING,
            locked_axes: [None; 3],
            mask: u32::MAX,
            detects_triggers: true,
            team: 1,
            collides_with: u32::MAX,
            yields_to: 0,
            is_immovable: false,
            can_be_stood_on: false,
            mass: mass.mass(),
            push_force: mass.push().max_force(),
            has_weight: false,
            length_unit: 1.0,
            rounds_state: false,
        }
    }
}

impl Settings {
    /// The defaults, for a capsule of `radius` that is `height` tall from tip to tip.
    pub fn new(radius: f32, height: f32) -> Self {
        Self {
            radius,
            height,
            ..Self::default()
        }
    }

    builders! {
        with_scale => scale: f32,
        with_config => config: CharacterConfig,
        with_motor => motor: Motor,
        with_mask => mask: u32,
        with_team => team: u32,
        with_collides_with => collides_with: u32,
        with_yields_to => yields_to: u32,
        with_immovable => is_immovable: bool,
        with_can_be_stood_on => can_be_stood_on: bool,
        with_mass => mass: f32,
        with_push_force => push_force: f32,
        with_weight => has_weight: bool,
        with_rounds_state => rounds_state: bool,
    }

    /// [Yields to](Self::yields_to) every team.
    #[must_use]
    pub const fn yielding(self) -> Self {
        self.with_yields_to(u32::MAX)
    }

    /// Keeps it in the plane with this `normal` that it starts in, as in a side-scroller.
    #[must_use]
    pub const fn with_plane(mut self, normal: Vec3) -> Self {
        self.locked_axes = [Some(normal), None, None];
        self
    }

    /// Converts settings in metres, its size too, for a world with `units_per_metre`.
    #[must_use]
    pub fn with_length_unit(mut self, units_per_metre: f32) -> Self {
        self.radius *= units_per_metre;
        self.height *= units_per_metre;
        self.config = self.config.with_length_unit(units_per_metre);
        self.motor = self.motor.with_length_unit(units_per_metre);
        self.flying = self.flying.scaled(units_per_metre);
        self.swimming = self.swimming.scaled(units_per_metre);
        self.length_unit *= units_per_metre;
        self
    }

    pub(crate) const fn teams(&self) -> Teams {
        Teams {
            own: self.team,
            collides_with: self.collides_with,
            yields_to: self.yields_to,
            is_immovable: self.is_immovable,
        }
    }
}
