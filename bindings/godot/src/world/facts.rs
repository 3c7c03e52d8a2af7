//! What a body is to a character, and how it moves.

use std::cell::RefCell;
use std::collections::BTreeSet;

use avoidance_parry::Motion;
use avoidance_parry::glam::Vec3;
use godot::classes::PhysicsDirectBodyState3D;
use godot::classes::physics_server_3d::BodyMode;
use godot::prelude::*;

use super::owner::Owner;
use crate::convert::{vec3, vector3};

/// A turn is measured this many metres out, where the rounding of a position far from the origin is small.
const ARM: f32 = 16.0;

thread_local! {
    static CHARACTERS: RefCell<BTreeSet<Rid>> = RefCell::default();
}

/// Says whether `body` has a mover. Other `CharacterBody3D`s may well be lifts.
pub fn set_is_character(body: Rid, is_character: bool) {
    CHARACTERS.with_borrow_mut(|all| {
        if is_character {
            all.insert(body)
        } else {
            all.remove(&body)
        }
    });
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Scenery,
    Rigid,
    Character,
}

#[derive(Clone, Copy)]
pub struct Facts {
    pub rid: Rid,
    pub object: Option<InstanceId>,
    pub role: Role,
    /// What brought it here in the server's last step.
    pub motion: Option<Motion>,
    /// Its constant velocities, which move only what stands on it.
    pub belt: Option<Motion>,
}

impl Facts {
    /// Also gives where the body is.
    pub(super) fn read(
        rid: Rid,
        object: Option<InstanceId>,
        owner: &Owner,
        mode: BodyMode,
        state: &Gd<PhysicsDirectBodyState3D>,
    ) -> (Self, Transform3D) {
        let mut facts = Self {
            rid,
            object,
            role: Role::Scenery,
            motion: None,
            belt: None,
        };
        if let (Owner::Body(node, _), BodyMode::KINEMATIC) = (owner, mode)
            && CHARACTERS.with_borrow(|all| all.contains(&rid))
        {
            // The server learns of its move only in the next step.
            facts.role = Role::Character;
            return (facts, node.get_global_transform());
        }
        let transform = state.get_transform();
        let total = || velocities(state, transform.origin);
        match mode {
            // This is most of a level, and a node tells its velocities sooner.
            BodyMode::STATIC if matches!(owner, Owner::Unknown) => {
                facts.belt = unless_still(total())
            }
            BodyMode::STATIC => {
                facts.belt = unless_still(constant_velocities(owner, vec3(transform.origin)))
            }
            BodyMode::KINEMATIC => {
                let total = total();
                let belt = constant_velocities(owner, total.pivot);
                let own = Motion::new(
                    total.linear - belt.linear,
                    total.angular - belt.angular,
                    total.pivot,
                );
                (facts.motion, facts.belt) = (unless_still(own), unless_still(belt));
            }
            // On Godot Physics a sleeping body keeps its last velocity.
            _ => {
                (facts.role, facts.motion) = (
                    Role::Rigid,
                    unless_still(total()).filter(|_| !state.is_sleeping()),
                )
            }
        }
        (facts, transform)
    }

    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        [self.motion, self.belt]
            .into_iter()
            .flatten()
            .map(|it| it.velocity_at(point))
            .sum()
    }
}

/// From the velocities of points, since on Jolt only those include the constant ones.
fn velocities(state: &Gd<PhysicsDirectBodyState3D>, origin: Vector3) -> Motion {
    let center = vec3(state.get_center_of_mass());
    let at = |arm: Vec3| vec3(state.get_velocity_at_local_position(vector3(center + arm)));
    let linear = at(Vec3::ZERO);
    let [along_x, along_y] = [Vec3::X, Vec3::Y].map(|it| (at(it * ARM) - linear) / ARM);
    Motion::new(
        linear,
        Vec3::new(along_y.z, -along_x.z, along_x.y),
        vec3(origin) + center,
    )
}

fn constant_velocities(owner: &Owner, pivot: Vec3) -> Motion {
    if let Owner::Body(_, Some(node)) = owner {
        let (linear, angular) = (
            node.get_constant_linear_velocity(),
            node.get_constant_angular_velocity(),
        );
        return Motion::new(vec3(linear), vec3(angular), pivot);
    }
    Motion::new(Vec3::ZERO, Vec3::ZERO, pivot)
}

fn unless_still(motion: Motion) -> Option<Motion> {
    let moves = motion.linear != Vec3::ZERO || motion.angular != Vec3::ZERO;
    (moves && (motion.linear + motion.angular + motion.pivot).is_finite()).then_some(motion)
}
