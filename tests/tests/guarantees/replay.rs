//! A move is a pure function of the saved state, the input and the world's geometry.

use avoidance_conformance::scene::Input;
use avoidance_conformance::{Backend, Scene};

use crate::walk::{MODES, Walker, burials, in_world, plain_worlds, ticks};

on_each_backend!(
    a_restored_state_gives_the_same_bits,
    colliders_in_reverse_give_the_same_bits,
);

/// The state after each of `inputs`.
fn history<B: Backend>(scene: &Scene, mut walker: Walker, inputs: &[Input]) -> Vec<Walker> {
    let mut states = Vec::new();
    in_world::<B>(scene, |world| {
        for &input in inputs {
            if let Some(position) = input.teleport {
                walker = Walker::new(scene, position);
            }
            walker.step(scene, world, input);
            states.push(walker);
        }
    });
    states
}

/// Debug output tells any two floats apart, even the two zeros.
fn assert_same_bits(scene: &Scene, first: &[Walker], second: &[Walker]) {
    assert_eq!(first.len(), second.len());
    for (tick, (a, b)) in first.iter().zip(second).enumerate() {
        assert_eq!(
            format!("{a:?}"),
            format!("{b:?}"),
            "move {tick}: {}",
            scene.about
        );
    }
}

fn a_restored_state_gives_the_same_bits<B: Backend>() {
    for scene in MODES
        .into_iter()
        .flat_map(|mode| plain_worlds(mode, &[]).take(3))
    {
        let inputs: Vec<_> = ticks(&scene).collect();
        let states = history::<B>(&scene, Walker::new(&scene, scene.start), &inputs);
        for saved in (0..inputs.len()).step_by(70) {
            let restored = toml::from_str(&toml::to_string(&states[saved]).unwrap()).unwrap();
            let replayed = history::<B>(&scene, restored, &inputs[saved + 1..]);
            assert_same_bits(&scene, &states[saved + 1..], &replayed);
        }
    }
}

fn colliders_in_reverse_give_the_same_bits<B: Backend>() {
    for scene in MODES
        .into_iter()
        .flat_map(|mode| plain_worlds(mode, &[]).take(4))
    {
        let inputs: Vec<_> = ticks(&scene).chain(burials(&scene)).collect();
        let mut reversed = scene.clone();
        reversed.colliders.reverse();
        let walker = Walker::new(&scene, scene.start);
        let [forward, backward] = [&scene, &reversed].map(|it| history::<B>(it, walker, &inputs));
        assert_same_bits(&scene, &forward, &backward);
    }
}
