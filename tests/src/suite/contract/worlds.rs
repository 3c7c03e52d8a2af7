//! The clauses about several colliders: which one answers, filters, ties, edits and motion.
//!
//! The capsule starts at the origin, and the walls stand across +x.

use avoidance_core::glam::{Vec3, vec3};

use super::Clause;
use super::sample::probe;
use crate::scene::{Action, Collider, Edit, Input, Mesh, Probe};
use crate::suite::exam::Aspect;
use crate::{Ability, Scene};

pub(super) fn clauses() -> Vec<Clause> {
    use Aspect::{Focus, Length, Motion, Normal, Order};
    let clause = |name: &str, aspects, world| Clause {
        name: name.to_owned(),
        aspects,
        world,
        samplings: &[],
        figures: &[],
    };
    vec![
        clause("empty_world", &[], asked_at(Scene::default(), &[0.0])),
        clause("nearest_hit", &[Length], row_of_walls()),
        clause("predicate", &[Length], predicate()),
        clause("every_overlap", &[], pile()),
        clause("start_touching", &[Length], start_touching()),
        clause("two_sided_triangles", &[Length, Normal], bare_triangle()),
        clause("axis_through_a_triangle", &[Length, Normal], pierced()),
        clause("sensors_left_out", &[], screened(|it| it.sensor = true)),
        clause("sensors_when_asked", &[], sensors_asked_for()),
        clause("layers", &[], layers()),
        clause("own_colliders", &[], screened(|it| it.own = true)),
        clause("disabled", &[], screened(|it| it.disabled = true)),
        clause("filters_in_focus", &[Focus], filters_in_focus()),
        clause("stable_ties", &[Order], ties()),
        clause("edit_insert", &[Length], edited(Action::Insert)),
        clause("edit_remove", &[Length], edited(Action::Remove)),
        clause("edit_move", &[Length], edited(Action::Move)),
        clause("edit_enable", &[Length], edited(Action::Enable)),
        clause("edit_disable", &[Length], edited(Action::Disable)),
        clause("motion_at_rest", &[Motion], stopping()),
        clause("motion_linear", &[Motion, Focus], moving(Vec3::ZERO)),
        clause(
            "motion_turning",
            &[Motion, Focus],
            moving(vec3(10.0, 45.0, 0.0)),
        ),
    ]
}

/// A wall 1 thick with its near face at `x`.
fn wall(name: &str, x: f32) -> Collider {
    let wall = Collider::cuboid([1.0, 6.0, 6.0]);
    wall.at([x + 0.5, 1.0, 0.0]).named(name)
}

fn cast_from(x: f32, length: f32) -> Probe {
    probe(Vec3::X * x, Some(Vec3::X * length))
}

/// Adds a cast from the origin, and an overlap 0.1 deep with a face at each of `faces`.
fn asked_at(mut scene: Scene, faces: &[f32]) -> Scene {
    scene.probes.push(cast_from(0.0, 12.0));
    let sunk = |face: &f32| probe(Vec3::X * (face - scene.radius + 0.1), None);
    let overlaps: Vec<_> = faces.iter().map(sunk).collect();
    scene.probes.extend(overlaps);
    scene
}

/// Cast along from both ends and every gap, so that no order of arrival is always right.
fn row_of_walls() -> Scene {
    let faces = [11.0, 2.0, 17.0, 8.0, 5.0, 14.0];
    let mut scene = Scene::of(faces.map(|x| wall(&format!("wall at {x}"), x)));
    for x in [1.0, 4.0, 7.0, 10.0, 13.0, 16.0, 19.0] {
        (scene.probes).extend([cast_from(x, 25.0), cast_from(x, -25.0)]);
    }
    scene
}

fn predicate() -> Scene {
    let mut scene = Scene::of([wall("near", 2.0), wall("middle", 5.0), wall("far", 8.0)]);
    for refused in [
        &["near"][..],
        &["middle"],
        &["near", "middle"],
        &["near", "middle", "far"],
    ] {
        scene.probes.push(Probe {
            ignore: refused.iter().map(|&name| name.to_owned()).collect(),
            ..cast_from(0.0, 12.0)
        });
    }
    scene
}

/// More overlaps than any fixed buffer of a likely size holds.
fn pile() -> Scene {
    let slab = |index: u16| {
        let side = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z][usize::from(index % 4)];
        let height = 0.4 + f32::from(index / 4) / 75.0;
        Collider::cuboid([0.5, 0.01, 0.5]).at(side * 0.6 + Vec3::Y * height)
    };
    let mut scene = Scene::of((0..300).map(slab));
    scene.probes.push(probe(Vec3::ZERO, None));
    scene
}

/// The floor may be skipped or reported at 0, but once it is refused, the wall must be found.
fn start_touching() -> Scene {
    let floor = Collider::cuboid([20.0, 1.0, 20.0]).at([0.0, -0.5, 0.0]);
    let mut scene = Scene::of([floor.named("floor"), wall("wall", 3.0)]);
    for depth in [0.0, 0.005, 0.2] {
        let along = probe(Vec3::NEG_Y * depth, Some(Vec3::X * 5.0));
        let ignore = vec!["floor".to_owned()];
        scene
            .probes
            .extend([along.clone(), Probe { ignore, ..along }]);
    }
    scene
}

fn triangle(corners: [[f32; 3]; 3]) -> Scene {
    let mesh = Mesh::new(corners.map(Vec3::from).into(), vec![[0, 1, 2]]);
    Scene::of([Collider::new(mesh).named("triangle")])
}

fn bare_triangle() -> Scene {
    let scene = triangle([[2.0, -3.0, -5.0], [2.0, -3.0, 5.0], [2.0, 6.0, 0.0]]);
    let mut scene = asked_at(scene, &[2.0]);
    (scene.probes).extend([cast_from(4.0, -5.0), probe(Vec3::X * 2.3, None)]);
    scene
}

/// The centre is above the triangle in some probes, and under it in the others.
fn pierced() -> Scene {
    let mut scene = triangle([[-5.0, 0.0, -4.0], [5.0, 0.0, -4.0], [0.0, 0.0, 6.0]]);
    scene.needs.push(Ability::DeepOverlaps);
    let sunk = |depth: f32| probe(Vec3::NEG_Y * depth, None);
    scene.probes.extend([0.5, 0.85, 0.95, 1.3].map(sunk));
    scene
}

/// A wall that `mark` makes a filter leave out, in front of a plain one.
fn screened(mark: fn(&mut Collider)) -> Scene {
    let mut screen = wall("screen", 2.0);
    mark(&mut screen);
    asked_at(Scene::of([screen, wall("wall", 5.0)]), &[2.0, 5.0])
}

fn sensors_asked_for() -> Scene {
    let mut scene = screened(|screen| screen.sensor = true);
    scene.hit_sensors = true;
    scene
}

/// The wall shares just one bit with the mask, and the screen none.
fn layers() -> Scene {
    let mut scene = screened(|screen| screen.layers = 0b1001);
    scene.colliders[1].layers = 0b1100;
    scene.mask = 0b0110;
    scene
}

fn filters_in_focus() -> Scene {
    let mut scene = predicate();
    scene.colliders[0].sensor = true;
    asked_at(scene, &[2.0, 5.0])
}

/// Posts at the same distance on both sides of the way, and tiles that meet under the capsule.
fn ties() -> Scene {
    let quarters = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
    let cube = |at: Vec3| Collider::cuboid([1.0; 3]).at(at);
    let tiles = quarters.map(|[x, z]| cube(vec3(x * 0.5, -1.5, z * 0.5)));
    let posts = quarters.map(|[x, z]| cube(vec3(x * 3.0, 1.0, z * 0.75)));
    let mut scene = Scene::of(tiles.into_iter().chain(posts));
    scene.needs.push(Ability::StableTies);
    scene.probes = vec![
        cast_from(0.0, 5.0),
        cast_from(0.0, -5.0),
        probe(Vec3::ZERO, Some(Vec3::NEG_Y * 2.0)),
        probe(Vec3::NEG_Y * 1.1, None),
    ];
    scene
}

/// Asks the same probes on each tick of `scene`, and before the first.
fn over_ticks(mut scene: Scene, ticks: u32) -> Scene {
    scene.inputs.push(Input::new(ticks, Vec3::ZERO));
    let probes = std::mem::take(&mut scene.probes);
    for tick in 0..=ticks {
        (scene.probes).extend(probes.iter().cloned().map(|probe| Probe { tick, ..probe }));
    }
    scene
}

fn edited(action: Action) -> Scene {
    let mut door = wall("door", 2.0);
    (door.absent, door.disabled) = (action == Action::Insert, action == Action::Enable);
    let mut scene = asked_at(Scene::of([door, wall("wall", 9.0)]), &[2.0, 6.0]);
    scene.edits.push(Edit {
        position: (action == Action::Move).then(|| wall("door", 6.0).position),
        ..Edit::new(2, "door", action)
    });
    over_ticks(scene, 3)
}

fn moving(spin: Vec3) -> Scene {
    let mut platform = wall("platform", 2.0);
    (platform.velocity, platform.spin) = (vec3(1.5, 0.5, -1.0), spin);
    platform.pivot = Some(vec3(3.0, 0.0, 2.0));
    over_ticks(asked_at(Scene::of([platform]), &[2.0]), 3)
}

/// A platform that has stopped, and one that never moved, have no motion.
fn stopping() -> Scene {
    let mut scene = moving(Vec3::ZERO);
    scene.colliders.push(wall("wall", -3.0));
    scene.probes.push(cast_from(0.0, -5.0));
    scene.edits.push(Edit {
        velocity: Some(Vec3::ZERO),
        ..Edit::new(2, "platform", Action::Move)
    });
    scene
}
