//! A soft body, which a character meets as one body that does not turn.

use avoidance_core::glam::{Mat3, Vec3};
use avoidance_core::{DynamicBody, Motion};
use rapier3d::prelude::SoftBody;

pub(crate) fn as_one_body(soft: &SoftBody) -> DynamicBody {
    let (mass, momentum) = free_mass_and_momentum(soft);
    let inverse_mass = if mass > 0.0 { mass.recip() } else { 0.0 };
    let motion = Motion::new(momentum * inverse_mass, Vec3::ZERO, soft.center_of_mass());
    DynamicBody::new(motion, Vec3::splat(inverse_mass), Mat3::ZERO)
}

pub(crate) fn apply_impulse(soft: &mut SoftBody, impulse: Vec3) {
    let (mass, _) = free_mass_and_momentum(soft);
    if mass > 0.0 {
        // rapier adds this to the velocity of each particle that is not pinned.
        soft.apply_impulse(impulse / mass, true);
    }
}

fn free_mass_and_momentum(soft: &SoftBody) -> (f32, Vec3) {
    let free = soft.particles().iter().filter(|it| !it.is_pinned());
    free.fold((0.0, Vec3::ZERO), |(mass, momentum), it| {
        (mass + it.mass(), momentum + it.velocity() * it.mass())
    })
}
