//! The order of a packed state's bits. What a step cannot do without comes first. The details follow by
//! their importance, and on the ground each is left out if it would pass the limit of size.

use glam::Vec3;

use super::PackedState;
use super::bits::{Bits, DIRECTION_BITS, NUMBER_BITS, VECTOR_BITS};
use crate::character::{CharacterState, Crush, GroundFeature, Surface};
use crate::controller::data::State;
use crate::motor::MotorState;
use crate::push::MassState;

/// Each detail has a flag, also when it is left out.
const DETAILS: u32 = 11;
/// A touch that is within this share of the radius of the round foot's surface lies on it.
const ON_THE_FOOT: f32 = 0.005;
const FEATURES: [GroundFeature; 4] = {
    use GroundFeature::{Crease, Edge, Face};
    [Face, Edge, Crease, Face]
};

/// Writes `from`, or reads a state in its place.
pub(super) fn code(bits: &mut Bits, from: &State) -> State {
    let mut to = essentials(bits, from);
    let limit = match to.character.is_grounded() {
        true => 8 * PackedState::MAX_ON_GROUND as u32 - DETAILS,
        false => u32::MAX,
    };
    let mut details = Details { bits, room: 0 };
    details.room = limit.saturating_sub(details.bits.len);
    to.motor.stun = details.number(from.motor.stun, 0.0);
    to.motor.since_press = details.option(from.motor.since_press, NUMBER_BITS, Bits::number);
    details.ground(&from.character, &mut to);
    to.grip = details.number(from.grip, 1.0);
    let crush = from.character.crush.map(|it| it.first().as_vec3());
    to.character.crush = details.direction(crush).map(Crush::new);
    to.bodies = details.bodies(&from.bodies);
    if !to.character.is_grounded() {
        flight(bits, from, &mut to);
    }
    to
}

fn essentials(bits: &mut Bits, from: &State) -> State {
    let (body, motor) = (&from.character, &from.motor);
    let mut character = CharacterState::new(bits.exact(body.position), bits.number(body.height));
    let radius = bits.number(from.radius);
    let scale = unless(bits, from.scale, 1.0, Bits::number);
    character.up = unless(bits, body.up, Vec3::Y, Bits::direction);
    // A knock-back is about to replace the velocity.
    let has_knock = bits.flag(motor.knock.is_some());
    let velocity = unless(
        bits,
        motor.knock.unwrap_or(body.velocity),
        Vec3::ZERO,
        Bits::vector,
    );
    character.velocity = if has_knock { Vec3::ZERO } else { velocity };
    character.inherited = unless(bits, body.inherited, Vec3::ZERO, Bits::vector);
    character.stamp = bits.option(body.stamp, |bits, it| bits.integer(it, u32::BITS));
    (character.is_new, character.is_in_the_open) =
        (bits.flag(body.is_new), bits.flag(body.is_in_the_open));
    character.interlude = bits.flag(body.interlude.is_some()).then(Default::default);
    character.ground = bits.option(body.ground, |bits, it| touch(bits, &it, &character, radius));
    State {
        character,
        motor: MotorState {
            was_jump_down: bits.flag(motor.was_jump_down),
            knock: has_knock.then_some(velocity),
            ..MotorState::default()
        },
        bodies: MassState::default(),
        radius,
        scale,
        grip: 1.0,
    }
}

/// The ground under the round foot of `character`. Behind an edge it is taken as level.
fn touch(bits: &mut Bits, from: &Surface, character: &CharacterState, radius: f32) -> Surface {
    let feature = FEATURES[bits.integer(from.feature as u32, 2) as usize];
    let contact_normal = unless(bits, from.contact_normal, character.up, Bits::direction);
    Surface {
        feature,
        point: character.position + (character.up - contact_normal) * radius,
        contact_normal,
        normal: match feature {
            GroundFeature::Face => contact_normal,
            _ => character.up,
        },
        above_footing: 0.0,
    }
}

/// What only a character in the air needs. The ground resets all of it.
fn flight(bits: &mut Bits, from: &State, to: &mut State) {
    let (motor, body) = (&from.motor, &from.character);
    to.motor.since_ground = bits.option(motor.since_ground, Bits::number);
    to.motor.cut_until = bits.option(motor.cut_until, Bits::number);
    to.motor.slope_speed = unless(bits, motor.slope_speed, 0.0, Bits::number);
    to.motor.air_jumps_used = unless(bits, motor.air_jumps_used, 0, |bits, it| {
        bits.integer(it.into(), u8::BITS) as u8
    });
    let (character, radius) = (to.character, to.radius);
    let mut left = |surface| {
        bits.option(surface, |bits, it: Surface| Surface {
            point: bits.exact(it.point),
            normal: bits.direction(it.normal),
            above_footing: bits.number(it.above_footing),
            ..touch(bits, &it, &character, radius)
        })
    };
    (to.character.walked_off, to.character.take_off) = (left(body.walked_off), left(body.take_off));
}

/// One bit where `value` is the `usual` one.
fn unless<T: PartialEq + Default>(
    bits: &mut Bits,
    value: T,
    usual: T,
    code: impl FnOnce(&mut Bits, T) -> T,
) -> T {
    let unusual = Some(value).filter(|it| *it != usual);
    bits.option(unusual, code).unwrap_or(usual)
}

struct Details<'a> {
    bits: &'a mut Bits,
    /// The bits that are left for their values.
    room: u32,
}

impl Details<'_> {
    fn option<T: Default>(
        &mut self,
        value: Option<T>,
        cost: u32,
        code: impl FnOnce(&mut Bits, T) -> T,
    ) -> Option<T> {
        let coded = self.bits.option(value.filter(|_| cost <= self.room), code);
        self.room = self
            .room
            .saturating_sub(if coded.is_some() { cost } else { 0 });
        coded
    }

    fn number(&mut self, value: f32, usual: f32) -> f32 {
        let unusual = Some(value).filter(|&it| it != usual);
        self.option(unusual, NUMBER_BITS, Bits::number)
            .unwrap_or(usual)
    }

    fn vector(&mut self, value: Vec3) -> Vec3 {
        let unusual = Some(value).filter(|&it| it != Vec3::ZERO);
        self.option(unusual, VECTOR_BITS, Bits::vector)
            .unwrap_or_default()
    }

    fn direction(&mut self, value: Option<Vec3>) -> Option<Vec3> {
        self.option(value, DIRECTION_BITS, Bits::direction)
    }

    /// Where the ground differs from what [`touch`] took it for.
    fn ground(&mut self, body: &CharacterState, to: &mut State) {
        let (position, radius) = (to.character.position, to.radius);
        let Some(ground) = &mut to.character.ground else {
            return;
        };
        let from = body.ground.unwrap_or(*ground);
        let is_off_the_foot = from.point.distance(ground.point) > ON_THE_FOOT * radius;
        let offset = is_off_the_foot.then(|| from.point - position);
        if let Some(offset) = self.option(offset, VECTOR_BITS, Bits::vector) {
            ground.point = position + offset;
        }
        ground.above_footing = self.number(from.above_footing, 0.0);
        let is_taken = from.normal == ground.normal
            || from.feature == GroundFeature::Face && from.normal == from.contact_normal;
        ground.normal = self
            .direction((!is_taken).then_some(from.normal))
            .unwrap_or(ground.normal);
    }

    fn bodies(&mut self, from: &MassState) -> MassState {
        let signed = |bits: &mut Bits, it: f32| match bits.flag(it < 0.0) {
            true => -bits.number(-it) + 0.0,
            false => bits.number(it),
        };
        let rise_speed = Some(from.rise_speed).filter(|&it| it != 0.0);
        MassState {
            shove_velocity: self.vector(from.shove_velocity),
            pushed: self
                .direction(Some(from.pushed).filter(|&it| it != Vec3::ZERO))
                .unwrap_or_default(),
            rise_speed: self
                .option(rise_speed, 1 + NUMBER_BITS, signed)
                .unwrap_or(0.0),
            bounce: self.vector(from.bounce),
        }
    }
}
