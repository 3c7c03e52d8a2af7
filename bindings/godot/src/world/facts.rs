//! What a body is to a character, and how it moves.

use std::cell::RefCell;
use std::collections::BTreeSet;

use avoidance_parry::Motion;
use avoidance_parry::glam::Vec3;
use godot::classes::physics_server_3d::BodyMode;
use godot::classes::{CharacterBody3D, PhysicsDirectBodyState3D};
use godot::prelude::*;

use super::clock::Clock;
use super::owner::Owner;
use super::track::{LEAP_SPEED, Movement, Track, unless_still};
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
    pub movement: Movement,
    /// Whether it takes a rider along when it moves.
    pub carries: bool,
    /// Its constant velocities, which move only what stands on it.
    pub belt: Option<Motion>,
}

impl Facts {
    /// Also gives where the body is. Without a clock, the server's velocities are taken as they are.
    pub(super) fn read(
        rid: Rid,
        object: Option<InstanceId>,
        owner: &Owner,
        mode: BodyMode,
        state: &Gd<PhysicsDirectBodyState3D>,
        (track, clock): (&mut Option<Track>, Option<Clock>),
    ) -> (Self, Transform3D) {
        let mut facts = Self {
            rid,
            object,
            role: Role::Scenery,
            movement: Movement::default(),
            carries: mode != BodyMode::STATIC,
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
        let last = track.take();
        let mut follow = |is_rigid, velocity: &dyn Fn() -> Motion| {
            *track = clock.map(|it| Track::after(last, it, transform, is_rigid, velocity));
            track.map_or_else(|| Movement::steady(velocity()), |it| it.movement)
        };
        match mode {
            // This is most of a level, and a node tells its velocities sooner.
            BodyMode::STATIC if matches!(owner, Owner::Unknown) => {
                facts.belt = unless_still(total())
            }
            BodyMode::STATIC => {
                facts.belt = unless_still(constant_velocities(owner, vec3(transform.origin)))
            }
            BodyMode::KINEMATIC => {
                let pivot = vec3(transform.origin + state.get_center_of_mass());
                let belt = constant_velocities(owner, pivot);
                let own = || {
                    let total = total();
                    Motion::new(
                        total.linear - belt.linear,
                        total.angular - belt.angular,
                        pivot,
                    )
                };
                facts.belt = unless_still(belt);
                let movement = follow(false, &own);
                if !(movement.has_leapt && is_too_slow_to_leap(owner)) {
                    facts.movement = movement;
                }
            }
            _ => {
                facts.role = Role::Rigid;
                // On Godot Physics a sleeping body keeps its last velocity.
                if !state.is_sleeping() {
                    facts.movement = follow(true, &total);
                }
            }
        }
        (facts, transform)
    }

    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        [self.movement.pace, self.belt]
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

/// Whether it is a `CharacterBody3D` that only a script can have put so far, as at a spawn. It shoves nobody then.
fn is_too_slow_to_leap(owner: &Owner) -> bool {
    let Owner::Body(node, None) = owner else {
        return false;
    };
    (node.clone().try_cast::<CharacterBody3D>())
        .is_ok_and(|it| it.get_velocity().length() < LEAP_SPEED)
}
