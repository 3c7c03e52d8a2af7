use core::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use crate::error::{self, Error};
use crate::stages::Config;
use crate::support::builders;

/// A character's settings. The defaults suit a person in a world in metres.
///
/// ```
/// let mut config = avoidance_core::CharacterConfig::default()
///     .with_max_slope(50_f32.to_radians())
///     .with_max_drop(Some(1.0));
/// config.snap = 0.5;
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterConfig {
    /// The padding and tolerance of every move. Classic settings are refused.
    pub mover: Config,
    /// The steepest slope to stand and walk on. Radians, from 0 to under a right angle; default 45°.
    ///
    /// Near 0 it slides off the least tilt. Near a right angle it runs up walls at great speed,
    /// since it keeps its level velocity.
    #[doc(alias = "slope_limit")]
    pub max_slope: f32,
    /// The highest step to climb, from surface to surface. A length under the height; default 0.3.
    ///
    /// At 0 a lip of a centimetre stops it. A large one walks up onto tables and fences.
    #[doc(alias = "step_offset", alias = "autostep")]
    pub max_step: f32,
    /// The deepest drop that it follows without leaving the ground. A length; default 0.3.
    ///
    /// At 0 it bounces down slopes and stairs. A large one jerks it down from ledges.
    #[doc(alias = "snap_to_ground", alias = "stick_to_floor")]
    pub snap: f32,
    /// It does not walk off a drop higher than this, but may jump off. A length; default `None`.
    ///
    /// Under the rise of a stair, it refuses to go downstairs.
    #[doc(alias = "ledge_guard")]
    pub max_drop: Option<f32>,
    /// How far its axis may be past a ledge while it still stands there. A length; default `None`.
    ///
    /// It only shortens the foot's own reach: the radius times the sine of `max_slope`, or with
    /// `flat_foot` the radius. Stairs are no ledges. With `max_drop` it is at least 0.35 radii.
    #[doc(alias = "perch_radius", alias = "max_stable_distance_from_ledge")]
    pub max_perch: Option<f32>,
    /// A flight gets onto a ledge that is up to this far above its feet. A length, of which up to
    /// `max_step` counts; default 0.
    ///
    /// The round foot alone gets onto one that it meets within the slope limit: 0.29 radii at 45°.
    #[doc(alias = "ledge_assist", alias = "corner_correction")]
    pub max_lip: f32,
    /// The coefficient of friction on slopes that are too steep to stand on. Default 0.
    ///
    /// It takes at most nine tenths of the pull, so nothing sticks. It needs an input with gravity, from
    /// [`Gravity`](crate::Gravity) or a [`Motor`](crate::Motor), and does not slow a slide.
    pub steep_friction: f32,
    /// Stands level on an edge until its whole width is past it, where the round foot would sink and
    /// roll off. Default off.
    ///
    /// When on, it can stand with nearly all its width over the void, and leaves each stair with a
    /// drop.
    pub flat_foot: bool,
    /// Takes the wished speed along the slope and not along the level. Default off.
    ///
    /// When on, slopes slow its progress on the map; when off, they lengthen its stride.
    pub constant_ground_speed: bool,
    /// For top-down games: it keeps its height, ignores motion along up and needs no floor. Default
    /// off.
    ///
    /// When on, every ramp and step is a wall.
    pub planar: bool,
    /// Keeps a platform's velocity from leaving it until it lands. Default on.
    ///
    /// When off, a jump on a train lands farther back; when on, a fast lift throws it.
    pub inherit_platform_velocity: bool,
    /// In the air over the platform that it has left, it brakes and turns with that. It needs
    /// `inherit_platform_velocity`. Default off.
    ///
    /// When off, it flies straight on while the platform turns away under it.
    pub stay_with_platform: bool,
}

impl Default for CharacterConfig {
    fn default() -> Self {
        Self {
            mover: Config::default(),
            max_slope: FRAC_PI_4,
            max_step: 0.3,
            snap: 0.3,
            max_drop: None,
            max_perch: None,
            max_lip: 0.0,
            steep_friction: 0.0,
            flat_foot: false,
            constant_ground_speed: false,
            planar: false,
            inherit_platform_velocity: true,
            stay_with_platform: false,
        }
    }
}

impl CharacterConfig {
    builders! {
        with_mover => mover: Config,
        with_max_slope => max_slope: f32,
        with_max_step => max_step: f32,
        with_snap => snap: f32,
        with_max_drop => max_drop: Option<f32>,
        with_max_perch => max_perch: Option<f32>,
        with_max_lip => max_lip: f32,
        with_steep_friction => steep_friction: f32,
        with_flat_foot => flat_foot: bool,
        with_constant_ground_speed => constant_ground_speed: bool,
        with_planar => planar: bool,
        with_inherit_platform_velocity => inherit_platform_velocity: bool,
        with_stay_with_platform => stay_with_platform: bool,
    }

    /// Scales every length for a world with `units_per_metre`, such as 100 for centimetres.
    #[must_use]
    pub fn with_length_unit(mut self, units_per_metre: f32) -> Self {
        self.mover = self.mover.with_length_unit(units_per_metre);
        self.max_step *= units_per_metre;
        self.snap *= units_per_metre;
        self.max_drop = self.max_drop.map(|drop| drop * units_per_metre);
        self.max_perch = self.max_perch.map(|perch| perch * units_per_metre);
        self.max_lip *= units_per_metre;
        self
    }

    pub(crate) fn validate(&self, height: f32) -> Result<(), Error> {
        if self.mover.is_classic() {
            return Err(Error::ClassicCharacter);
        }
        let is_slope = (0.0..FRAC_PI_2).contains(&self.max_slope);
        let expected = "in radians, from 0 to under a right angle";
        error::require("max_slope", self.max_slope, is_slope, expected)?;
        let is_step = (0.0..height).contains(&self.max_step);
        let expected = "from 0 to under the height";
        error::require("max_step", self.max_step, is_step, expected)?;
        error::not_negative("max_lip", self.max_lip)?;
        error::not_negative("max_perch", self.max_perch.unwrap_or(0.0))?;
        error::not_negative("steep_friction", self.steep_friction)?;
        let drops = [
            ("snap", self.snap),
            ("max_drop", self.max_drop.unwrap_or(0.0)),
        ];
        drops.into_iter().try_for_each(|(name, drop)| {
            error::not_negative(name, drop)?;
            self.mover.check_range(name, glam::Vec3::splat(drop))
        })
    }
}
