//! What a game hands in for each member of a yielding crowd.

use core::cmp::Ordering;

use glam::Vec3;

use super::body::Body;
use crate::crowd::Teams;
use crate::stages::Trace;
use crate::{
    CapsuleShape, Character, CharacterState, ContactRules, Error, Input, PhysicsQuery, Stepped,
};

/// One member of a [`YieldingCrowd`](super::YieldingCrowd).
///
/// Needs the `alloc` feature, which is on by default.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CrowdMember {
    /// Its size and settings.
    pub character: Character,
    /// Where it is. A step of the crowd changes only this.
    pub state: CharacterState,
    /// What it does in the next step. An idle member needs one too, for gravity and the time step.
    pub input: Input,
    /// Above 0; default 70. Only the ratio between two members matters.
    pub mass: f32,
    pub(crate) teams: Teams,
}

/// A member's step, which may still be made again.
#[derive(Clone, Debug)]
pub(super) struct Outcome<Id> {
    pub state: CharacterState,
    pub stepped: Result<Stepped<Id>, Error>,
    pub trace: Trace<Id>,
}

impl<Id> Outcome<Id> {
    /// A place for a step that has yet to be made.
    pub const fn new(keeps_trace: bool) -> Self {
        Self {
            state: CharacterState::new(Vec3::ZERO, 0.0),
            stepped: Err(Error::UnknownMember),
            trace: if keeps_trace {
                Trace::on()
            } else {
                Trace::off()
            },
        }
    }
}

impl CrowdMember {
    /// A member of mass 70. Set its [`input`](Self::input) before each step.
    pub const fn new(character: Character, state: CharacterState) -> Self {
        Self {
            character,
            state,
            input: Input::velocity(Vec3::ZERO, 0.0),
            mass: crate::push::CharacterMass::DEFAULT_MASS,
            teams: Teams::YIELDING,
        }
    }

    /// The same member with another mass.
    #[must_use]
    pub const fn with_mass(mut self, mass: f32) -> Self {
        self.mass = mass;
        self
    }

    /// Whether it has a capsule that others can meet.
    pub(super) fn validate_state(&self) -> Result<(), Error> {
        let config = &self.character.config().mover;
        self.state.validate(config)?;
        if self.state.height == self.character.height() {
            return Ok(());
        }
        CapsuleShape::new(self.character.radius(), self.state.height).validate(config)
    }

    /// Steps a copy of its state. A `stride` replaces the input's horizontal part, and a `rise` with
    /// it the vertical part.
    pub(super) fn step<W: PhysicsQuery>(
        &self,
        view: impl Fn(&Self) -> W,
        rules: Option<&impl ContactRules<W::ColliderId>>,
        body: &Body,
        stride: Option<Vec3>,
        rise: Option<f32>,
        outcome: &mut Outcome<W::ColliderId>,
    ) {
        let Outcome { state, trace, .. } = outcome;
        *state = self.state;
        trace.clear();
        let stepped = body.refusal.map_or(Ok(()), Err).and_then(|()| {
            let redirect =
                |stride: Vec3| (self.input).redirected(body.pose.up, stride + body.room_made, rise);
            let input = stride.map_or(self.input, redirect);
            self.step_in(&view(&Self { input, ..*self }), rules, state, input, trace)
        });
        if stride.is_some() && stepped.is_ok() && !self.input.is_sliding() && body.dt > 0.0 {
            // A push only moves it. Kept as velocity, it would add up once a tick in a game that
            // accelerates from there, and so grow with the tick rate.
            let rise = state.velocity.project_onto(state.up);
            let has_landed = stepped.as_ref().is_ok_and(Stepped::landed) && !self.state.is_new;
            let old_frame = (self.state.inherited - state.inherited).reject_from(state.up);
            let converted = if has_landed { old_frame } else { Vec3::ZERO };
            state.velocity = (body.clip(body.wish) / body.dt + rise + converted)
                .clamp_length_max(self.character.config().mover.max_speed() as f32);
        }
        outcome.stepped = stepped;
    }

    /// Steps `state` as this member's character.
    pub(super) fn step_in<W: PhysicsQuery>(
        &self,
        world: &W,
        rules: Option<&impl ContactRules<W::ColliderId>>,
        state: &mut CharacterState,
        input: Input,
        trace: &mut Trace<W::ColliderId>,
    ) -> Result<Stepped<W::ColliderId>, Error> {
        match rules {
            Some(rules) => (self.character).step_with_rules(world, state, input, rules, trace),
            None => self.character.step_with(world, state, input, trace),
        }
    }

    /// An order that owes nothing to where the game lists the two.
    pub(super) fn compare(&self, other: &Self) -> Ordering {
        let bits = |member: &Self| member.state.position.to_array().map(f32::to_bits);
        (bits(self).cmp(&bits(other))).then_with(|| match self == other {
            true => Ordering::Equal,
            false => self.fingerprint().cmp(&other.fingerprint()),
        })
    }

    /// The bits of all that tells two members on one spot apart.
    #[cold]
    fn fingerprint(&self) -> impl Ord {
        let (state, config) = (&self.state, self.character.config());
        let up = self.input.up_for(state).unwrap_or(Vec3::ZERO);
        let wish = self.input.split(up.as_dvec3(), Some(0.0), 0.0);
        let ground = state.ground.map(|it| [it.point, it.normal]);
        let [point, normal] = ground.unwrap_or_default();
        let (stride, velocity) = (wish.stride.as_vec3(), state.velocity);
        let vectors = [
            stride,
            up,
            state.up,
            velocity,
            state.inherited,
            point,
            normal,
        ];
        let numbers = [
            self.mass,
            self.character.radius(),
            self.character.height(),
            state.height,
            self.input.dt,
            wish.rise as f32,
            wish.rise_speed as f32,
            config.max_slope,
            config.max_step,
            config.snap,
            config.max_drop.unwrap_or(-1.0),
            config.max_perch.unwrap_or(-1.0),
            config.max_lip,
            config.steep_friction,
            config.mover.padding,
            config.mover.tolerance,
        ];
        let flags = [
            state.is_grounded(),
            self.input.is_sliding(),
            self.input.snaps(),
            config.flat_foot,
            config.constant_ground_speed,
            config.planar,
            config.inherit_platform_velocity,
            config.stay_with_platform,
        ];
        let vectors = vectors.map(|vector| vector.to_array().map(f32::to_bits));
        (vectors, numbers.map(f32::to_bits), flags, self.teams)
    }
}
