//! A move allocates nothing.

use std::hint::black_box;

use allocation_counter::measure;
use avoidance_conformance::{Ability, Backend, Scene};
use avoidance_core::Status;

use crate::walk::{MODES, Walker, buried_starts, in_world, plain_worlds, ticks};

/// A deep overlap with one of these needs a search over a polytope.
const GENERAL_CONVEX: &[Ability] = &[
    Ability::Cylinder,
    Ability::Cone,
    Ability::Hull,
    Ability::Rounded,
];

on_each_backend!(
    none_in_a_walk_among_all_shapes,
    none_in_a_recovery_from_simple_shapes,
    none_in_a_recovery_from_general_convex_shapes,
);

fn none_in_a_walk_among_all_shapes<B: Backend>() {
    for scene in MODES.into_iter().flat_map(|mode| plain_worlds(mode, &[])) {
        in_world::<B>(&scene, |world| {
            let mut walker = Walker::new(&scene, scene.start);
            let counted = measure(|| {
                for input in ticks(&scene) {
                    black_box(walker.step(&scene, world, input));
                }
            });
            assert_eq!(counted.count_total, 0, "{:?}: {}", scene.mode, scene.about);
        });
    }
}

fn none_in_a_recovery_from_simple_shapes<B: Backend>() {
    let worlds = |mode| plain_worlds(mode, GENERAL_CONVEX);
    none_from_buried_starts::<B>(MODES.into_iter().flat_map(worlds));
}

fn none_in_a_recovery_from_general_convex_shapes<B: Backend>() {
    let worlds = |mode| plain_worlds(mode, &[]);
    let scenes: Vec<_> = MODES.into_iter().flat_map(worlds).collect();
    for shape in GENERAL_CONVEX {
        let has_it = |scene: &Scene| scene.abilities().contains(shape);
        assert!(scenes.iter().any(has_it), "no world has a {shape:?}");
    }
    none_from_buried_starts::<B>(scenes);
}

fn none_from_buried_starts<B: Backend>(scenes: impl IntoIterator<Item = Scene>) {
    let (mut recovered, mut stuck) = (0, 0);
    for scene in scenes {
        in_world::<B>(&scene, |world| {
            let counted = measure(|| {
                for (start, input) in buried_starts(&scene).zip(ticks(&scene)) {
                    let status = Walker::new(&scene, start).step(&scene, world, input);
                    recovered += u32::from(status == Status::Recovered);
                    stuck += u32::from(status.is_stuck());
                }
            });
            assert_eq!(counted.count_total, 0, "{:?}: {}", scene.mode, scene.about);
        });
    }
    assert!(recovered > 100 && stuck > 100, "{recovered} and {stuck}");
}

#[test]
fn the_counter_sees_an_allocation() {
    let counted = measure(|| drop(black_box(Box::new(1))));
    assert_eq!(counted.count_total, 1);
}
