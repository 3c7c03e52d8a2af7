use std::collections::HashMap;

use avoidance_conformance::backend::{Ability, Backend, Borrower};
use avoidance_conformance::scene::{Body, Pose, Scene};
use avoidance_core::Motion;
use avoidance_core::glam::Vec3;
use oxijolt::{Activation, BodyId, BodySettings, MeshSettings, PhysicsWorld};

use super::convert::{self, Built, turn};
use super::{JoltQuery, Space};

/// With this threshold Jolt gives an edge its true normal, and never that of its triangle.
const ALL_EDGES_ACTIVE: f32 = -1.0;

/// Jolt's origin is put near the scene, on a grid of this many metres, as a game with a floating
/// origin does.
const REGION: f32 = 32.0;

const KNOWN: &str = "the suite names only colliders that it has inserted, and keeps them in range";

/// A Jolt world built from a scene, with one body for each collider.
#[derive(Debug)]
pub struct Jolt {
    world: PhysicsWorld,
    space: Space,
    mask: u32,
    hit_sensors: bool,
    /// By scene index. A disabled collider has no body in the world.
    bodies: HashMap<usize, BodyId>,
    entries: HashMap<BodyId, Entry>,
    has_new_bodies: bool,
}

/// What the game knows of a body.
#[derive(Debug)]
struct Entry {
    index: usize,
    blocks: bool,
    motion: Option<Motion>,
}

impl Backend for Jolt {
    type Id = BodyId;

    const NAME: &'static str = "jolt";

    const LACKS: &'static [Ability] = &[
        Ability::Rounded,
        Ability::DeepOverlaps,
        Ability::ExactSeams,
        Ability::TrianglesWithoutArea,
    ];

    fn new(scene: &Scene) -> Self {
        let first = (scene.colliders.first()).map_or(Vec3::ZERO, |it| it.position);
        Self {
            world: convert::empty_world(scene),
            space: Space {
                origin: scene.frame.point((first / REGION).round() * REGION),
                metre: scene.world_unit(),
            },
            mask: scene.mask,
            hit_sensors: scene.hit_sensors,
            bodies: HashMap::new(),
            entries: HashMap::new(),
            has_new_bodies: false,
        }
    }

    fn insert(&mut self, index: usize, body: &Body) -> Result<(), String> {
        match body.disabled {
            true => Ok(()),
            false => self.add_body(index, body).map_err(|e| e.to_string()),
        }
    }

    fn place(&mut self, index: usize, pose: Pose, motion: Option<Motion>) {
        let Some(id) = self.bodies.get(&index) else {
            return;
        };
        let (position, rotation) = (self.space.place(pose.position.into()), turn(pose.rotation));
        let mut body = self.world.body_mut(*id).expect(KNOWN);
        (body.set_position_and_rotation(position, rotation, Activation::DontActivate))
            .expect(KNOWN);
        self.entries.get_mut(id).expect(KNOWN).motion = motion;
    }

    fn remove(&mut self, index: usize) {
        if let Some(id) = self.bodies.remove(&index) {
            self.entries.remove(&id);
            self.world.remove_body(id).expect(KNOWN);
        }
    }

    fn lend(&mut self, borrower: &mut Borrower<BodyId>) {
        if std::mem::take(&mut self.has_new_bodies) {
            self.world.optimize_broad_phase();
        }
        let query = JoltQuery {
            world: &self.world,
            space: self.space,
            blocks: &|id| self.entries[&id].blocks,
            motion: &|id| self.entries.get(&id)?.motion,
        };
        borrower(&query, &|id| self.entries[&id].index);
    }
}

impl Jolt {
    fn add_body(&mut self, index: usize, body: &Body) -> Built<()> {
        let meshes = MeshSettings::default().active_edge_cos_threshold_angle(ALL_EDGES_ACTIVE);
        let shape = convert::shape(&body.shape.scaled(self.space.metre.recip()), &meshes)?;
        let settings = BodySettings::new_static()
            .position(self.space.place(body.pose.position.into()))
            .rotation(turn(body.pose.rotation));
        let id = self.world.create_body(&shape, &settings)?;
        let blocks =
            body.layers & self.mask != 0 && !body.own && (self.hit_sensors || !body.sensor);
        let motion = None;
        self.bodies.insert(index, id);
        self.entries.insert(
            id,
            Entry {
                index,
                blocks,
                motion,
            },
        );
        self.has_new_bodies = true;
        Ok(())
    }
}
