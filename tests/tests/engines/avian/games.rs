use avoidance_core::glam::{Quat, Vec3};
use avoidance_core::{Contact, PhysicsQuery, Push};

use super::Avian;
use super::version::avian3d::prelude::*;
use super::version::bevy::ecs::system::SystemState;
use super::version::bevy::prelude::{Bundle, ChildOf, Entity, Transform};
use super::version::{AvianBodies, ToBevy, ToCore};
use crate::stepping::{DT, FRICTION, Game, Kind};

impl Avian {
    fn body_of(&self, collider: Entity) -> Entity {
        self.app.world().get::<ColliderOf>(collider).unwrap().body
    }
}

impl Game for Avian {
    type Id = Entity;

    fn add_box(&mut self, kind: Kind, size: Vec3, position: Vec3) -> Entity {
        let collider = (
            Collider::cuboid(size.x, size.y, size.z),
            Friction::new(FRICTION),
        );
        let at = |position: Vec3| Transform::from_translation(position.to_bevy());
        match kind {
            Kind::Fixed => self.spawn((RigidBody::Static, collider, at(position))),
            Kind::Dynamic(mass) => {
                let density = ColliderDensity(mass / size.element_product());
                self.spawn((RigidBody::Dynamic, collider, density, at(position)))
            }
            Kind::Kinematic { arm: Vec3::ZERO } => {
                self.spawn((RigidBody::Kinematic, collider, at(position)))
            }
            Kind::Kinematic { arm } => {
                let body = self.spawn((
                    RigidBody::Kinematic,
                    CenterOfMass::ZERO,
                    NoAutoCenterOfMass,
                    at(position - arm),
                ));
                self.spawn((collider, at(arm), ChildOf(body)))
            }
        }
    }

    fn drive(&mut self, collider: Entity, linear: Vec3, angular: Vec3) {
        let velocities = (
            LinearVelocity(linear.to_bevy()),
            AngularVelocity(angular.to_bevy()),
        );
        self.entity(self.body_of(collider)).insert(velocities);
    }

    fn lock_rotation(&mut self, collider: Entity) {
        self.entity(collider).insert(LockedAxes::ROTATION_LOCKED);
    }

    fn pose(&self, collider: Entity) -> (Vec3, Quat) {
        let pose = self
            .app
            .world()
            .get::<Transform>(self.body_of(collider))
            .unwrap();
        (pose.translation.to_core(), pose.rotation.to_core())
    }

    fn step(&mut self) {
        self.app.update();
        self.refresh();
    }

    fn view<R>(&mut self, ask: impl FnOnce(&dyn PhysicsQuery<ColliderId = Entity>) -> R) -> R {
        self.look(|view| ask(&view))
    }

    fn push(
        &mut self,
        push: &Push,
        contacts: &[Contact<impl Copy + Into<Option<Entity>>>],
        velocity: Vec3,
    ) {
        let mut access = SystemState::<AvianBodies>::new(self.app.world_mut());
        let mut bodies = access.get_mut(self.app.world_mut()).unwrap();
        let contacts = contacts
            .iter()
            .map(|&contact| super::version::Contact::from(contact));
        bodies.push(push, contacts, velocity.to_bevy(), DT).unwrap();
    }
}

stepping_tests!(Avian);

/// How far a heavy crate is shoved when the character's own body is moved 1 into it.
fn shoved_by_own_body(extra: impl Bundle) -> f32 {
    let mut game = Avian::default();
    let load = crate::stepping::heavy_crate_ahead(&mut game);
    let own = (RigidBody::Kinematic, Collider::capsule(0.4, 1.0), extra);
    let own = game.spawn((own, Transform::from_xyz(0.0, 0.9, 0.0)));
    game.drive(own, Vec3::X, Vec3::ZERO);
    crate::stepping::travel_in_a_second(&mut game, load)
}

#[test]
fn being_a_sensor_keeps_the_characters_own_body_from_shoving() {
    assert!(shoved_by_own_body(()) > 0.9);
    assert!(shoved_by_own_body(Sensor).abs() < 0.001);
}

#[test]
fn a_platform_placed_by_hand_is_seen_there_with_its_velocity() {
    let mut game = Avian::default();
    let deck = game.spawn((
        RigidBody::Kinematic,
        CustomPositionIntegration,
        super::wall(2.0),
    ));
    game.step();
    game.entity(deck).insert(Position::from_xyz(3.5, 0.0, 0.0));
    game.drive(deck, Vec3::X / DT, Vec3::ZERO);
    game.step();
    game.look(|view| {
        crate::probe::assert_first(&view, deck, 3.0);
        assert_eq!(view.motion(deck).unwrap().linear, Vec3::X / DT);
    });
}
