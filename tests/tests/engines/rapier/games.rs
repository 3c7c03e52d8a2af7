use avoidance_rapier::glam::{Quat, Vec3};
use avoidance_rapier::rapier3d::prelude::*;
use avoidance_rapier::{Contact, PhysicsQuery, Push, RapierBodies, View};

use crate::stepping::{DT, FRICTION, Game, Kind};

/// rapier, whose kinematic bodies are moved by position or else by velocity.
#[derive(Default)]
struct Rapier<const BY_POSITION: bool> {
    world: PhysicsWorld,
    driven: Option<(RigidBodyHandle, Vec3, Vec3)>,
}

impl<const BY_POSITION: bool> Game for Rapier<BY_POSITION> {
    type Id = ColliderHandle;

    fn add_box(&mut self, kind: Kind, size: Vec3, position: Vec3) -> ColliderHandle {
        let half = size / 2.0;
        let collider = ColliderBuilder::cuboid(half.x, half.y, half.z).friction(FRICTION);
        let (body, collider, arm) = match kind {
            Kind::Fixed => (RigidBodyType::Fixed, collider, Vec3::ZERO),
            Kind::Dynamic(mass) => (RigidBodyType::Dynamic, collider.mass(mass), Vec3::ZERO),
            Kind::Kinematic { arm } if BY_POSITION => {
                (RigidBodyType::KinematicPositionBased, collider, arm)
            }
            Kind::Kinematic { arm } => (
                RigidBodyType::KinematicVelocityBased,
                collider.density(0.0),
                arm,
            ),
        };
        let body = RigidBodyBuilder::new(body).translation(position - arm);
        self.world.insert(body, collider.translation(arm)).1
    }

    fn drive(&mut self, collider: ColliderHandle, linear: Vec3, angular: Vec3) {
        let body = self.world.colliders[collider].parent().unwrap();
        self.driven = Some((body, linear, angular));
    }

    fn lock_rotation(&mut self, collider: ColliderHandle) {
        let body = self.world.colliders[collider].parent().unwrap();
        self.world.bodies[body].lock_rotations(true, true);
    }

    fn pose(&self, collider: ColliderHandle) -> (Vec3, Quat) {
        let body = &self.world.bodies[self.world.colliders[collider].parent().unwrap()];
        (body.position().translation, body.position().rotation)
    }

    fn step(&mut self) {
        if let Some((body, linear, angular)) = self.driven {
            let body = &mut self.world.bodies[body];
            if BY_POSITION {
                let Pose {
                    translation,
                    rotation,
                    ..
                } = *body.position();
                let rotation = (Quat::from_scaled_axis(angular * DT) * rotation).normalize();
                body.set_next_kinematic_position(Pose::from_parts(
                    translation + linear * DT,
                    rotation,
                ));
            } else {
                body.set_linvel(linear, true);
                body.set_angvel(angular, true);
            }
        }
        self.world.step();
    }

    fn view<R>(&mut self, ask: impl FnOnce(&dyn PhysicsQuery<ColliderId = Self::Id>) -> R) -> R {
        ask(&View::new(&self.world))
    }

    fn push(
        &mut self,
        push: &Push,
        contacts: &[Contact<impl Copy + Into<Option<ColliderHandle>>>],
        velocity: Vec3,
    ) {
        RapierBodies::new(&mut self.world)
            .push(push, contacts, velocity, DT)
            .unwrap();
    }
}

stepping_tests!(Rapier<false>);

mod by_position {
    stepping_tests!(
        super::Rapier<true>:
        a_rider_keeps_its_place_on_a_swaying_lift,
        a_rider_goes_round_with_a_turntable,
        a_wall_stops_the_rider_and_the_deck_goes_on,
        a_kinematic_wall_pushes_an_idle_character
    );
}

/// How far a heavy crate is shoved when the character's own body is moved 1 into it.
fn shoved_by_own_body(solver_groups: InteractionGroups) -> f32 {
    let mut game = Rapier::<true>::default();
    let load = crate::stepping::heavy_crate_ahead(&mut game);
    let own = ColliderBuilder::capsule_y(0.5, 0.4).translation(Vec3::Y * 0.9);
    let body = RigidBodyBuilder::kinematic_position_based();
    let (_, own) = game.world.insert(body, own.solver_groups(solver_groups));
    game.drive(own, Vec3::X, Vec3::ZERO);
    crate::stepping::travel_in_a_second(&mut game, load)
}

#[test]
fn empty_solver_groups_keep_the_characters_own_body_from_shoving() {
    assert!(shoved_by_own_body(InteractionGroups::all()) > 0.9);
    assert!(shoved_by_own_body(InteractionGroups::none()).abs() < 0.001);
}
