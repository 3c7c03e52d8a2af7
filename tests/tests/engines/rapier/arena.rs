//! `RapierCharacter` among dynamic bodies.

use avoidance_rapier::glam::{Quat, Vec3};
use avoidance_rapier::rapier3d::prelude::*;
use avoidance_rapier::{Character, CharacterMass, Gravity, RapierCharacter};

use crate::meeting::{self, Arena, Body, DT, GRAVITY, HEIGHT, RADIUS, Report};

pub struct Rapier {
    pub world: PhysicsWorld,
    pub player: RapierCharacter,
}

impl Rapier {
    pub fn body(&mut self, collider: ColliderHandle) -> &mut RigidBody {
        &mut self.world.bodies[self.world.colliders[collider].parent().unwrap()]
    }

    pub fn add_character(&mut self, feet: Vec3) -> RapierCharacter {
        RapierCharacter::insert(&mut self.world, *self.player.character(), feet).unwrap()
    }

    /// The player's part of a tick.
    pub fn step_player(
        &mut self,
        wish: Vec3,
        jump: Option<f32>,
        dt: f32,
    ) -> Report<ColliderHandle> {
        let input = Gravity::new(GRAVITY).input(self.player.state(), wish, jump, dt);
        let stepped = self.player.step(&mut self.world, input).unwrap();
        Report {
            velocity: self.player.state().velocity(),
            is_grounded: stepped.ground().is_walkable(),
            is_stuck: stepped.status().is_stuck(),
            shove: self.player.shove().map(|it| (it.collider, it.impulse)),
        }
    }
}

impl Arena for Rapier {
    type Id = ColliderHandle;

    fn new(feet: Vec3, mass: CharacterMass) -> Self {
        let mut world = PhysicsWorld::new();
        let character = Character::new(RADIUS, HEIGHT, Default::default()).unwrap();
        let mut player = RapierCharacter::insert(&mut world, character, feet).unwrap();
        player.set_mass(mass);
        Self { world, player }
    }

    fn add(&mut self, body: Body) -> ColliderHandle {
        let kind = body
            .mass
            .map_or(RigidBodyType::Fixed, |_| RigidBodyType::Dynamic);
        let builder = RigidBodyBuilder::new(kind)
            .translation(body.position)
            .linvel(body.velocity)
            .linear_damping(body.damping)
            .gravity_scale(f32::from(!body.floats))
            .enabled_rotations(body.turns, body.turns, body.turns);
        let (handle, mut mass) = (self.world.insert_body(builder), body.mass);
        for &(shape, offset) in &body.parts {
            let collider = match shape {
                meeting::Shape::Box(size) => {
                    ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0)
                }
                meeting::Shape::Ball(radius) => ColliderBuilder::ball(radius),
            };
            let collider = (collider.translation(offset).restitution(body.restitution))
                .mass(mass.take().unwrap_or(0.0));
            self.world.insert_collider(collider, Some(handle));
        }
        self.world.bodies[handle].colliders()[0]
    }

    fn hinge(&mut self, collider: ColliderHandle) {
        let axle = RigidBodyBuilder::fixed().translation(self.position(collider));
        let (axle, body) = (
            self.world.insert_body(axle),
            self.world.colliders[collider].parent(),
        );
        (self.world).insert_impulse_joint(axle, body.unwrap(), RevoluteJointBuilder::new(Vec3::Z));
    }

    fn add_margin_and_limb(&mut self) {
        self.world.colliders[self.player.collider()].set_contact_skin(0.02);
        let limb = ColliderBuilder::ball(0.2).translation(Vec3::new(0.4, -0.3, 0.0));
        self.world.insert_collider(limb, Some(self.player.body()));
    }

    fn pose(&self, collider: ColliderHandle) -> (Vec3, Quat) {
        let pose = self.world.colliders[collider].position();
        (pose.translation, pose.rotation)
    }

    fn velocity(&self, collider: ColliderHandle) -> Vec3 {
        self.world.bodies[self.world.colliders[collider].parent().unwrap()].linvel()
    }

    fn set_velocity(&mut self, collider: ColliderHandle, velocity: Vec3) {
        self.body(collider).set_linvel(velocity, true);
    }

    fn tick(&mut self, wish: Vec3, jump: Option<f32>) -> Report<ColliderHandle> {
        self.world.step();
        self.step_player(wish, jump, DT)
    }

    fn feet(&self) -> Vec3 {
        self.player.state().position()
    }
}

meeting_tests!(Rapier);
