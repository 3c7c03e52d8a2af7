//! A game's characters in a rapier world.

use std::ops::{Index, IndexMut};

use avoidance_core::controller::{Controller, Queries, RayHit, State, Surface};
use avoidance_core::glam::Vec3;
use avoidance_core::{
    Characters, Contact, CrowdId, Error, JobSystem, MemberId, Piece, Ray, Settings,
};
use rapier3d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle};

use crate::host::RapierHost;
use crate::reading::Reading;
use crate::stage::Stage;
use crate::{CharacterBody, RapierSets};

/// The characters of a rapier world, one or ten thousand. Step rapier, then [`step`](Self::step) them.
///
/// Each has a kinematic body, and collides with what its collider's collision groups allow. To roll back, keep a
/// clone with each snapshot of the world. Indexing by a character that was removed panics; [`get`](Self::get) does not.
///
/// ```
/// use avoidance_rapier::rapier3d::prelude::{ColliderBuilder, PhysicsWorld};
/// use avoidance_rapier::{Controls, RapierCharacters, Settings, glam::Vec3};
///
/// let mut world = PhysicsWorld::new();
/// world.insert_collider(ColliderBuilder::cuboid(9.0, 1.0, 9.0).translation(-Vec3::Y), None);
/// let mut people = RapierCharacters::new();
/// let hero = people.spawn(&mut world, Settings::new(0.4, 1.8), Vec3::ZERO)?;
///
/// for _ in 0..60 {
///     people[hero].controls = Controls::new(Vec3::X);
///     world.step();
///     people.step(&mut world)?;
/// }
/// assert!(people[hero].position().x > 5.0 && people[hero].is_grounded());
/// # Ok::<(), avoidance_rapier::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias = "KinematicCharacterController", alias = "CharacterController")]
pub struct RapierCharacters {
    people: Characters<ColliderHandle>,
    /// By the indices of their ids.
    bodies: Vec<Option<CharacterBody>>,
    stage: Stage,
}

impl RapierCharacters {
    /// Nobody yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a character with its lowest point at `feet`, and a body for it at the capsule's centre.
    ///
    /// # Errors
    ///
    /// As [`Characters::spawn`]. Nothing is added then.
    pub fn spawn<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        settings: Settings,
        feet: Vec3,
    ) -> Result<MemberId, Error> {
        let (mut sets, id) = (world.into(), self.people.spawn(settings, feet)?);
        let body = CharacterBody::insert(&mut sets);
        self.stage.welcome(&mut sets, 1);
        self.join(&mut sets, id, body)
    }

    /// Makes a character of a body that is in the world. `collider` gives its size in place of `settings`, and may be
    /// anywhere along the body's Y axis.
    ///
    /// # Errors
    ///
    /// A collider that is not such a capsule or ball on a position-based kinematic body, a body that already has a
    /// character here, or a bad setting.
    pub fn attach<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        collider: ColliderHandle,
        settings: Settings,
    ) -> Result<MemberId, Error> {
        let mut sets = world.into();
        let (controller, body) = CharacterBody::of(&sets.read(), collider, settings)?;
        if self.find(body.body()).is_some() {
            return Err(Error::BadCharacterBody);
        }
        let id = (self.people).spawn(*controller.settings(), controller.position())?;
        *self.people[id].state_mut() = *controller.state();
        self.stage.welcome(&mut sets, 0);
        self.join(&mut sets, id, body)
    }

    fn join(
        &mut self,
        sets: &mut RapierSets,
        id: MemberId,
        mut body: CharacterBody,
    ) -> Result<MemberId, Error> {
        if let Err(error) = self.stage.place(sets, (&self.people[id], &mut body)) {
            self.people.remove(id);
            return Err(error);
        }
        self.people.locate(id);
        self.stage.enrol(&sets.read(), id.index(), &body);
        self.bodies
            .resize(self.bodies.len().max(id.index() + 1), None);
        self.bodies[id.index()] = Some(body);
        Ok(id)
    }

    /// Takes a character out with its body, and says whether it was there.
    pub fn remove(&mut self, world: &mut PhysicsWorld, id: MemberId) -> bool {
        self.detach(id).map(|it| world.remove_body(it)).is_some()
    }

    /// Takes a character out, and gives its body, which stays in the world for you to remove or reuse.
    pub fn detach(&mut self, id: MemberId) -> Option<RigidBodyHandle> {
        self.people.remove(id).then_some(())?;
        self.bodies[id.index()].take().map(|it| it.body())
    }

    /// Makes `collider` a conveyor, a one-way platform or ice, for all steps, resizes and queries.
    pub fn set_surface(&mut self, collider: ColliderHandle, surface: impl Into<Surface>) {
        self.stage.set_surface(collider, surface.into());
    }

    /// Moves everyone through the step that rapier has just made.
    ///
    /// # Errors
    ///
    /// As [`step_by`](Self::step_by).
    pub fn step<'w>(&mut self, world: impl Into<RapierSets<'w>>) -> Result<(), Error> {
        let mut sets = world.into();
        let dt = sets.parameters.dt;
        self.step_by(&mut sets, dt)
    }

    /// Moves everyone through the `dt` seconds that rapier has simulated since the last tick, in any number of steps.
    ///
    /// # Errors
    ///
    /// A `dt` that is negative or not finite. A character that is refused stops no other: see [`errors`](Self::errors).
    pub fn step_by<'w>(&mut self, world: impl Into<RapierSets<'w>>, dt: f32) -> Result<(), Error> {
        self.run(&mut world.into(), dt, |people, host| people.step(host, dt))
    }

    /// Makes a [`step_by`](Self::step_by) on the threads of `jobs`, with the same bits.
    ///
    /// # Errors
    ///
    /// As [`step_by`](Self::step_by).
    pub fn step_on<'w>(
        &mut self,
        jobs: &impl JobSystem,
        world: impl Into<RapierSets<'w>>,
        dt: f32,
    ) -> Result<(), Error> {
        self.run(&mut world.into(), dt, |people, host| {
            people.step_on(jobs, host, dt)
        })
    }

    fn run(
        &mut self,
        sets: &mut RapierSets,
        dt: f32,
        step: impl FnOnce(&mut Characters<ColliderHandle>, &RapierHost) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (stage, world, unit) = (&mut self.stage, sets.read(), sets.parameters.length_unit);
        stage.call_roll(&world, self.bodies.iter().map(Option::as_ref), dt)?;
        for (id, controller) in self.people.iter() {
            if let Some(body) = &mut self.bodies[id.index()] {
                stage.look(&world, unit, id.index(), (controller, body));
            }
        }
        step(&mut self.people, &stage.stepping_host(world, None))?;
        stage.do_chores(sets);
        self.people.push_bodies(&mut sets.dynamic_bodies());
        for (id, controller) in self.people.iter() {
            if let Some(body) = &mut self.bodies[id.index()] {
                stage.settle(sets, id.index(), (controller, body));
            }
        }
        stage.do_chores(sets);
        Ok(())
    }

    /// Those that the last step could not move, and why. One whose body you have removed is among them.
    pub fn errors(&self) -> impl Iterator<Item = (MemberId, Error)> {
        self.people.errors()
    }

    /// Puts a character's feet at `feet`, at rest, and its body with them.
    ///
    /// # Errors
    ///
    /// As [`restore`](Self::restore).
    pub fn teleport<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        id: MemberId,
        feet: Vec3,
    ) -> Result<(), Error> {
        self.change(&mut world.into(), id, |it| it.teleport(feet))
    }

    /// Takes a state from a save or a server, which crosses no trigger. Put the world back first.
    ///
    /// # Errors
    ///
    /// A character or body that is gone, or a value that is not finite or is out of range.
    pub fn restore<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        id: MemberId,
        state: State,
    ) -> Result<(), Error> {
        self.change(&mut world.into(), id, |it| it.restore(state))
    }

    fn change(
        &mut self,
        sets: &mut RapierSets,
        id: MemberId,
        change: impl FnOnce(&mut Controller<ColliderHandle>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let body = self.bodies.get_mut(id.index()).and_then(Option::as_mut);
        let (controller, body) = (self.people.get_mut(id).zip(body)).ok_or(Error::UnknownMember)?;
        body.parts(&sets.read())?;
        change(controller)?;
        self.stage.place(sets, (controller, body))?;
        self.people.locate(id);
        Ok(())
    }

    /// Makes the point `origin` the new (0, 0, 0) for every body, collider and character.
    ///
    /// # Errors
    ///
    /// A point that is not finite, or would leave a position so. Nothing has moved then.
    #[doc(alias = "floating_origin", alias = "rebase")]
    pub fn shift_origin<'w>(
        &mut self,
        world: impl Into<RapierSets<'w>>,
        origin: Vec3,
    ) -> Result<(), Error> {
        self.people.shift_origin(&mut world.into(), origin)?;
        (self.bodies.iter_mut().flatten()).for_each(|it| it.shift_origin(origin));
        Ok(())
    }

    /// Lends the queries of one character, such as the ground below it or whether it would fit somewhere.
    ///
    /// # Errors
    ///
    /// A character that was removed, or what `ask` returns.
    pub fn query<T>(
        &self,
        world: &PhysicsWorld,
        id: MemberId,
        ask: impl FnOnce(Queries<RapierHost>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        ask(self
            .people
            .queries(&self.stage.host(Reading::of(world)), id)?)
    }

    /// The first collider, trigger or character that `ray` hits, with its triangle. Its mask holds rapier's groups.
    ///
    /// # Errors
    ///
    /// As [`Ray::cast`].
    pub fn ray(
        &self,
        world: &PhysicsWorld,
        ray: Ray,
    ) -> Result<Option<RayHit<CrowdId<ColliderHandle>>>, Error> {
        self.people.ray(&self.stage.host(Reading::of(world)), ray)
    }

    /// The triangle, cell or part at a contact of a report or a query.
    pub fn piece_at(
        &self,
        world: &PhysicsWorld,
        contact: &Contact<CrowdId<ColliderHandle>>,
    ) -> Piece {
        (self.people).piece_at(&self.stage.host(Reading::of(world)), contact)
    }

    /// As [`Characters::near`].
    ///
    /// # Errors
    ///
    /// A value that is not finite, or a negative distance.
    pub fn near(
        &self,
        point: Vec3,
        distance: f32,
        visit: impl FnMut(MemberId),
    ) -> Result<(), Error> {
        self.people.near(point, distance, visit)
    }

    /// The handles of a character's body and capsule, unless it was removed.
    pub fn body(&self, id: MemberId) -> Option<&CharacterBody> {
        self.people
            .get(id)
            .and_then(|_| self.bodies[id.index()].as_ref())
    }

    /// The character that has this body, as for one of rapier's events. It looks through them all.
    pub fn find(&self, body: RigidBodyHandle) -> Option<MemberId> {
        let mut ids = self.people.iter().map(|(id, _)| id);
        ids.find(|id| {
            self.bodies[id.index()]
                .as_ref()
                .is_some_and(|it| it.body() == body)
        })
    }

    /// A character, unless it was removed.
    pub fn get(&self, id: MemberId) -> Option<&Controller<ColliderHandle>> {
        self.people.get(id)
    }

    /// A character to change, unless it was removed.
    pub fn get_mut(&mut self, id: MemberId) -> Option<&mut Controller<ColliderHandle>> {
        self.people.get_mut(id)
    }

    /// Everyone, in the order of their indices.
    pub fn iter(&self) -> impl Iterator<Item = (MemberId, &Controller<ColliderHandle>)> {
        self.people.iter()
    }

    /// Everyone, to change.
    pub fn iter_mut(
        &mut self,
    ) -> impl Iterator<Item = (MemberId, &mut Controller<ColliderHandle>)> {
        self.people.iter_mut()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.people.len()
    }

    /// Whether there is nobody.
    pub fn is_empty(&self) -> bool {
        self.people.is_empty()
    }
}

impl Index<MemberId> for RapierCharacters {
    type Output = Controller<ColliderHandle>;

    #[track_caller]
    fn index(&self, id: MemberId) -> &Self::Output {
        &self.people[id]
    }
}

impl IndexMut<MemberId> for RapierCharacters {
    #[track_caller]
    fn index_mut(&mut self, id: MemberId) -> &mut Self::Output {
        &mut self.people[id]
    }
}
