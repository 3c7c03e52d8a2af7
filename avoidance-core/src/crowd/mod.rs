//! Characters as obstacles to each other, laid over any world.

mod grid;
mod overlay;
mod teams;
mod yielding;

use alloc::vec::Vec;

use glam::Vec3;

use self::grid::Grid;
pub(crate) use self::overlay::{Outlook, Overlay};
pub(crate) use self::teams::{Pair, Teams};
#[cfg(feature = "rayon")]
pub use self::yielding::Rayon;
pub use self::yielding::{CrowdMember, JobSystem, YieldingCrowd};
use crate::contract::PhysicsQuery;
use crate::error::{self, Error};
use crate::geometry::{Capsule, Obstacle};

/// A handle to one of [`Characters`](crate::Characters), or to one member of a [`Crowd`].
/// Once the member is removed it names nobody, also when
/// another takes its place.
///
/// Needs the `alloc` feature, which is on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberId {
    index: u32,
    generation: u32,
}

impl MemberId {
    pub(crate) const fn new(index: usize, generation: u32) -> Self {
        Self {
            index: index as u32,
            generation,
        }
    }

    /// A small number that no other current member has. Members count from 0 as they are inserted,
    /// and the numbers of removed ones are used again.
    pub const fn index(&self) -> usize {
        self.index as usize
    }
}

/// A collider of a world with a crowd laid over it.
///
/// Needs the `alloc` feature, which is on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CrowdId<Id> {
    /// One of the world's own.
    World(Id),
    /// Another character.
    Member(MemberId),
}

/// The world's collider, if it is one. This lets [`Push`](crate::Push) take a crowd's contacts.
impl<Id> From<CrowdId<Id>> for Option<Id> {
    fn from(id: CrowdId<Id>) -> Self {
        match id {
            CrowdId::World(collider) => Some(collider),
            CrowdId::Member(_) => None,
        }
    }
}

/// The current capsules of many characters.
///
/// An engine's tree is stale while characters move within a tick. So leave them out of the engine's
/// queries and keep them here: move each against [`over`](Self::over), then [`set`](Self::set) its
/// capsule, and the next one sees it.
///
/// Needs the `alloc` feature, which is on by default.
///
/// ```
/// # use avoidance_parry::{glam::Vec3, parry3d::shape::SharedShape, *};
/// # let mut world = World::new();
/// # world.insert(SharedShape::halfspace(Vec3::Y))?;
/// # let character = Character::new(0.4, 1.8, CharacterConfig::default())?;
/// # let mut state = character.spawn(Vec3::ZERO);
/// let mut crowd = Crowd::new(2.0)?;
/// let player = crowd.insert(character.capsule(&state))?;
/// crowd.insert(character.capsule(&character.spawn(Vec3::X * 2.0)))?; // a guard
///
/// for _ in 0..60 {
///     let input = Gravity::new(20.0).input(&state, Vec3::X * 3.0, None, 1.0 / 60.0);
///     character.step(&crowd.over(&world, Some(player)), &mut state, input)?;
///     crowd.set(player, character.capsule(&state))?;
/// }
/// assert!((state.position().x - 1.2).abs() < 0.002); // two radii from the guard
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Crowd {
    slots: Vec<Slot>,
    vacant: Vec<u32>,
    grid: Grid,
    /// Counts the ticks. A new one begins when a member is set for the second time.
    tick: u32,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    generation: u32,
    capsule: Option<Capsule>,
    /// The tick in which it was last inserted or set.
    tick: u32,
}

impl Crowd {
    /// The most members of one crowd.
    pub const MAX_MEMBERS: usize = 1 << 24;

    /// An empty crowd on a grid of `cell_size`. A character's height is a good one; any other only
    /// costs time.
    ///
    /// # Errors
    ///
    /// A size that is not finite and above 0.
    pub fn new(cell_size: f32) -> Result<Self, Error> {
        error::positive("cell_size", cell_size)?;
        Ok(Self {
            grid: Grid::new(cell_size),
            ..Self::default()
        })
    }

    /// Adds a member.
    ///
    /// # Errors
    ///
    /// A capsule that is not finite or has no radius, or a full crowd.
    pub fn insert(&mut self, capsule: Capsule) -> Result<MemberId, Error> {
        validate(&capsule)?;
        let (size, has_room) = (self.len() as f32, self.len() < Self::MAX_MEMBERS);
        error::require("the crowd's size", size, has_room, "under 16,777,216")?;
        let index = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(Slot {
                generation: 0,
                capsule: None,
                tick: 0,
            });
            self.slots.len() as u32 - 1
        });
        self.place(index, capsule);
        Ok(self.id_at(index))
    }

    /// Moves or resizes a member. It allocates nothing.
    ///
    /// # Errors
    ///
    /// A capsule that is not finite or has no radius, or a member that was removed.
    pub fn set(&mut self, member: MemberId, capsule: Capsule) -> Result<(), Error> {
        validate(&capsule)?;
        self.get(member).ok_or(Error::UnknownMember)?;
        if self.has_stepped(member) {
            self.start_tick();
        }
        self.place(member.index, capsule);
        Ok(())
    }

    /// Makes the point `origin` the new (0, 0, 0) for every member, as
    /// [`CharacterState::shift_origin`](crate::CharacterState::shift_origin) does for a state.
    ///
    /// # Errors
    ///
    /// A point that is not finite, or that would leave a member so. No member has then moved.
    pub fn shift_origin(&mut self, origin: impl Into<[f32; 3]>) -> Result<(), Error> {
        let origin = Vec3::from(origin.into());
        error::finite_vector("origin", origin)?;
        let shifted = |it: Capsule| {
            Capsule::new(it.origin() - origin, it.half_axis(), it.radius()).translated(it.offset())
        };
        let mut capsules = self.slots.iter().filter_map(|slot| slot.capsule);
        capsules.try_for_each(|it| validate(&shifted(it)))?;
        for (index, slot) in self.slots.iter_mut().enumerate() {
            if let Some(capsule) = &mut slot.capsule {
                *capsule = shifted(*capsule);
                self.grid.place(index as u32, capsule.bounds());
            }
        }
        Ok(())
    }

    /// Takes a member out, and gives its capsule if it was there.
    pub fn remove(&mut self, member: MemberId) -> Option<Capsule> {
        let capsule = self.get(member)?;
        self.slots[member.index()] = Slot {
            generation: member.generation.wrapping_add(1),
            capsule: None,
            tick: 0,
        };
        self.grid.remove(member.index);
        self.vacant.push(member.index);
        Some(capsule)
    }

    /// A member's capsule.
    pub fn get(&self, member: MemberId) -> Option<Capsule> {
        let slot = self.slots.get(member.index())?;
        slot.capsule
            .filter(|_| slot.generation == member.generation)
    }

    /// How many members it has.
    pub fn len(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Calls `visit` with each member whose capsule is within `distance` of `point`, in any order.
    ///
    /// # Errors
    ///
    /// A value that is not finite, or a negative distance.
    #[doc(alias = "neighbors", alias = "overlap_sphere")]
    pub fn near(
        &self,
        point: impl Into<[f32; 3]>,
        distance: f32,
        mut visit: impl FnMut(MemberId),
    ) -> Result<(), Error> {
        let ball = ball(Vec3::from(point.into()), distance)?;
        self.visit_near(ball.bounds(), |member| {
            if self.get(member).is_some_and(|it| meets(&it, &ball)) {
                visit(member);
            }
        });
        Ok(())
    }

    /// Calls `visit` with each member whose bounding box meets the box from `min` to `max`, in any order.
    ///
    /// # Errors
    ///
    /// A corner that is not finite, or a `min` above `max`.
    #[doc(alias = "overlap_aabb")]
    pub fn in_box(
        &self,
        min: impl Into<[f32; 3]>,
        max: impl Into<[f32; 3]>,
        visit: impl FnMut(MemberId),
    ) -> Result<(), Error> {
        let (min, max) = (Vec3::from(min.into()), Vec3::from(max.into()));
        error::finite_vector("min", min)?;
        error::finite_vector("max", max)?;
        error::not_negative("the box's size", (max - min).min_element())?;
        self.visit_near((min, max), visit);
        Ok(())
    }

    /// `world` with every member in it but `mover`, the one that is about to move.
    pub fn over<W: PhysicsQuery>(
        &self,
        world: W,
        mover: Option<MemberId>,
    ) -> impl PhysicsQuery<ColliderId = CrowdId<W::ColliderId>> {
        Overlay::new(world, self, mover, ())
    }

    /// Tells the crowd that a new tick begins, in which no member has stepped yet.
    ///
    /// On a moving platform, those that have not stepped are a tick behind the others, so the crowd must
    /// know which they are. It knows by itself if every member is [`set`](Self::set) once a tick, in any
    /// order. Call this before each tick if some members sit out a tick.
    pub fn start_tick(&mut self) {
        self.tick = self.tick.wrapping_add(1);
    }

    fn has_stepped(&self, member: MemberId) -> bool {
        (self.slots.get(member.index())).is_some_and(|slot| slot.tick == self.tick)
    }

    /// Whether `member` has yet to step in the tick in which `mover` is about to.
    fn is_pending(&self, member: MemberId, mover: MemberId) -> bool {
        self.has_stepped(mover) || !self.has_stepped(member)
    }

    fn place(&mut self, index: u32, capsule: Capsule) {
        let slot = &mut self.slots[index as usize];
        (slot.capsule, slot.tick) = (Some(capsule), self.tick);
        self.grid.place(index, capsule.bounds());
    }

    fn id_at(&self, index: u32) -> MemberId {
        let generation = self.slots[index as usize].generation;
        MemberId { index, generation }
    }

    /// Visits each member whose box meets the box of `bounds`.
    pub(crate) fn visit_near(&self, bounds: (Vec3, Vec3), mut visit: impl FnMut(MemberId)) {
        self.grid.visit(bounds, |index| visit(self.id_at(index)));
    }
}

/// For a crowd whose ids are given from outside.
impl Crowd {
    /// Sets a member's capsule, and marks it as having stepped. Its index is at most one past the last.
    #[inline]
    pub(crate) fn put(&mut self, member: MemberId, capsule: Option<Capsule>) {
        let slot = Slot {
            generation: member.generation,
            capsule,
            tick: self.tick,
        };
        let before = match self.slots.get_mut(member.index()) {
            Some(known) => core::mem::replace(known, slot).capsule,
            None => {
                self.slots.push(slot);
                None
            }
        };
        match capsule {
            _ if capsule == before => {}
            Some(capsule) => self.grid.place(member.index, capsule.bounds()),
            None => self.grid.remove(member.index),
        }
    }

    pub(crate) fn keep_first(&mut self, count: usize) {
        (count..self.slots.len()).for_each(|index| self.grid.remove(index as u32));
        self.slots.truncate(count);
    }

    /// Files the members anew, if their cells are far from `cell_size`.
    #[inline]
    pub(crate) fn fit_cells(&mut self, cell_size: f32) {
        if !self.grid.has_cells_like(cell_size) {
            self.grid = Grid::new(cell_size);
            for (index, slot) in self.slots.iter().enumerate() {
                slot.capsule
                    .inspect(|it| self.grid.place(index as u32, it.bounds()));
            }
        }
    }

    pub(crate) fn id(&self, index: usize) -> Option<MemberId> {
        (index < self.slots.len()).then(|| self.id_at(index as u32))
    }
}

/// An empty crowd on a grid that suits people in a world in metres.
impl Default for Crowd {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            vacant: Vec::new(),
            grid: Grid::new(2.0),
            tick: 0,
        }
    }
}

/// All that is within `distance` of `point`.
fn ball(point: Vec3, distance: f32) -> Result<Capsule, Error> {
    error::finite_vector("point", point)?;
    error::not_negative("distance", distance)?;
    Ok(Capsule::new(point, Vec3::ZERO, distance))
}

fn meets(member: &Capsule, ball: &Capsule) -> bool {
    member.separation(&ball.into()).distance <= ball.radius().into()
}

fn validate(capsule: &Capsule) -> Result<(), Error> {
    error::finite_vector("the member's centre", capsule.center())?;
    error::finite_vector("the member's axis", capsule.half_axis())?;
    error::positive("the member's radius", capsule.radius())
}
