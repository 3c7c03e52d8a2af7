//! The plugin among dynamic bodies.

use avoidance_core::CharacterMass;
use avoidance_core::glam::{Quat, Vec3};

use super::version::avian3d::prelude::*;
use super::version::bevy::prelude::{ChildOf, Component, Entity, Transform};
use super::version::{
    AvoidancePlugin, CharacterController, ControllerInput, ControllerMass, ControllerOutput,
    ToBevy, ToCore,
};
use crate::meeting::{Arena, Body, GRAVITY, HEIGHT, Report, Shape};

struct Plugin {
    game: super::Avian,
    player: Entity,
}

fn at(position: Vec3) -> Transform {
    Transform::from_translation(position.to_bevy())
}

fn collider(shape: Shape) -> Collider {
    match shape {
        Shape::Box(size) => Collider::cuboid(size.x, size.y, size.z),
        Shape::Ball(radius) => Collider::sphere(radius),
    }
}

impl Plugin {
    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.game.app.world().get(entity).unwrap()
    }
}

impl Arena for Plugin {
    type Id = Entity;

    fn new(feet: Vec3, mass: CharacterMass) -> Self {
        let mut game = super::Avian::with(AvoidancePlugin::default());
        let player = game.spawn((
            (CharacterController::default().with_gravity(GRAVITY))
                .with_push_force(mass.push().max_force()),
            ControllerMass::new(mass.mass()).with_weight(mass.has_weight()),
            at(feet + Vec3::Y * HEIGHT / 2.0),
        ));
        Self { game, player }
    }

    fn add(&mut self, body: Body) -> Entity {
        let shape = collider(body.parts[0].0);
        let density = body.mass.unwrap_or(1.0) / shape.mass(1.0);
        let entity = self.game.spawn((
            body.mass.map_or(RigidBody::Static, |_| RigidBody::Dynamic),
            (
                shape,
                ColliderDensity(density),
                Restitution::new(body.restitution),
            ),
            (at(body.position), LinearVelocity(body.velocity.to_bevy())),
            (
                LinearDamping(body.damping),
                GravityScale(f32::from(!body.floats)),
            ),
            if body.turns {
                LockedAxes::new()
            } else {
                LockedAxes::ROTATION_LOCKED
            },
        ));
        for &(shape, offset) in &body.parts[1..] {
            (self.game).spawn((
                ChildOf(entity),
                collider(shape),
                ColliderDensity(0.0),
                at(offset),
            ));
        }
        entity
    }

    /// avian's joints need a feature that this build does not have.
    fn hinge(&mut self, collider: Entity) {
        let locks = LockedAxes::TRANSLATION_LOCKED
            .lock_rotation_x()
            .lock_rotation_y();
        self.game.entity(collider).insert(locks);
    }

    fn add_margin_and_limb(&mut self) {
        self.game.entity(self.player).insert(CollisionMargin(0.02));
        let limb = (Collider::sphere(0.2), at(Vec3::new(0.4, -0.3, 0.0)));
        self.game.spawn((ChildOf(self.player), limb));
    }

    fn pose(&self, collider: Entity) -> (Vec3, Quat) {
        let pose = self.get::<Transform>(collider);
        (pose.translation.to_core(), pose.rotation.to_core())
    }

    fn velocity(&self, collider: Entity) -> Vec3 {
        self.get::<LinearVelocity>(collider).0.to_core()
    }

    fn set_velocity(&mut self, collider: Entity, velocity: Vec3) {
        self.game
            .entity(collider)
            .insert(LinearVelocity(velocity.to_bevy()));
    }

    fn tick(&mut self, wish: Vec3, jump: Option<f32>) -> Report<Entity> {
        let mut input = ControllerInput::new(wish.to_bevy());
        input.jump = jump;
        self.game.entity(self.player).insert(input);
        self.game.app.update();
        let output = self.get::<ControllerOutput>(self.player);
        Report {
            velocity: output.velocity().to_core(),
            is_grounded: output.is_grounded(),
            is_stuck: output.status().is_stuck(),
            shove: output.shove().map(|it| (it.contact.collider, it.impulse)),
        }
    }

    fn feet(&self) -> Vec3 {
        self.position(self.player) - Vec3::Y * HEIGHT / 2.0
    }
}

meeting_tests!(Plugin);
