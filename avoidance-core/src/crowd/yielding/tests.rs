use glam::Vec3;

use super::*;
use crate::{Capsule, Character, CharacterConfig, Hit, Input, Overlap};

struct Void;

impl PhysicsQuery for Void {
    type ColliderId = ();

    fn capsule_cast(
        &self,
        _: &Capsule,
        _: Vec3,
        _: f32,
        _: &dyn Fn(()) -> bool,
    ) -> Option<Hit<()>> {
        None
    }

    fn overlap_capsule(&self, _: &Capsule, _: &mut dyn FnMut(Overlap<()>)) {}
}

/// The most pairs that any tick measures for each member, while a pile of `count` spreads.
fn pairs_for_each(count: usize, up: Vec3) -> usize {
    let character = Character::new(0.4, 1.8, CharacterConfig::default()).unwrap();
    let mut member = CrowdMember::new(character, character.spawn(Vec3::ZERO).with_up(up));
    member.input = Input::velocity(Vec3::ZERO, 0.1);
    let (mut members, mut crowd) = (alloc::vec![member; count], YieldingCrowd::new());
    let ticks = (0..40).map(|_| {
        crowd.step(&mut members, |_, _| Void);
        crowd.tree.fit(crowd.bodies.iter().map(Body::bounds));
        let find = |place| {
            Neighbours::NONE
                .clone()
                .find(place, &crowd.bodies, &crowd.tree)
        };
        (0..count).map(find).sum::<usize>() / count
    });
    ticks.max().unwrap()
}

#[test]
fn a_pile_costs_in_proportion_to_its_size() {
    for up in [Vec3::Y, Vec3::ONE] {
        let [small, large] = [500, 2000].map(|count| pairs_for_each(count, up));
        // Measuring every pair would give four times as many for each.
        assert!(2 * large <= 3 * small, "{small} and {large} along {up}");
    }
}
