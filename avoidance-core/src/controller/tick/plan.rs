//! Before the move: a smaller size, and the input that the controls ask for.

use core::fmt::Debug;

use glam::Vec3;

use super::surroundings::Surroundings;
use crate::character::{Anchor, CharacterState, Input, Solidity};
use crate::contract::PhysicsQuery;
use crate::controller::data::{Controller, Size, Tuning};
use crate::controller::host::Host;
use crate::error::{self, Error};
use crate::motor::{Controls, Drive, Mode};
use crate::push::BodyStep;
use crate::stages::Contact;

/// A size that lacks at most this share of its wish has only been packed, and needs no more room.
const PACKED_SIZE: f32 = 1.0 / 4096.0;
/// A foot that is this many paddings deep in a one-way platform falls through it.
const DROP_PADDINGS: f32 = 3.0;
/// A faster turn of up is a flip of gravity, in radians a second. A run round a planet of 3 m turns by 2.
const FLIP_RATE: f32 = 3.0;

impl<Id: Copy + Eq + Debug> Controller<Id> {
    /// Starts the draft of a tick of `dt` seconds.
    #[inline]
    pub(super) fn plan<H: Host<Id = Id>>(
        &mut self,
        around: &Surroundings<H>,
        dt: f32,
    ) -> Result<(), Error> {
        (self.rest.has_repeated, self.rest.is_settled) = (false, false);
        self.draft.state = self.state;
        self.report.trace.clear();
        self.report.touched.clear();
        let wished = Size::wished(&self.settings, &self.controls);
        if wished != Size::of(&self.state) {
            self.shrink(wished)?;
        }
        self.tune()?;
        if self.controls.drop_through {
            self.drop_through(around, dt)?;
        }
        let flipped = self.flipped(dt)?;
        self.draft.start = flipped
            .as_ref()
            .unwrap_or(&self.draft.state.character)
            .exact_position();
        self.draft.input = self.input(flipped.as_ref(), dt)?;
        self.draft.bodies = None;
        if around.host.bodies().is_some() {
            self.draft.bodies = Some(self.body_step()?);
        }
        Ok(())
    }

    /// Makes the tuning suit the settings and the draft's size.
    #[inline]
    pub(super) fn tune(&mut self) -> Result<(), Error> {
        let (size, up) = (Size::of(&self.draft.state), self.draft.state.character.up);
        let up = self.controls.mode.has_ground().then_some(up);
        if self.is_edited || !self.tuning.suits(&self.settings, size, up) {
            self.tuning = Tuning::new(&self.settings, size, up)?;
            self.is_edited = false;
        }
        Ok(())
    }

    /// About another anchor than the feet, one that stands would leave the floor or grow into it.
    pub(super) fn anchor(&self) -> Anchor {
        match self.draft.state.character.is_grounded() {
            true => Anchor::Feet,
            false => self.controls.anchor,
        }
    }

    /// Takes each part of `wished` that needs no room.
    #[cold]
    fn shrink(&mut self, wished: Size) -> Result<(), Error> {
        let (anchor, state) = (self.anchor(), &mut self.draft.state);
        let take = |now: f32, wish: f32| {
            if wish <= now * (1.0 + PACKED_SIZE) {
                wish
            } else {
                now
            }
        };
        (state.radius, state.scale) = (
            take(state.radius, wished.radius),
            take(state.scale, wished.scale),
        );
        let height = take(state.character.height, wished.height);
        let is_packed = height > state.character.height;
        state
            .character
            .set_height(height, if is_packed { Anchor::Feet } else { anchor });
        match wished == Size::of(state) {
            true => Ok(()),
            false => wished.character(&self.settings).map(drop),
        }
    }

    /// Lowers the foot into the one-way platform that it stands on, if nothing else is there.
    #[cold]
    fn drop_through<H: Host<Id = Id>>(
        &mut self,
        around: &Surroundings<H>,
        dt: f32,
    ) -> Result<(), Error> {
        let (character, state) = (&self.tuning.character, &mut self.draft.state.character);
        let Some(rules) = around.host.surfaces().filter(|_| state.is_grounded()) else {
            return Ok(());
        };
        character.validate(state)?;
        let padding = character.config().mover.padding;
        // The world has moved on already, and the character has not.
        let carry = state.inherited * dt;
        let depth = DROP_PADDINGS * padding + (-carry.dot(state.up)).max(0.0);
        let lowered = character
            .capsule(state)
            .translated(carry - state.up * DROP_PADDINGS * padding);
        let (mut is_on_one, mut is_blocked) = (false, false);
        around
            .host
            .solids(around.viewer)
            .overlap_capsule(&lowered, &mut |it| {
                let contact = Contact::new(it.collider, it.point, it.normal);
                match crate::character::ContactRules::response(rules, &contact).solidity {
                    Solidity::OneWay => is_on_one = true,
                    Solidity::Ignored => {}
                    _ => is_blocked |= it.depth > padding,
                }
            });
        if is_on_one && !is_blocked {
            state.set_exact_position(state.exact_position() - (state.up * depth).as_dvec3());
            state.velocity += state.inherited.project_onto_normalized(state.up);
            (state.ground, state.is_in_the_open) = (None, false);
            self.draft.state.motor.since_ground = None;
        }
        Ok(())
    }

    /// The character as it is about to stand, if its controls flip it.
    #[inline]
    fn flipped(&self, dt: f32) -> Result<Option<CharacterState>, Error> {
        let state = &self.draft.state.character;
        let Some(up) = self.controls.up else {
            return Ok(None);
        };
        let up = error::direction("up", up)?;
        Ok((up.distance(state.up) > FLIP_RATE * dt)
            .then(|| self.tuning.character.turned(state, up)))
    }

    #[inline]
    fn input(&mut self, flipped: Option<&CharacterState>, dt: f32) -> Result<Input, Error> {
        if self.is_paused(dt) {
            self.controls.validate()?;
            return Ok(with_options(
                Input::displacement(Vec3::ZERO, 0.0),
                &self.controls,
            ));
        }
        let (tuning, settings, state) = (&self.tuning, &self.settings, &mut self.draft.state);
        let locked;
        let mut controls = &self.controls;
        if !tuning.locks.0.is_empty() {
            locked = controls.map_motion(|it| tuning.locks.allow(it));
            controls = &locked;
        }
        let (motor, body) = (&tuning.motor, &mut state.character);
        let input = match (&controls.drive, controls.mode) {
            (Drive::Input(input), _) => *input,
            (_, Mode::Walk) => {
                error::not_negative("grip", state.grip)?;
                // A flight keeps its velocity through a flip. A walker's would throw it off the wall that it turns onto.
                let body = flipped.filter(|_| !body.is_grounded()).unwrap_or(body);
                motor.checked_input(&mut state.motor, body, controls, state.grip, dt)?
            }
            (_, Mode::Swim { .. }) => (settings.swimming.scaled(state.scale)).input(
                motor,
                &mut state.motor,
                body,
                controls,
                dt,
            )?,
            _ => (settings.flying.scaled(state.scale)).input(
                motor,
                &mut state.motor,
                body,
                controls,
                dt,
            )?,
        };
        Ok(with_options(input, controls))
    }

    /// In a pause the motor waits, since platforms then show no velocity for a jump or a launch to keep.
    #[inline]
    pub(super) fn is_paused(&self, dt: f32) -> bool {
        dt == 0.0 && !matches!(self.controls.drive, Drive::Input(_))
    }

    fn body_step(&self) -> Result<BodyStep, Error> {
        let (tuning, state, input) = (&self.tuning, &self.draft.state, self.draft.input);
        let step = BodyStep::new(
            &tuning.character,
            &state.character,
            input,
            &tuning.mass,
            &state.bodies,
        )?;
        Ok(match self.controls.mode {
            Mode::Walk => step,
            _ => step.with_push_velocity(tuning.locks.allow(input.end_velocity())),
        })
    }

    /// Forgets the controls that hold for one step.
    #[inline]
    pub(super) fn spend_controls(&mut self) {
        (self.controls.nudge, self.controls.drop_through) = (Vec3::ZERO, false);
        if let Drive::RootMotion(displacement) = &mut self.controls.drive {
            *displacement = Vec3::ZERO;
        }
    }
}

#[inline]
fn with_options(input: Input, controls: &Controls) -> Input {
    let input = controls.up.map_or(input, |up| input.with_up(up));
    if controls.snap {
        input
    } else {
        input.without_snap()
    }
}
