//! Views that name triangles, cells and parts.

use avoidance_conformance::Scene;
use avoidance_conformance::backend::build;
use avoidance_conformance::backends::{Parry, Rapier};
use avoidance_conformance::scene::{Collider, Heightfield, Mesh, Part, Shape};
use avoidance_conformance::soak::GeneratedWorld;
use avoidance_core::glam::{IVec3, Vec3};
use avoidance_core::{
    Character, CharacterConfig, Contact, Gravity, Input, PhysicsQuery, Piece, PieceId, Response,
};

use crate::rig::{assert_near, floor};

/// Calls `$test(&view, &pieces)` on each backend.
macro_rules! on_each_view {
    ($scene:expr, $test:ident $(, $argument:expr)*) => {{
        let parry = build::<Parry>($scene).unwrap();
        $test(&parry.world().view(), &parry.world().view().pieces() $(, $argument)*);
        let rapier = build::<Rapier>($scene).unwrap();
        let view = avoidance_rapier::View::new(rapier.world());
        $test(&view, &view.pieces() $(, $argument)*);
        #[cfg(feature = "avian")]
        with_avian_view($scene, |view| $test(&view, &view.pieces() $(, $argument)*));
    }};
}

#[cfg(feature = "avian")]
pub fn with_avian_view(scene: &Scene, test: impl FnOnce(avoidance_avian::v0_7::View)) {
    use avoidance_avian::v0_7::{AvianWorld, bevy::ecs::system::SystemState};
    let mut avian = build::<avoidance_conformance::backends::Avian>(scene).unwrap();
    let world = avian.world_mut();
    let mut access = SystemState::<AvianWorld>::new(world);
    test(access.get(world).unwrap().view());
}

fn character() -> Character {
    Character::new(0.4, 1.8, CharacterConfig::default()).unwrap()
}

/// Nine squares of 1 m along X from the origin, each of two triangles. The even one has z < x.
fn strip() -> Mesh {
    let vertices = (0..20_u8).map(|it| Vec3::new((it / 2).into(), 0.0, (it % 2).into()));
    let square = |it: u32| {
        [
            [2 * it, 2 * it + 2, 2 * it + 3],
            [2 * it, 2 * it + 3, 2 * it + 1],
        ]
    };
    Mesh::new(vertices.collect(), (0..9).flat_map(square).collect())
}

/// The piece under each metre of the way.
type PieceAt = fn(u32) -> Piece;

/// Walks from x = 0.5 along z = 0.25, and checks the ground in the middle of each metre.
fn walks_over<Id: Copy + Eq + std::fmt::Debug>(
    _: &impl PhysicsQuery,
    pieces: &impl PhysicsQuery<ColliderId = PieceId<Id>>,
    expected: PieceAt,
) {
    let character = character();
    let mut state = character.spawn(Vec3::new(0.5, 0.0, 0.25));
    for metre in 0..9 {
        let ground = character
            .step(pieces, &mut state, Input::velocity(Vec3::ZERO, 0.1))
            .unwrap()
            .ground();
        assert_eq!(ground.contact().unwrap().collider.piece, expected(metre));
        // This one is too long for the backend's cache.
        let high = character.spawn(state.position() + Vec3::Y * 50.0);
        let below = character
            .ground_below(pieces, &high, 60.0)
            .unwrap()
            .unwrap();
        assert_eq!(below.contact.collider.piece, expected(metre));
        for _ in 0..10 {
            character
                .step(pieces, &mut state, Input::velocity(Vec3::X, 0.1))
                .unwrap();
        }
    }
}

#[test]
fn the_ground_names_its_triangle_cell_voxel_or_part() {
    let field = Heightfield::new(Vec3::new(9.0, 1.0, 3.0), vec![vec![0.0; 10]; 4]);
    let cells = (0..9).map(|x| IVec3::new(x, -1, 0)).collect();
    let part = |x: u8| {
        Part::new(
            Shape::Box { size: Vec3::ONE },
            Vec3::new(f32::from(x) + 0.5, -0.5, 0.5),
            Vec3::ZERO,
        )
    };
    let cases: [(Collider, PieceAt); 5] = [
        (Collider::new(strip()), |x| Piece::Triangle(2 * x)),
        (Collider::new(field).at([4.5, 0.0, -0.5]), |column| {
            Piece::Cell { row: 2, column }
        }),
        (
            Collider::new(Shape::Voxels {
                size: Vec3::ONE,
                cells,
            }),
            |x| Piece::Voxel([x as i32, -1, 0]),
        ),
        (
            Collider::new(Shape::Compound {
                parts: (0..9).map(part).collect(),
            }),
            Piece::Part,
        ),
        (floor(), |_| Piece::Whole),
    ];
    for (collider, expected) in cases {
        let scene = Scene::of([collider]);
        on_each_view!(&scene, walks_over, expected);
    }
}

/// Walks at random on both views, and now and then starts deep in the ground.
fn walks_alike<Id: Copy + Eq + std::fmt::Debug>(
    plain: &impl PhysicsQuery<ColliderId = Id>,
    pieces: &impl PhysicsQuery<ColliderId = PieceId<Id>>,
) {
    let (character, mut random) = (character(), fastrand::Rng::with_seed(1));
    let (mut state, mut wish) = (character.spawn(Vec3::Y * 3.0), Vec3::ZERO);
    for tick in 0..1500 {
        if tick % 25 == 0 {
            wish = Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5) * 14.0;
        }
        if tick % 200 == 199 {
            state.teleport(state.position() - Vec3::Y * 0.5 * random.f32());
        }
        let input =
            Gravity::new(20.0).input(&state, wish, (tick % 70 == 0).then_some(6.0), 1.0 / 60.0);
        let mut twin = state;
        let stepped = character.step(plain, &mut state, input).unwrap();
        let named = character.step(pieces, &mut twin, input).unwrap();
        assert_eq!(state, twin, "tick {tick}");
        let colliders = named.contacts().iter().map(|it| it.collider.collider);
        assert!(colliders.eq(stepped.contacts().iter().map(|it| it.collider)));
    }
}

#[test]
fn the_character_walks_the_same_to_the_bit() {
    for (seed, world) in (0..).zip(GeneratedWorld::ALL) {
        let scene = world.scene(seed).with_boxes_as_meshes();
        on_each_view!(&scene, walks_alike);
    }
}

fn rides_and_falls_through<Id: Copy + Eq + std::fmt::Debug>(
    _: &impl PhysicsQuery,
    pieces: &impl PhysicsQuery<ColliderId = PieceId<Id>>,
) {
    let rules = |contact: &Contact<PieceId<Id>>| match contact.collider.piece {
        Piece::Triangle(0..8) => Response::SOLID.with_surface_velocity([4.0, 0.0, 0.0]),
        Piece::Triangle(_) => Response::IGNORED,
        _ => Response::SOLID,
    };
    // It falls straight from the end of the belt.
    let config = character().config().with_inherit_platform_velocity(false);
    let character = Character::new(character().radius(), character().height(), config).unwrap();
    let mut state = character.spawn(Vec3::new(0.5, 0.0, 0.5));
    for _ in 0..180 {
        let input = Gravity::new(20.0).input(&state, Vec3::ZERO, None, 1.0 / 60.0);
        character
            .step_with_rules(pieces, &mut state, input, &rules, &mut ())
            .unwrap();
    }
    assert_near(state.position().y, -3.0, 0.002);
    assert_near(state.position().x, 4.4, 0.1);
}

#[test]
fn rules_can_go_by_the_triangle() {
    let scene = Scene::of([Collider::new(strip()), floor().at([0.0, -3.0, 0.0])]);
    on_each_view!(&scene, rides_and_falls_through);
}
