//! What a porter implements, so that scenes can be played on their engine.

use std::fmt::Debug;

use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, Hit, Motion, Overlap, Patch, PhysicsQuery};
use serde::{Deserialize, Serialize};

use crate::scene::{Body, Change, Pose, Scene, Shape, Timeline};

/// A shape or a skill that an engine may lack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ability {
    /// [`Shape::Box`].
    Box,
    /// [`Shape::Sphere`].
    Sphere,
    /// [`Shape::Capsule`].
    Capsule,
    /// [`Shape::Cylinder`].
    Cylinder,
    /// [`Shape::Cone`].
    Cone,
    /// [`Shape::Hull`].
    Hull,
    /// [`Shape::Rounded`].
    Rounded,
    /// [`Shape::Mesh`].
    Mesh,
    /// [`Shape::Heightfield`].
    Heightfield,
    /// [`Shape::Plane`].
    Plane,
    /// [`Shape::Voxels`].
    Voxels,
    /// [`Shape::Compound`].
    Compound,
    /// Triangles of a mesh that are a line or a point, and still block.
    TrianglesWithoutArea,
    /// Colliders that are turned.
    Rotation,
    /// Sensors, left out unless asked for.
    Sensors,
    /// Layers and a mask.
    Layers,
    /// Leaving out the character's own colliders.
    OwnColliders,
    /// Colliders that are switched off.
    Disabled,
    /// Inserting, moving and removing colliders between ticks.
    Edits,
    /// Reporting a collider's motion.
    Motion,
    /// Meshes and heightfields that have a motion.
    MovingMeshes,
    /// One overlap for each triangle or convex part.
    ContactPerPiece,
    /// Overlaps with the capsule's axis inside a solid or through a triangle.
    DeepOverlaps,
    /// The same answer in whatever order the colliders were inserted.
    StableTies,
    /// Depths so exact that within a millimetre of a seam, the face still beats its neighbour's
    /// edge. That takes more than `f32` arithmetic.
    ExactSeams,
    /// Casts that stay exact at under 10° to a surface, where a search by steps converges slowly.
    GrazingCasts,
}

/// An engine's queries, with the scene index of each of its ids.
pub type Borrower<'a, Id> =
    dyn FnMut(&dyn PhysicsQuery<ColliderId = Id>, &dyn Fn(Id) -> usize) + 'a;

/// A world of one engine, built from a scene.
pub trait Backend: Sized {
    /// The engine's handle to a collider.
    type Id: Copy + Eq + Debug;

    /// What reports call the engine.
    const NAME: &'static str;

    /// What the engine lacks. Scenarios that need any of it are skipped.
    const LACKS: &'static [Ability] = &[];

    /// An empty world whose queries honour the scene's `mask` and `hit_sensors`.
    fn new(scene: &Scene) -> Self;

    /// Adds the collider with this scene index. Indices come in any order, and may come again after
    /// a removal.
    ///
    /// # Errors
    /// Why the engine refuses it.
    fn insert(&mut self, index: usize, body: &Body) -> Result<(), String>;

    /// Puts a collider at `pose`. Until the next call, `PhysicsQuery::motion` gives `motion` for it.
    fn place(&mut self, index: usize, pose: Pose, motion: Option<Motion>);

    /// Takes a collider out.
    fn remove(&mut self, index: usize);

    /// Brings the engine's trees up to date, then calls `borrower` once.
    fn lend(&mut self, borrower: &mut Borrower<Self::Id>);
}

/// A world whose collider ids are scene indices.
pub type SceneQuery<'a> = dyn PhysicsQuery<ColliderId = usize> + 'a;

/// A [`Backend`] without its type, so that what plays scenes is compiled once for all engines.
#[derive(Clone, Copy, Debug)]
pub struct Engine {
    name: &'static str,
    lacks: &'static [Ability],
    new: for<'a> fn(&'a Scene) -> Box<dyn Erased>,
}

/// An engine refused a collider.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the engine refuses collider {index}: {cause}")]
#[non_exhaustive]
pub struct Refused {
    /// The collider's scene index.
    pub index: usize,
    /// The engine's reason.
    pub cause: String,
}

impl Refused {
    /// The refusal of the collider with this scene index.
    pub fn new(index: usize, cause: impl ToString) -> Self {
        let cause = cause.to_string();
        Self { index, cause }
    }
}

impl Engine {
    /// The engine of `B`.
    pub const fn of<B: Backend + 'static>() -> Self {
        Self {
            name: B::NAME,
            lacks: B::LACKS,
            new: |scene| Box::new(B::new(scene)),
        }
    }

    /// Its [`Backend::NAME`].
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its [`Backend::LACKS`].
    pub const fn lacks(&self) -> &'static [Ability] {
        self.lacks
    }

    /// What `scene` needs and it lacks.
    pub fn missing(&self, scene: &Scene) -> Vec<Ability> {
        let mut needed = scene.abilities();
        needed.retain(|ability| self.lacks.contains(ability));
        needed
    }

    /// The world of `scene` before its first tick.
    ///
    /// # Errors
    /// If the engine refuses a collider.
    pub fn build(&self, scene: &Scene) -> Result<World, Refused> {
        let timeline = Timeline::new(scene);
        let mut world = self.empty(scene);
        for index in timeline.present() {
            world.apply(&timeline, Change::Insert(index))?;
        }
        Ok(world)
    }

    /// A world with the filters of `scene` and none of its colliders.
    pub fn empty(&self, scene: &Scene) -> World {
        World((self.new)(scene))
    }
}

/// The world of `scene` before its first tick, with the engine's own type and ids. Benchmarks use
/// this, since nothing stands between its queries and the engine.
///
/// # Errors
/// If the engine refuses a collider.
pub fn build<B: Backend>(scene: &Scene) -> Result<B, Refused> {
    let timeline = Timeline::new(scene);
    let mut backend = B::new(scene);
    for index in timeline.present() {
        backend.apply(&timeline, Change::Insert(index))?;
    }
    Ok(backend)
}

/// A world of any [`Engine`].
pub struct World(Box<dyn Erased>);

impl World {
    /// Makes one change that `timeline` has told of.
    ///
    /// # Errors
    /// If the engine refuses a collider.
    pub fn apply(&mut self, timeline: &Timeline, change: Change) -> Result<(), Refused> {
        self.0.apply(timeline, change)
    }

    /// Calls `ask` with the world's queries.
    ///
    /// # Panics
    /// If the backend's `lend` does not call its borrower.
    pub fn query<R>(&mut self, ask: impl FnOnce(&SceneQuery) -> R) -> R {
        let (mut ask, mut answer) = (Some(ask), None);
        self.0.query(&mut |query| {
            if let Some(ask) = ask.take() {
                answer = Some(ask(query));
            }
        });
        answer.expect("`Backend::lend` must call its borrower")
    }
}

trait Erased {
    fn apply(&mut self, timeline: &Timeline, change: Change) -> Result<(), Refused>;
    fn query(&mut self, ask: &mut dyn FnMut(&SceneQuery));
}

impl<B: Backend> Erased for B {
    fn apply(&mut self, timeline: &Timeline, change: Change) -> Result<(), Refused> {
        match change {
            Change::Insert(index) => {
                let inserted = self.insert(index, timeline.body(index));
                return inserted.map_err(|cause| Refused { index, cause });
            }
            Change::Remove(index) => self.remove(index),
            Change::Place(index, pose, motion) => self.place(index, pose, motion),
        }
        Ok(())
    }

    fn query(&mut self, ask: &mut dyn FnMut(&SceneQuery)) {
        self.lend(&mut |world, index_of| {
            let seen = &std::cell::RefCell::default();
            ask(&Indexed {
                world,
                index_of,
                seen,
            });
        });
    }
}

/// An engine's queries under scene indices.
struct Indexed<'a, Id> {
    world: &'a dyn PhysicsQuery<ColliderId = Id>,
    index_of: &'a dyn Fn(Id) -> usize,
    /// The way back: the id last seen for each index.
    seen: &'a std::cell::RefCell<Vec<Option<Id>>>,
}

impl<Id: Copy> Indexed<'_, Id> {
    fn index(&self, id: Id) -> usize {
        let index = (self.index_of)(id);
        let mut seen = self.seen.borrow_mut();
        if (seen.len()..crate::scene::MAX_COLLIDERS).contains(&index) {
            seen.resize(index + 1, None);
        }
        if let Some(slot) = seen.get_mut(index) {
            *slot = Some(id);
        }
        index
    }

    fn id(&self, index: usize) -> Option<Id> {
        *self.seen.borrow().get(index)?
    }
}

impl<Id: Copy + Eq + Debug> PhysicsQuery for Indexed<'_, Id> {
    type ColliderId = usize;

    fn capsule_cast(
        &self,
        capsule: &Capsule,
        direction: Vec3,
        distance: f32,
        accept: &dyn Fn(usize) -> bool,
    ) -> Option<Hit<usize>> {
        let accept = |id| accept(self.index(id));
        let hit = self
            .world
            .capsule_cast(capsule, direction, distance, &accept)?;
        Some(hit.with_collider(self.index(hit.collider)))
    }

    fn overlap_capsule(&self, capsule: &Capsule, visit: &mut dyn FnMut(Overlap<usize>)) {
        self.world.overlap_capsule(capsule, &mut |overlap| {
            visit(overlap.with_collider(self.index(overlap.collider)));
        });
    }

    fn deepest_overlaps(
        &self,
        capsule: &Capsule,
        accept: &dyn Fn(usize) -> bool,
        visit: &mut dyn FnMut(Overlap<usize>) -> f32,
    ) {
        let accept = |id| accept(self.index(id));
        self.world
            .deepest_overlaps(capsule, &accept, &mut |overlap| {
                visit(overlap.with_collider(self.index(overlap.collider)))
            });
    }

    fn focus(
        &self,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = usize>),
    ) {
        self.world.focus(capsule, travel, &mut |world| {
            run(&Indexed { world, ..*self });
        });
    }

    fn focus_with(
        &self,
        patch: &mut Patch,
        capsule: &Capsule,
        travel: Vec3,
        run: &mut dyn FnMut(&dyn PhysicsQuery<ColliderId = usize>),
    ) {
        self.world.focus_with(patch, capsule, travel, &mut |world| {
            run(&Indexed { world, ..*self });
        });
    }

    fn is_unchanged(
        &self,
        patch: &mut Patch,
        bounds: (Vec3, Vec3),
        visit: &mut dyn FnMut(usize),
    ) -> bool {
        (self.world).is_unchanged(patch, bounds, &mut |id| visit(self.index(id)))
    }

    fn motion(&self, index: usize) -> Option<Motion> {
        self.world.motion(self.id(index)?)
    }

    fn moving_colliders(&self, capsule: &Capsule, visit: &mut dyn FnMut(Self::ColliderId)) {
        (self.world).moving_colliders(capsule, &mut |id| visit(self.index(id)));
    }

    fn is_character(&self, index: usize) -> bool {
        self.id(index).is_some_and(|id| self.world.is_character(id))
    }
}

impl Scene {
    /// All that an engine needs to play the scene: its `needs`, and what its colliders imply.
    pub fn abilities(&self) -> Vec<Ability> {
        let mut needed = self.needs.clone();
        for collider in &self.colliders {
            shape_abilities(&collider.shape, &mut needed);
            let turns = [collider.rotation, collider.spin, self.frame.rotation];
            let is_surface = matches!(collider.shape, Shape::Mesh(_) | Shape::Heightfield(_));
            let mut edits = self.edits.iter().filter(|it| it.collider == collider.name);
            let may_move = collider.moves() || edits.any(|edit| edit.velocity.is_some());
            let implied = [
                (Ability::Rotation, turns != [Vec3::ZERO; 3]),
                (Ability::Sensors, collider.sensor),
                (Ability::Layers, collider.layers & self.mask == 0),
                (Ability::OwnColliders, collider.own),
                (Ability::Disabled, collider.disabled),
                (Ability::Edits, collider.moves()),
                (Ability::Motion, collider.moves()),
                (Ability::MovingMeshes, is_surface && may_move),
            ];
            needed.extend(
                implied
                    .into_iter()
                    .filter_map(|(ability, is)| is.then_some(ability)),
            );
        }
        for edit in &self.edits {
            needed.push(Ability::Edits);
            needed.extend(edit.velocity.map(|_| Ability::Motion));
            needed.extend(edit.rotation.map(|_| Ability::Rotation));
            needed.extend(
                (edit.action == crate::scene::Action::Disable).then_some(Ability::Disabled),
            );
        }
        if self.expect.iter().any(|expect| expect.any_order) {
            needed.push(Ability::StableTies);
        }
        needed.sort_unstable();
        needed.dedup();
        needed
    }
}

fn shape_abilities(shape: &Shape, needed: &mut Vec<Ability>) {
    let ability = match shape {
        Shape::Box { .. } => Ability::Box,
        Shape::Sphere { .. } => Ability::Sphere,
        Shape::Capsule { .. } => Ability::Capsule,
        Shape::Cylinder { .. } => Ability::Cylinder,
        Shape::Cone { .. } => Ability::Cone,
        Shape::Hull { .. } => Ability::Hull,
        Shape::Mesh(_) => Ability::Mesh,
        Shape::Heightfield(_) => Ability::Heightfield,
        Shape::Plane => Ability::Plane,
        Shape::Voxels { .. } => Ability::Voxels,
        Shape::Rounded { inner, .. } => {
            shape_abilities(inner, needed);
            Ability::Rounded
        }
        Shape::Compound { parts } => {
            for part in parts {
                shape_abilities(&part.shape, needed);
            }
            Ability::Compound
        }
    };
    needed.push(ability);
}
