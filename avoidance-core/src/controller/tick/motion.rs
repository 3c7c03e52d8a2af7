//! A member's move, and what follows it: its nudge, its growth, and a look at its ground.

use core::fmt::Debug;

use glam::{DVec3, Vec3};

use super::surroundings::Surroundings;
use crate::character::{CharacterState, ContactRules, Fit, Ground, GroundFeature, Input, Stepped};
use crate::contract::{Hit, PhysicsQuery, with_focus};
use crate::controller::data::{Controller, Ledge, Move, Size};
use crate::controller::host::{AmongMembers, Host};
use crate::crowd::CrowdId;
use crate::error::{self, Error};
use crate::geometry::Capsule;
use crate::motor::Mode;
use crate::mover::{Mover, Request};
use crate::stages::{Config, Contact};

impl<Id: Copy + Eq + Debug> Controller<Id> {
    /// Drafts the whole tick of a member that does not yield.
    #[inline]
    pub(super) fn attempt<H: Host<Id = Id>>(&mut self, around: &Surroundings<H>, dt: f32) {
        if self.rests(around, dt) {
            return;
        }
        self.draft.outcome = self.plan(around, dt).and_then(|()| {
            let start = self.draft.state.character.exact_position();
            self.report.stepped = self.make_move(around, self.draft.input)?;
            self.follow_up(&around.at_rest(), start)
        });
        self.settle(dt);
    }

    #[inline]
    fn make_move<H: Host<Id = Id>>(
        &mut self,
        around: &Surroundings<H>,
        input: Input,
    ) -> Result<Stepped<CrowdId<Id>>, Error> {
        let (character, state, trace) = (
            &self.tuning.character,
            &mut self.draft.state.character,
            &mut self.report.trace,
        );
        let world = around.with_patch(&mut self.patch).obstacles(
            self.draft.bodies.as_ref(),
            &self.tuning.locks,
            character.capsule(state),
        );
        if self.controls.mode.has_ground() {
            let rules = around.host.surfaces().map(AmongMembers);
            let step = Move {
                character,
                locks: &self.tuning.locks,
                member: around.member,
                input,
                world: &world,
                rules: rules.as_ref().map(|it| it as _),
            };
            return self.rest.step(&step, state, trace);
        }
        input.validate()?;
        let mut next = character.turned(state, input.up_for(state)?);
        let mut mover = character.mover(&next)?;
        if self.controls.mode == Mode::Classic {
            mover = Mover::new(*mover.shape(), classic(mover.config()))?;
        }
        let request = Request::by(next.position, self.tuning.locks.allow(input.free_travel()));
        let moved = mover.move_with(&world, request, trace)?;
        next.teleport(moved.position());
        next.velocity = moved.clip_velocity(self.tuning.locks.allow(input.end_velocity()));
        let was_grounded = core::mem::replace(state, next).is_grounded();
        Ok(Stepped::of_free_move(&moved, was_grounded))
    }

    /// The rest of the draft, once its move from `start` is made.
    #[inline]
    pub(super) fn follow_up<H: Host<Id = Id>>(
        &mut self,
        around: &Surroundings<H>,
        start: DVec3,
    ) -> Result<(), Error> {
        // A drop through a platform has left the ground before the move.
        self.report.stepped.was_grounded |= self.state.character.is_grounded();
        if self.is_paused(self.draft.input.dt) {
            keep_momentum(&mut self.draft.state.character, &self.state.character);
        }
        self.hold(start);
        self.measure();
        if self.controls.nudge != Vec3::ZERO {
            self.nudge(around)?;
        }
        self.report.resize_blocker = None;
        let wished = Size::wished(&self.settings, &self.controls);
        if wished != Size::of(&self.draft.state) {
            self.grow(around, wished)?;
        }
        if !self.tuning.locks.0.is_empty() {
            self.hold(start);
            self.hide_locks(around)?;
        }
        self.read_ground(around);
        Ok(())
    }

    /// The walls of its locks hold it only to within the tolerance, which would add up.
    #[inline]
    fn hold(&mut self, start: DVec3) {
        let (locks, state) = (&self.tuning.locks, &mut self.draft.state.character);
        if !locks.0.is_empty() {
            state.set_exact_position(start + locks.free_part(state.exact_position() - start));
            state.velocity = locks.allow(state.velocity);
        }
    }

    #[inline]
    fn measure(&mut self) {
        let (report, state, dt) = (
            &mut self.report,
            &self.draft.state.character,
            self.draft.input.dt,
        );
        let way = (state.exact_position() - self.draft.start).as_vec3();
        let rate = Some(dt.recip()).filter(|it| it.is_finite()).unwrap_or(0.0);
        report.world_velocity = way * rate;
        // A flight keeps the frame of the ground that it left.
        let frame = match self.state.character.is_grounded() {
            true => report.stepped.carried() * rate,
            false => state.inherited,
        };
        report.velocity = report.world_velocity - frame;
        report.yaw = report.stepped.yaw(state.up);
        report.jumped = self.draft.input.is_from_motor && self.draft.state.motor.jumped();
    }

    /// A second move that takes no time, after which it has the velocity and the timers of the first.
    #[cold]
    fn nudge<H: Host<Id = Id>>(&mut self, around: &Surroundings<H>) -> Result<(), Error> {
        error::finite_vector("nudge", self.controls.nudge)?;
        let before = self.draft.state.character;
        let input = Input::displacement(self.tuning.locks.allow(self.controls.nudge), 0.0);
        let nudged = self.make_move(around, input)?;
        self.report.stepped.append(&nudged);
        keep_momentum(&mut self.draft.state.character, &before);
        Ok(())
    }

    /// Takes a greater size. That is after the move, when a rising floor is no longer in it.
    #[cold]
    fn grow<H: Host<Id = Id>>(
        &mut self,
        around: &Surroundings<H>,
        wished: Size,
    ) -> Result<(), Error> {
        let before = self.draft.state;
        self.report.resize_blocker = self.take_size(around, wished)?;
        if self.report.resize_blocker.is_none() {
            self.draft.state.scale = wished.scale;
        } else if wished.scale > before.scale {
            // A scale is taken whole or not at all. Until then it can still stand up.
            self.draft.state = before;
            let settings = self.settings.with_scale(before.scale);
            self.take_size(around, Size::wished(&settings, &self.controls))?;
        }
        self.draft.start +=
            self.draft.state.character.exact_position() - before.character.exact_position();
        self.tune()
    }

    /// Takes the height and then the radius of `wished`, each if it fits. It gives what was in the way.
    fn take_size<H: Host<Id = Id>>(
        &mut self,
        around: &Surroundings<H>,
        wished: Size,
    ) -> Result<Option<CrowdId<Id>>, Error> {
        let (anchor, locks, bodies) = (
            self.anchor(),
            &self.tuning.locks,
            self.draft.bodies.as_ref(),
        );
        let (mut character, state) = (self.tuning.character, &mut self.draft.state);
        let (present, mut fits) = (character, [Fit::Fits; 2]);
        if wished.height > state.character.height {
            let world = around.obstacles(bodies, locks, state.capsule());
            fits[0] = around.with_solid_parts(&world, (&present, state.character), |world| {
                character.resize_from(world, &mut state.character, wished.height, anchor)
            })?;
        }
        // Under a ceiling it may still be too short for the radius.
        if wished.radius > state.radius && 2.0 * wished.radius <= state.character.height {
            let world = around.obstacles(bodies, locks, state.capsule().with_radius(wished.radius));
            fits[1] = around.with_solid_parts(&world, (&present, state.character), |world| {
                character.set_radius(world, &mut state.character, wished.radius)
            })?;
            state.radius = character.radius();
        }
        Ok(fits.into_iter().find_map(Fit::blocker))
    }

    /// Takes the walls of its locks out of the report. They are always beside it, so it looks for another.
    #[cold]
    fn hide_locks<H: Host<Id = Id>>(&mut self, around: &Surroundings<H>) -> Result<(), Error> {
        let (character, state, own) = (
            &self.tuning.character,
            &self.draft.state,
            CrowdId::Member(around.member),
        );
        let has_wall = self.report.stepped.wall().is_some();
        self.report.stepped.forget(own);
        if has_wall && self.report.stepped.wall().is_none() {
            let world = around.obstacles(None, &self.tuning.locks, state.capsule());
            let near = around.with_solid_parts(&world, (character, state.character), |world| {
                character.touching(world, &state.character, character.config().mover.padding)
            })?;
            let scenery = near
                .iter()
                .filter(|it| !world.is_character(it.collider) && it.collider != own);
            self.report.stepped.wall = (scenery
                .map(|it| Contact::new(it.collider, it.point, it.normal)))
            .find(|it| state.character.is_beside(it.point, it.normal, state.radius));
        }
        Ok(())
    }

    #[inline]
    fn read_ground<H: Host<Id = Id>>(&mut self, around: &Surroundings<H>) {
        (self.draft.state.grip, self.report.ledge) = (1.0, None);
        let Ground::Walkable(ground) = self.report.stepped.ground() else {
            return;
        };
        if let Some(rules) = around.host.surfaces() {
            self.draft.state.grip = AmongMembers(rules).response(&ground).grip;
        }
        if (self.draft.state.character.ground).is_some_and(|it| it.feature == GroundFeature::Edge) {
            self.report.ledge = self.ledge(around, &ground);
        }
    }

    /// The edge at `ground`, if its axis is past that and has no floor within a step below.
    #[inline(never)]
    fn ledge<H: Host<Id = Id>>(
        &mut self,
        around: &Surroundings<H>,
        ground: &Contact<CrowdId<Id>>,
    ) -> Option<Ledge<CrowdId<Id>>> {
        let (config, state) = (self.tuning.character.config(), &self.draft.state.character);
        let (from_edge, padding) = (state.position - ground.point, config.mover.padding);
        let (outward, overhang) = from_edge
            .reject_from_normalized(state.up)
            .normalize_and_length();
        if overhang <= config.mover.tolerance {
            return None;
        }
        let probe =
            Capsule::new(ground.point, Vec3::ZERO, padding).translated(outward * 2.0 * padding);
        let depth = config.max_step.max(config.snap);
        let (solids, half) = (
            around.with_patch(&mut self.patch).solids(),
            state.up * (depth / 2.0),
        );
        let (way, mut below) = (probe.translated(-half).with_half_axis(half), None);
        with_focus(&solids, &way, Vec3::ZERO, &mut |near| {
            below = near.capsule_cast(&probe, -state.up, depth, &|_| true);
        });
        let is_floor = |it: &Hit<Id>| {
            self.tuning
                .character
                .is_within_slope_limit(it.normal, state.up)
        };
        (!below.as_ref().is_some_and(is_floor)).then_some(Ledge {
            collider: ground.collider,
            point: ground.point,
            outward,
            overhang,
        })
    }
}

/// Gives `state` the velocities and timers that it had `before` a move which took no time.
fn keep_momentum(state: &mut CharacterState, before: &CharacterState) {
    state.velocity = match state.is_grounded() && !before.is_grounded() {
        true => before.velocity.reject_from_normalized(state.up),
        false => before.velocity,
    };
    (state.inherited, state.interlude) = (before.inherited, before.interlude);
}

fn classic(config: &Config) -> Config {
    (Config::classic().with_padding(config.padding))
        .with_tolerance(config.tolerance)
        .with_min_slip(config.min_slip)
}
