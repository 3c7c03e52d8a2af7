use alloc::vec::Vec;
use core::fmt::Debug;
use core::ops::{Index, IndexMut};

use glam::Vec3;

use super::data::{Controller, Settings};
use super::host::Host;
use super::queries::Queries;
use super::ray::{Ray, RayHit};
use super::tick::Stepper;
use crate::contract::Piece;
use crate::crowd::{Crowd, CrowdId, JobSystem, MemberId};
use crate::error::{self, Error};
use crate::push::DynamicBodies;
use crate::stages::Contact;

/// A game's characters, one or ten thousand. [`step`](Self::step) runs their whole tick.
///
/// `Id` is the world's collider id. Indexing by a character that was removed panics, as it does for a
/// `Vec`; [`get`](Self::get) does not.
///
/// ```
/// # use avoidance_parry::{glam::Vec3, parry3d::shape::SharedShape, *};
/// let mut world = World::new();
/// world.insert(SharedShape::halfspace(Vec3::Y))?;
/// let mut people = Characters::new();
/// let hero = people.spawn(Settings::new(0.4, 1.8), Vec3::ZERO)?;
///
/// for _ in 0..60 {
///     people[hero].controls = Controls::new(Vec3::X).with_height(1.0); // crouches
///     people.step(&world, 1.0 / 60.0)?;
/// }
/// assert!(people[hero].position().x > 5.0 && people[hero].is_grounded());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "CharacterController", alias = "CharacterManager")]
pub struct Characters<Id> {
    members: Vec<Controller<Id>>,
    vacant: Vec<usize>,
    stepper: Stepper<Id>,
}

/// A world whose origin can be moved, for [`Characters::shift_origin`].
pub trait FloatingOrigin {
    /// Makes the point `origin` the new (0, 0, 0), with no motion that would carry anyone.
    ///
    /// # Errors
    ///
    /// A point that would leave a collider's position not finite. Nothing has moved then.
    fn shift_origin(&mut self, origin: Vec3) -> Result<(), Error>;
}

impl<Id> Default for Characters<Id> {
    fn default() -> Self {
        Self {
            members: Vec::new(),
            vacant: Vec::new(),
            stepper: Stepper::default(),
        }
    }
}

impl<Id: Copy + Eq + Debug> Characters<Id> {
    /// Nobody yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a character with its lowest point at `feet`.
    ///
    /// # Errors
    ///
    /// A setting or position that is not finite or is out of its range, or over 16 million characters.
    pub fn spawn(&mut self, settings: Settings, feet: Vec3) -> Result<MemberId, Error> {
        let (count, has_room) = (self.len() as f32, self.len() < Crowd::MAX_MEMBERS);
        error::require(
            "the number of characters",
            count,
            has_room,
            "under 16,777,216",
        )?;
        let mut member = Controller::new(settings, feet)?;
        let index = self.vacant.pop().unwrap_or(self.members.len());
        match self.members.get_mut(index) {
            Some(old) => {
                member.generation = old.generation.wrapping_add(1);
                *old = member;
            }
            None => self.members.push(member),
        }
        self.stepper.company.place(index, &self.members[index]);
        Ok(MemberId::new(index, self.members[index].generation))
    }

    /// Takes a character out, and says whether it was there.
    pub fn remove(&mut self, id: MemberId) -> bool {
        let Some(member) = self.get_mut(id) else {
            return false;
        };
        member.is_vacant = true;
        self.vacant.push(id.index());
        self.stepper
            .company
            .place(id.index(), &self.members[id.index()]);
        true
    }

    /// Moves everyone through a tick of `dt` seconds. Move the world first.
    ///
    /// Those that block each other move in the order of their [indices](MemberId::index). A character whose
    /// settings, controls or state are refused stays where it is, and stops no other: see
    /// [`errors`](Self::errors).
    ///
    /// # Errors
    ///
    /// A `dt` that is negative or not finite.
    pub fn step(&mut self, host: &impl Host<Id = Id>, dt: f32) -> Result<(), Error> {
        self.stepper.step(host, &mut self.members, dt)
    }

    /// Ends a step on a host that has [bodies](Host::bodies). It pushes them, and stops those that run into
    /// a character. The rapier and Bevy hosts call it for you.
    pub fn push_bodies(&mut self, bodies: &mut (impl DynamicBodies<ColliderId = Id> + ?Sized)) {
        self.stepper.push_bodies(bodies, &mut self.members);
    }

    /// Lets rays and queries find a character where a teleport or a restore has put it, before the next step.
    pub fn locate(&mut self, id: MemberId) {
        if self.get(id).is_some() {
            (self.stepper.company).place(id.index(), &self.members[id.index()]);
        }
    }

    /// Those that the last step could not move, and why.
    pub fn errors(&self) -> impl Iterator<Item = (MemberId, Error)> {
        self.iter()
            .filter_map(|(id, member)| Some((id, member.report.error?)))
    }

    /// Asks about the surroundings of a character. The others are where the last step left them.
    ///
    /// # Errors
    ///
    /// A character that was removed.
    pub fn queries<'a, H: Host<Id = Id>>(
        &'a self,
        host: &'a H,
        id: MemberId,
    ) -> Result<Queries<'a, H>, Error> {
        let member = self.get(id).ok_or(Error::UnknownMember)?;
        Ok(self.stepper.queries(host, id.index(), member))
    }

    /// The first collider, trigger or character that `ray` hits.
    ///
    /// # Errors
    ///
    /// As [`Ray::cast`].
    pub fn ray(
        &self,
        host: &impl Host<Id = Id>,
        ray: Ray,
    ) -> Result<Option<RayHit<CrowdId<Id>>>, Error> {
        self.stepper.ray(host, ray)
    }

    /// The triangle, cell or part at a contact of a report or a query.
    #[doc(alias = "triangle_index", alias = "material")]
    pub fn piece_at(&self, host: &impl Host<Id = Id>, contact: &Contact<CrowdId<Id>>) -> Piece {
        match contact.collider {
            CrowdId::World(collider) => host.piece_at(&contact.with_collider(collider)),
            CrowdId::Member(_) => Piece::Whole,
        }
    }

    /// Calls `visit` with each character that the last step left within `distance` of `point`.
    ///
    /// # Errors
    ///
    /// A value that is not finite, or a negative distance.
    #[doc(alias = "neighbors", alias = "overlap_sphere")]
    pub fn near(
        &self,
        point: Vec3,
        distance: f32,
        visit: impl FnMut(MemberId),
    ) -> Result<(), Error> {
        self.stepper.near(point, distance, visit)
    }

    /// Makes the point `origin` the new (0, 0, 0) for `world` and everyone in it. Call it between steps.
    ///
    /// # Errors
    ///
    /// A point that is not finite, or that `world` refuses. Nothing has moved then.
    #[doc(alias = "floating_origin", alias = "rebase")]
    pub fn shift_origin(
        &mut self,
        world: &mut impl FloatingOrigin,
        origin: Vec3,
    ) -> Result<(), Error> {
        error::finite_vector("origin", origin)?;
        world.shift_origin(origin)?;
        for (index, member) in self.members.iter_mut().enumerate() {
            member.shift_origin(origin)?;
            self.stepper.company.place(index, member);
        }
        Ok(())
    }

    /// A character, unless it was removed.
    pub fn get(&self, id: MemberId) -> Option<&Controller<Id>> {
        (self.members.get(id.index())).filter(|it| it.has(id))
    }

    /// A character to change, unless it was removed.
    pub fn get_mut(&mut self, id: MemberId) -> Option<&mut Controller<Id>> {
        (self.members.get_mut(id.index())).filter(|it| it.has(id))
    }

    /// Everyone, in the order of their indices.
    pub fn iter(&self) -> impl Iterator<Item = (MemberId, &Controller<Id>)> {
        let all = self
            .members
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.is_vacant);
        all.map(|(index, it)| (MemberId::new(index, it.generation), it))
    }

    /// Everyone, to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (MemberId, &mut Controller<Id>)> {
        let all = self
            .members
            .iter_mut()
            .enumerate()
            .filter(|(_, it)| !it.is_vacant);
        all.map(|(index, it)| (MemberId::new(index, it.generation), it))
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.members.len() - self.vacant.len()
    }

    /// Whether there is nobody.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<Id: Copy + Eq + Debug + Send + Sync> Characters<Id> {
    /// Makes a [`step`](Self::step) on the threads of `jobs`, with the same bits. The `rayon` feature has
    /// `crowd::Rayon` for that. One that is near an earlier blocker waits for its turn, so dense crowds gain
    /// most if they yield.
    ///
    /// # Errors
    ///
    /// As [`step`](Self::step).
    pub fn step_on(
        &mut self,
        jobs: &impl JobSystem,
        host: &(impl Host<Id = Id> + Sync),
        dt: f32,
    ) -> Result<(), Error> {
        self.stepper.step_on(jobs, host, &mut self.members, dt)
    }
}

impl<Id> Controller<Id> {
    fn has(&self, id: MemberId) -> bool {
        !self.is_vacant && MemberId::new(id.index(), self.generation) == id
    }
}

impl<Id: Copy + Eq + Debug> Index<MemberId> for Characters<Id> {
    type Output = Controller<Id>;

    #[track_caller]
    fn index(&self, id: MemberId) -> &Controller<Id> {
        self.get(id).expect("the character was removed")
    }
}

impl<Id: Copy + Eq + Debug> IndexMut<MemberId> for Characters<Id> {
    #[track_caller]
    fn index_mut(&mut self, id: MemberId) -> &mut Controller<Id> {
        self.get_mut(id).expect("the character was removed")
    }
}
