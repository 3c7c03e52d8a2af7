//! The tick for characters that a game stores itself.

use std::borrow::{Borrow, BorrowMut};

use avoidance_core::controller::{Controller, Stepper, Surface};
use avoidance_core::{Contact, Error, JobSystem, Response, Settings};
use rapier3d::prelude::{Collider, ColliderHandle, QueryPipeline};

use crate::host::{NoRules, RapierHost};
use crate::reading::Reading;
use crate::stage::Stage;
use crate::{CharacterBody, RapierSets};

/// One character of a [`RapierStepper`]'s step.
#[derive(Debug)]
pub struct Member<'a> {
    /// Its settings, controls, state and report.
    pub controller: &'a mut Controller<ColliderHandle>,
    /// Its body.
    pub body: &'a mut CharacterBody,
}

/// Runs the tick of [`RapierCharacters`](crate::RapierCharacters) on characters in your own storage, such as an ECS.
///
/// It holds only surfaces and buffers, so members may come and go between steps. Reports name each member by
/// its index in the slice of that step.
///
/// ```
/// # use avoidance_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
/// # use avoidance_rapier::{glam::Vec3, *};
/// let mut world = PhysicsWorld::new();
/// let (_, capsule) = world.insert(RigidBodyBuilder::kinematic_position_based(), ColliderBuilder::capsule_y(0.5, 0.4));
/// let mut stepper = RapierStepper::default();
/// let (mut controller, mut body) = stepper.attach(&mut world, capsule, Settings::default())?;
///
/// world.step();
/// stepper.step(&mut world, &mut [Member { controller: &mut controller, body: &mut body }], 1.0 / 60.0)?;
/// assert!(world.bodies[body.body()].translation().y < 0.0); // it falls
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct RapierStepper {
    core: Stepper<ColliderHandle>,
    pub(crate) stage: Stage,
}

impl RapierStepper {
    /// Makes a character of a body that is in the world. `collider` gives its size in place of `settings`, and may be
    /// anywhere along the body's Y axis.
    ///
    /// # Errors
    ///
    /// A collider that is not such a capsule or ball on a position-based kinematic body, or a bad setting.
    pub fn attach<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        collider: ColliderHandle,
        settings: Settings,
    ) -> Result<(Controller<ColliderHandle>, CharacterBody), Error> {
        let mut sets = world.into();
        let (controller, mut body) = CharacterBody::of(&sets.read(), collider, settings)?;
        self.stage.welcome(&mut sets, 0);
        self.stage.place(&mut sets, (&controller, &mut body))?;
        Ok((controller, body))
    }

    /// Puts a member's body where that now is, and takes the poses round it as they are. Call it after a teleport or
    /// a restore, before rapier's next step.
    ///
    /// # Errors
    ///
    /// A body that is gone or no longer kinematic, or a setting or state that is not finite or is out of range.
    pub fn place<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        member: Member,
    ) -> Result<(), Error> {
        (self.stage).place(&mut world.into(), (member.controller, member.body))
    }

    /// Makes `collider` a conveyor, a one-way platform or ice, for all steps, resizes and queries.
    pub fn set_surface(&mut self, collider: ColliderHandle, surface: impl Into<Surface>) {
        self.stage.set_surface(collider, surface.into());
    }

    /// Moves `members` through the `dt` seconds that rapier has just simulated.
    ///
    /// # Errors
    ///
    /// A `dt` that is negative or not finite. A member's own error is in its report, and stops no other.
    pub fn step<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        members: &mut [Member],
        dt: f32,
    ) -> Result<(), Error> {
        let step =
            |core: &mut Stepper<_>, host: &RapierHost, all: &mut [Member]| core.step(host, all, dt);
        self.run(&mut world.into(), members, dt, None::<&NoRules>, step)
    }

    /// Makes a [`step`](Self::step) in which `rules` say what each collider without a stored surface is.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step).
    pub fn step_with_rules<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        members: &mut [Member],
        dt: f32,
        rules: &dyn Fn(&Contact<ColliderHandle>, &Collider) -> Response,
    ) -> Result<(), Error> {
        self.run(
            &mut world.into(),
            members,
            dt,
            Some(rules),
            |core, host, all| core.step(host, all, dt),
        )
    }

    /// Makes a [`step`](Self::step) on the threads of `jobs`, with the same bits.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step).
    pub fn step_on<'w>(
        &mut self,
        jobs: &impl JobSystem,
        world: impl Into<RapierSets<'w>>,
        members: &mut [Member],
        dt: f32,
    ) -> Result<(), Error> {
        self.run(
            &mut world.into(),
            members,
            dt,
            None::<&NoRules>,
            |core, host, all| core.step_on(jobs, host, all, dt),
        )
    }

    /// The core's stepper, which answers queries and rays about the members of the last step on a [`host`](Self::host).
    pub const fn core(&self) -> &Stepper<ColliderHandle> {
        &self.core
    }

    /// The world of `pipeline` with the stored surfaces, and without the members' colliders. Its filter is not used.
    pub fn host<'a>(&'a self, pipeline: QueryPipeline<'a>) -> RapierHost<'a> {
        self.stage.host(Reading::of_pipeline(&pipeline))
    }

    fn run<R: Fn(&Contact<ColliderHandle>, &Collider) -> Response + ?Sized>(
        &mut self,
        sets: &mut RapierSets,
        members: &mut [Member],
        dt: f32,
        rules: Option<&R>,
        step: impl FnOnce(
            &mut Stepper<ColliderHandle>,
            &RapierHost<R>,
            &mut [Member],
        ) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (stage, world, unit) = (&mut self.stage, sets.read(), sets.parameters.length_unit);
        stage.call_roll(&world, members.iter().map(|it| Some(&*it.body)), dt)?;
        for (index, member) in members.iter_mut().enumerate() {
            stage.look(&world, unit, index, (member.controller, member.body));
        }
        step(&mut self.core, &stage.stepping_host(world, rules), members)?;
        stage.do_chores(sets);
        self.core.push_bodies(&mut sets.dynamic_bodies(), members);
        for (index, member) in members.iter_mut().enumerate() {
            stage.settle(sets, index, (member.controller, member.body));
        }
        stage.do_chores(sets);
        Ok(())
    }
}

impl Borrow<Controller<ColliderHandle>> for Member<'_> {
    fn borrow(&self) -> &Controller<ColliderHandle> {
        self.controller
    }
}

impl BorrowMut<Controller<ColliderHandle>> for Member<'_> {
    fn borrow_mut(&mut self) -> &mut Controller<ColliderHandle> {
        self.controller
    }
}
