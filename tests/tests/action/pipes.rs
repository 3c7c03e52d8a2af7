//! A slide keeps its energy through quarter pipes of any fineness, as meshes and as boxes.

use std::f32::consts::FRAC_PI_2;

use avoidance_conformance::Scene;
use avoidance_conformance::scene::{Collider, Mesh};
use avoidance_core::Input;
use avoidance_core::glam::{Vec3, vec3};

use crate::engines::ENGINES;
use crate::rig::{GRAVITY, Rig, floor};

/// A pipe that starts at the origin, and ends in a wall at x = `radius`.
fn pipe(radius: f32, faces: u32, is_mesh: bool) -> Scene {
    let angle = |face: f32| FRAC_PI_2 * face / faces as f32;
    let rib = |face: u32| {
        let (sin, cos) = angle(face as f32).sin_cos();
        vec3(sin, 1.0 - cos, 0.0) * radius
    };
    let wall = Collider::cuboid([1.0, 80.0, 8.0]).at([radius + 0.5, radius + 40.0, 0.0]);
    let mut scene = Scene::of([floor(), wall]);
    if is_mesh {
        let vertices = (0..=faces).flat_map(|face| [-4.0, 4.0].map(|z| rib(face).with_z(z)));
        let quad = |face: u32| [[0, 1, 3], [0, 3, 2]].map(|it| it.map(|corner| 2 * face + corner));
        let mesh = Mesh::new(vertices.collect(), (0..faces).flat_map(quad).collect());
        scene.colliders.push(Collider::new(mesh));
    } else {
        // They overlap a little, as those of a level do.
        scene.colliders.extend((0..faces).map(|face| {
            let (from, to, tilt) = (rib(face), rib(face + 1), angle(face as f32 + 0.5));
            let center = from.midpoint(to) + vec3(tilt.sin(), -tilt.cos(), 0.0) * 0.1;
            let block = Collider::cuboid([1.05 * from.distance(to), 0.2, 8.0]);
            block.at(center).turned(Vec3::Z * tilt.to_degrees())
        }));
    }
    scene.start = Vec3::X * -3.0;
    scene
}

/// The height that it reaches, as a share of v² / 2g.
fn share_kept(scene: &Scene, speed: f32) -> f32 {
    let (mut rig, mut highest) = (Rig::new(scene, ENGINES[0]), 0.0_f32);
    rig.state.set_velocity(Vec3::X * speed);
    for _ in 0..rig.ticks(speed / GRAVITY + 0.7) {
        rig.step(Input::slide(
            rig.state.velocity(),
            Vec3::NEG_Y * GRAVITY,
            rig.dt,
        ));
        highest = highest.max(rig.position().y);
    }
    highest / (speed * speed / (2.0 * GRAVITY))
}

#[test]
fn every_pipe_keeps_the_energy_to_five_percent() {
    let (mut least, mut faults) = (1.0_f32, Vec::new());
    for (radius, is_mesh) in [(2.0, true), (2.0, false), (5.0, true), (5.0, false)] {
        for faces in [6, 8, 16, 24, 32, 48, 64, 100, 200] {
            let mut scene = pipe(radius, faces, is_mesh);
            for (rate, speed) in [
                (10.0, 20.0),
                (30.0, 20.0),
                (60.0, 12.0),
                (60.0, 20.0),
                (60.0, 50.0),
                (240.0, 20.0),
            ] {
                scene.tick_rate = rate;
                let share = share_kept(&scene, speed);
                least = least.min(share);
                if !(0.95..1.005).contains(&share) {
                    faults.push((radius, is_mesh, faces, rate, speed, share));
                }
            }
        }
    }
    println!("the least share is {least}");
    assert!(faults.is_empty(), "{faults:?}");
}
