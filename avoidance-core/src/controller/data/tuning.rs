//! Settings that have been checked, and scaled to a character's present size.

use glam::{DVec3, Vec3};

use super::{Settings, State};
use crate::character::Character;
use crate::error::{self, Error};
use crate::motor::{Controls, Motor};
use crate::push::{CharacterMass, Push};
use crate::support::List;

/// A locked axis within 1° of up is up.
const ALONG_UP_COS: f32 = 0.9998;
/// A locked axis adds nothing if less than this share of it lies across the others.
const SAME_AXIS_SINE: f64 = 1e-4;
/// An immovable character counts as this many times its mass, which stops a truck.
const IMMOVABLE_MASS: f32 = 1e4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Size {
    pub radius: f32,
    pub height: f32,
    pub scale: f32,
}

impl Size {
    #[inline]
    pub fn of(state: &State) -> Self {
        Self {
            radius: state.radius,
            height: state.character.height,
            scale: state.scale,
        }
    }

    #[inline]
    pub fn wished(settings: &Settings, controls: &Controls) -> Self {
        Self {
            radius: controls.radius.unwrap_or(settings.radius) * settings.scale,
            height: controls.height.unwrap_or(settings.height) * settings.scale,
            scale: settings.scale,
        }
    }

    /// The character of `settings` at this size.
    pub fn character(&self, settings: &Settings) -> Result<Character, Error> {
        error::positive("scale", self.scale)?;
        let config = settings.config.with_length_unit(self.scale);
        Character::new(self.radius, self.height, config)
    }
}

/// The unit directions along which a character cannot move, at right angles to each other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Locks(pub List<Vec3, 3, 1>);

impl Locks {
    fn new(axes: &[Option<Vec3>]) -> Result<Self, Error> {
        let mut locks = Self(List::new());
        for &axis in axes.iter().flatten() {
            let across = locks.free_part(error::direction("a locked axis", axis)?.as_dvec3());
            if across.length() > SAME_AXIS_SINE {
                locks.0.push(across.normalize().as_vec3());
            }
        }
        Ok(locks)
    }

    #[inline]
    pub fn free_part(&self, vector: DVec3) -> DVec3 {
        (self.0.iter()).fold(vector, |rest, axis| rest.reject_from(axis.as_dvec3()))
    }

    #[inline]
    pub fn allow(&self, vector: Vec3) -> Vec3 {
        self.free_part(vector.as_dvec3()).as_vec3()
    }
}

/// It is kept from tick to tick, since most ticks change neither the settings nor the size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    pub size: Size,
    /// The up along which it walks, if that matters to its locks.
    locked_up: Option<Vec3>,
    pub character: Character,
    pub motor: Motor,
    pub mass: CharacterMass,
    /// Those that walls must hold it on.
    pub locks: Locks,
}

impl Tuning {
    /// `up` is `None` for a character that knows no ground.
    pub fn new(settings: &Settings, size: Size, up: Option<Vec3>) -> Result<Self, Error> {
        let (mut character, mut locks) = (
            size.character(settings)?,
            Locks::new(&settings.locked_axes)?,
        );
        let is_up = |axis: &Vec3| up.is_some_and(|up| axis.dot(up).abs() > ALONG_UP_COS);
        if locks.0.iter().any(is_up) {
            locks.0.retain(|axis| !is_up(axis));
            character = Character::new(
                size.radius,
                size.height,
                character.config().with_planar(true),
            )?;
        }
        let motor = settings.motor.with_length_unit(size.scale);
        motor.validate()?;
        settings.flying.validate()?;
        settings.swimming.validate()?;
        Ok(Self {
            size,
            locked_up: Self::locked_up(settings, up),
            character,
            motor,
            mass: mass(settings)?,
            locks,
        })
    }

    #[inline]
    pub fn suits(&self, settings: &Settings, size: Size, up: Option<Vec3>) -> bool {
        self.size == size && self.locked_up == Self::locked_up(settings, up)
    }

    #[inline]
    fn locked_up(settings: &Settings, up: Option<Vec3>) -> Option<Vec3> {
        up.filter(|_| settings.locked_axes.iter().any(Option::is_some))
    }
}

fn mass(settings: &Settings) -> Result<CharacterMass, Error> {
    error::positive("mass", settings.mass)?;
    error::positive("length_unit", settings.length_unit)?;
    let mass = match settings.is_immovable {
        true => (settings.mass * IMMOVABLE_MASS).min(f32::MAX),
        false => settings.mass,
    };
    Ok(CharacterMass::new(mass)?
        .with_push(Push::new(settings.push_force)?)
        .with_weight(settings.has_weight && !settings.is_immovable)
        .with_length_unit(settings.length_unit))
}
