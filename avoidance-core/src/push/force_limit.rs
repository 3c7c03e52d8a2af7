//! Pushing dynamic bodies with the contacts of a move, for any engine.

use glam::Vec3;

use super::DynamicBodies;
use crate::error::{self, Error};
use crate::stages::Contact;
use crate::tolerances::GRAZING;

/// How hard a capsule pushes the dynamic bodies that block it.
///
/// Each body gets the impulse that its mass needs to keep pace with the capsule, and no more, so a
/// light one is never shot away. All of them share one force limit, so a heavy one blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Push {
    max_force: f32,
}

impl Push {
    /// The push of a person, in newtons.
    pub(super) const DEFAULT: Self = Self { max_force: 500.0 };

    /// Pushes with at most `max_force`: newtons, in a world of metres and kilograms.
    ///
    /// A body on the floor moves if this is above its friction times its weight. So 500 moves up to
    /// 100 kg at a friction of 0.5. Zero moves nothing.
    ///
    /// # Errors
    ///
    /// A force that is negative or not finite.
    pub fn new(max_force: f32) -> Result<Self, Error> {
        error::not_negative("max_force", max_force)?;
        Ok(Self { max_force })
    }

    /// The force limit.
    pub const fn max_force(&self) -> f32 {
        self.max_force
    }

    /// Pushes the bodies among `contacts`, for a tick of `dt` seconds.
    ///
    /// `velocity` is what the capsule was *asked* to do, not what was left of it. Only surfaces that
    /// it points into are pushed, so a level velocity leaves the body underfoot alone.
    ///
    /// The contacts may be those of a move through a crowd, whose members are not pushed.
    ///
    /// Push once all characters have moved: platforms carry by their velocity, which this changes.
    ///
    /// # Errors
    ///
    /// A value that is not finite, or a negative `dt`. Nothing is pushed then.
    pub fn apply<B: DynamicBodies + ?Sized>(
        &self,
        bodies: &mut B,
        contacts: &[Contact<impl Copy + Into<Option<B::ColliderId>>>],
        velocity: Vec3,
        dt: f32,
    ) -> Result<(), Error> {
        error::finite_vector("velocity", velocity)?;
        error::not_negative("dt", dt)?;
        let budget = (self.max_force * dt).min(f32::MAX);
        let contacts = contacts.iter().filter_map(|contact| {
            let collider = contact.collider.into()?;
            Some(Contact::new(collider, contact.point, contact.normal))
        });
        let wanted = |bodies: &B, contact| wanted_impulse(bodies, contact, velocity).min(budget);
        let total: f32 = contacts.clone().map(|it| wanted(bodies, it)).sum();
        if total == 0.0 {
            return Ok(());
        }
        let share = (budget / total).min(1.0);
        let mut left = budget;
        for contact in contacts {
            // Asked afresh, since an earlier contact may have set the same body moving.
            let impulse = (wanted(bodies, contact) * share).min(left);
            if impulse > 0.0 {
                bodies.apply_impulse(contact.collider, -impulse * contact.normal, contact.point);
                left -= impulse;
            }
        }
        Ok(())
    }
}

fn wanted_impulse<B: DynamicBodies + ?Sized>(
    bodies: &B,
    contact: Contact<B::ColliderId>,
    velocity: Vec3,
) -> f32 {
    let speed = -velocity.dot(contact.normal);
    if speed <= GRAZING * velocity.length() {
        return 0.0;
    }
    let body = bodies.body(contact.collider);
    body.map_or(0.0, |body| {
        body.impulse_to_reach(speed, contact.point, -contact.normal)
    })
}

#[cfg(test)]
mod tests {
    use glam::Mat3;

    use super::*;
    use crate::{DynamicBody, Motion};

    const DT: f32 = 0.02;

    /// Bodies at the origin, each with a mass and a moment of inertia about every axis.
    struct Bodies<const N: usize>([(f32, f32); N], [Motion; N]);

    impl<const N: usize> Bodies<N> {
        fn resting(masses: [(f32, f32); N]) -> Self {
            Self(masses, [Motion::new(Vec3::ZERO, Vec3::ZERO, Vec3::ZERO); N])
        }

        fn pushed(
            mut self,
            force: f32,
            contacts: &[Contact<usize>],
            velocity: Vec3,
        ) -> [Motion; N] {
            let push = Push::new(force).unwrap();
            push.apply(&mut self, contacts, velocity, DT).unwrap();
            self.1
        }
    }

    impl<const N: usize> DynamicBodies for Bodies<N> {
        type ColliderId = usize;

        fn body(&self, index: usize) -> Option<DynamicBody> {
            let (mass, moment) = self.0.get(index)?;
            let inverse_inertia = Mat3::from_diagonal(Vec3::splat(moment.recip()));
            let inverse_mass = Vec3::splat(mass.recip());
            Some(DynamicBody::new(
                self.1[index],
                inverse_mass,
                inverse_inertia,
            ))
        }

        fn apply_impulse(&mut self, index: usize, impulse: Vec3, point: Vec3) {
            self.1[index].linear += impulse / self.0[index].0;
            self.1[index].angular += point.cross(impulse) / self.0[index].1;
        }
    }

    fn face(collider: usize, normal: Vec3) -> Contact<usize> {
        Contact::new(collider, normal, normal)
    }

    #[track_caller]
    fn assert_near(actual: Vec3, expected: Vec3) {
        assert!(actual.abs_diff_eq(expected, 1e-5), "{actual} != {expected}");
    }

    #[test]
    fn a_light_body_reaches_the_capsules_pace_along_the_normal() {
        let velocity = Vec3::new(3.0, 0.0, 4.0);
        let [body] = Bodies::resting([(0.5, 1.0)]).pushed(500.0, &[face(0, -Vec3::X)], velocity);
        assert_near(body.linear, 3.0 * Vec3::X);
    }

    #[test]
    fn a_heavy_body_gets_the_force_limit() {
        let [body] = Bodies::resting([(100.0, 1.0)]).pushed(500.0, &[face(0, -Vec3::X)], Vec3::X);
        assert_near(body.linear, Vec3::X * 500.0 * DT / 100.0);
    }

    #[test]
    fn a_push_off_centre_brings_the_point_to_pace_and_turns_the_body() {
        let mut contact = face(0, -Vec3::X);
        contact.point.z = 1.0;
        let [body] = Bodies::resting([(2.0, 2.0)]).pushed(500.0, &[contact], Vec3::X);
        assert_near(body.linear, 0.5 * Vec3::X);
        assert_near(body.angular, 0.5 * Vec3::Y);
    }

    #[test]
    fn two_contacts_on_one_body_do_not_double_its_speed() {
        let contacts = [face(0, -Vec3::X); 2];
        let [body] = Bodies::resting([(1.0, 1.0)]).pushed(500.0, &contacts, Vec3::X);
        assert_near(body.linear, Vec3::X);
    }

    #[test]
    fn two_heavy_bodies_share_the_limit() {
        let contacts = [face(0, -Vec3::X), face(1, -Vec3::Z)];
        let bodies = Bodies::resting([(100.0, 1.0), (1000.0, 1.0)]);
        let [first, second] = bodies.pushed(500.0, &contacts, Vec3::ONE);
        assert_near(first.linear * 100.0, Vec3::X * 250.0 * DT);
        assert_near(second.linear * 1000.0, Vec3::Z * 250.0 * DT);
    }

    #[test]
    fn nothing_is_pulled_and_the_floor_is_left_alone() {
        let mut bodies = Bodies::resting([(1.0, 1.0); 3]);
        bodies.1[0].linear = 2.0 * Vec3::X;
        let before = bodies.1;
        let (fleeing, behind, floor) = (face(0, -Vec3::X), face(1, Vec3::X), face(2, Vec3::Y));
        let fixed = face(3, -Vec3::X);
        let after = bodies.pushed(500.0, &[fleeing, behind, floor, fixed], Vec3::X);
        assert_eq!(after, before);
    }

    #[test]
    fn a_body_that_cannot_give_takes_none_of_the_limit() {
        let contacts = [face(0, -Vec3::X), face(1, -Vec3::Z)];
        let bodies = Bodies::resting([(f32::INFINITY, f32::INFINITY), (100.0, 1.0)]);
        let [_, free] = bodies.pushed(500.0, &contacts, Vec3::ONE);
        assert_near(free.linear * 100.0, Vec3::Z * 500.0 * DT);
    }

    #[test]
    fn bad_values_are_named() {
        let name = |error| match error {
            Error::NotFinite { name, .. } | Error::OutOfRange { name, .. } => name,
            other => panic!("{other}"),
        };
        assert_eq!(name(Push::new(-1.0).unwrap_err()), "max_force");
        assert_eq!(name(Push::new(f32::NAN).unwrap_err()), "max_force");
        let (push, mut bodies) = (Push::new(1.0).unwrap(), Bodies::resting([]));
        let contacts = [face(0, Vec3::X)];
        let mut refusal = |velocity, dt| {
            push.apply(&mut bodies, &contacts, velocity, dt)
                .unwrap_err()
        };
        assert_eq!(name(refusal(Vec3::NAN, DT)), "velocity");
        assert_eq!(name(refusal(Vec3::X, -DT)), "dt");
    }
}
