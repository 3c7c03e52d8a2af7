//! The suite bites: each broken backend fails the clause that it breaks, with a message that names
//! its fault and a scene file that reproduces it.

use std::path::Path;

use avoidance_conformance::backend::Engine;
use avoidance_conformance::backends::Parry;
use avoidance_conformance::scene::Body;
use avoidance_conformance::suite::{self, Case};
use avoidance_conformance::{Ability, Scene};
use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, Filtered, Hit, Motion, Overlap};

use crate::twisted::{Cast, Id, Inner, Run, Twist, deepest_of_each, shallow_only, twisted};

fn case(engine: Engine, name: &str) -> Case {
    let mut cases = suite::cases(engine).into_iter();
    (cases.find(|case| case.name() == name)).unwrap_or_else(|| panic!("no test is named {name}"))
}

fn is_caught(label: &str, engine: Engine, test: &str, words: &str) {
    let fault = case(engine, test).run().expect_err("the suite passed it");
    let message = fault.to_string();
    for part in ["clause:", "tick:", "expected:", "actual:", words] {
        assert!(message.contains(part), "{part:?} is not in:\n{message}");
    }

    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("broken");
    let scene = fault.write(&folder, label).unwrap();
    let scene = Scene::load(scene).unwrap();
    let again = suite::check(&scene, engine).expect_err("the written scene passes");
    assert_eq!((&again.clause, again.tick), (&fault.clause, fault.tick));
    if let Err(fault) = suite::check(&scene, Engine::of::<Parry>()) {
        panic!("the written scene fails on a sound backend:\n{fault}");
    }
}

/// `name fails "test" saying "words" { the twist }`
macro_rules! broken {
    ($($name:ident fails $test:literal saying $words:literal { $($twist:item)* })+) => {$(
        mod $name {
            use super::*;

            pub struct Broken;

            impl Twist for Broken {
                $($twist)*
            }

            #[test]
            fn is_named() {
                is_caught(stringify!($name), twisted::<Broken>(), $test, $words);
            }
        }
    )+};
}

broken! {
    flipped_normal fails "contract::cast_normal::box" saying "the normal is flipped" {
        fn hit(_: &Inner, _: Cast, hit: &mut Hit<Id>) {
            hit.normal = -hit.normal;
        }
    }
    flipped_overlap fails "contract::overlap_normal::sphere" saying "the normal is flipped" {
        fn overlap(_: &Inner, overlap: &mut Overlap<Id>) {
            overlap.normal = -overlap.normal;
        }
    }
    local_normal fails "contract::world_space::box" saying "normal is in the collider's local" {
        fn hit(world: &Inner, _: Cast, hit: &mut Hit<Id>) {
            hit.normal = (world.pose_of)(hit.collider).rotation.inverse() * hit.normal;
        }
    }
    long_normal fails "contract::cast_normal::hull" saying "not have unit length" {
        fn hit(_: &Inner, cast: Cast, hit: &mut Hit<Id>) {
            hit.normal *= cast.capsule.radius();
        }
    }
    local_point fails "contract::cast_point::mesh" saying "point is in the collider's local" {
        fn hit(world: &Inner, _: Cast, hit: &mut Hit<Id>) {
            hit.point -= (world.pose_of)(hit.collider).position;
        }
    }
    point_on_capsule fails "contract::overlap_point::box" saying "the point is on the capsule" {
        fn overlap(_: &Inner, overlap: &mut Overlap<Id>) {
            overlap.point -= overlap.normal * overlap.depth;
        }
    }
    fraction fails "contract::cast_distance::box" saying "the distance is a fraction" {
        fn hit(_: &Inner, cast: Cast, hit: &mut Hit<Id>) {
            hit.distance /= cast.distance;
        }
    }
    half_a_millimetre_deep fails "contract::cast_distance::plane" saying "stops too deep" {
        fn cast(world: &Inner, cast: Cast) -> Option<Hit<Id>> {
            let capsule = cast.capsule.with_radius(cast.capsule.radius() - 0.0005);
            world.cast(Cast { capsule, ..cast })
        }
    }
    endless_cast fails "contract::cast_ends_at_its_distance::cone" saying "past its distance" {
        fn cast(world: &Inner, cast: Cast) -> Option<Hit<Id>> {
            world.cast(Cast { distance: 1000.0, ..cast })
        }
    }
    not_nearest fails "contract::nearest_hit" saying "a farther hit is kept" {
        fn cast(world: &Inner, cast: Cast) -> Option<Hit<Id>> {
            let nearest = world.cast(cast)?;
            let accept = &|id| id != nearest.collider && (cast.accept)(id);
            world.cast(Cast { accept, ..cast }).or(Some(nearest))
        }
    }
    predicate_ignored fails "contract::predicate" saying "the predicate is ignored" {
        fn cast(world: &Inner, cast: Cast) -> Option<Hit<Id>> {
            world.cast(Cast { accept: &|_| true, ..cast })
        }
    }
    sensors_hit fails "contract::sensors_left_out" saying "sensors are hit" {
        fn scene(scene: &mut Scene) {
            scene.hit_sensors = true;
        }
    }
    sensors_never_hit fails "contract::sensors_when_asked" saying "although they are asked for" {
        fn scene(scene: &mut Scene) {
            scene.hit_sensors = false;
        }
    }
    mask_ignored fails "contract::layers" saying "the layer mask is ignored" {
        fn scene(scene: &mut Scene) {
            scene.mask = u32::MAX;
        }
    }
    self_not_excluded fails "contract::own_colliders" saying "own colliders are not excluded" {
        fn body(body: &mut Body) {
            body.own = false;
        }
    }
    disabled_hit fails "contract::disabled" saying "disabled colliders are hit" {
        fn body(body: &mut Body) {
            body.disabled = false;
        }
    }
    no_overlaps fails "contract::overlap_is_found::heightfield" saying "overlaps are missing" {
        fn overlaps(_: &Inner, _: &Capsule) -> Vec<Overlap<Id>> {
            Vec::new()
        }
    }
    small_buffer fails "contract::every_overlap" saying "missing after the first few" {
        fn overlaps(world: &Inner, capsule: &Capsule) -> Vec<Overlap<Id>> {
            world.overlaps(capsule).into_iter().take(256).collect()
        }
    }
    negated_depth fails "contract::overlap_depth::capsule" saying "the depth is negated" {
        fn overlap(_: &Inner, overlap: &mut Overlap<Id>) {
            overlap.depth = -overlap.depth;
        }
    }
    undeclared_shallow fails "contract::deep_overlap::hull" saying "lack DeepOverlaps" {
        fn overlaps(world: &Inner, capsule: &Capsule) -> Vec<Overlap<Id>> {
            shallow_only(world, capsule)
        }
    }
    capped_depth fails "contract::deep_overlap::box" saying "the depth stops at the radius" {
        fn overlaps(world: &Inner, capsule: &Capsule) -> Vec<Overlap<Id>> {
            let mut all = world.overlaps(capsule);
            all.iter_mut().for_each(|it| it.depth = it.depth.min(capsule.radius()));
            all
        }
    }
    long_way_out fails "contract::deep_overlap::cylinder" saying "add Ability::DeepOverlaps" {
        fn overlap(_: &Inner, overlap: &mut Overlap<Id>) {
            overlap.depth += 0.05;
        }
    }
    missed_graze fails "contract::cast_grazes::sphere" saying "misses where it grazes" {
        fn cast(world: &Inner, cast: Cast) -> Option<Hit<Id>> {
            world.cast(cast).filter(|hit| hit.distance == 0.0 || hit.normal.dot(cast.direction) < -0.15)
        }
    }
    early_graze fails "contract::cast_grazes::box" saying "add Ability::GrazingCasts" {
        fn hit(_: &Inner, cast: Cast, hit: &mut Hit<Id>) {
            if hit.normal.dot(cast.direction) > -0.1 {
                hit.distance *= 0.5;
            }
        }
    }
    undeclared_one_contact fails "contract::contact_per_piece::mesh" saying "lack ContactPerPiece" {
        fn overlaps(world: &Inner, capsule: &Capsule) -> Vec<Overlap<Id>> {
            deepest_of_each(world.overlaps(capsule))
        }
    }
    ties_by_id fails "contract::stable_ties" saying "ties go by arrival or id" {
        fn cast(world: &Inner, cast: Cast) -> Option<Hit<Id>> {
            let first = world.cast(cast)?;
            let accept = &|id| id != first.collider && (cast.accept)(id);
            let tie = world.cast(Cast { accept, ..cast }).filter(|it| it.distance == first.distance);
            tie.into_iter().chain([first]).min_by_key(|hit| format!("{:?}", hit.collider))
        }
    }
    stale_tree fails "contract::edit_move" saying "tree may be stale" {
        const FOLLOWS_MOVES: bool = false;
    }
    never_removes fails "contract::edit_remove" saying "a removed collider is still found" {
        const FOLLOWS_REMOVALS: bool = false;
    }
    no_motion fails "contract::motion_linear" saying "no motion is given" {
        fn motion(_: &Inner, _: Id) -> Option<Motion> {
            None
        }
    }
    wrong_pivot fails "contract::motion_turning" saying "the pivot is wrong" {
        fn motion(world: &Inner, collider: Id) -> Option<Motion> {
            let motion = world.query.motion(collider)?;
            Some(Motion::new(motion.linear, motion.angular, Vec3::ZERO))
        }
    }
    forgetful_focus fails "contract::focus::box" saying "forgets what lies outside its region" {
        fn focus(world: &Inner, capsule: &Capsule, travel: Vec3, run: &mut Run) {
            let near = world.overlaps(&capsule.with_radius(capsule.radius() + travel.length()));
            run(&Filtered::new(world.query, |id| near.iter().any(|it| it.collider == id)));
        }
    }
    panics fails "contract::cast_hits::voxels" saying "a panic: unsupported shape" {
        fn cast(_: &Inner, _: Cast) -> Option<Hit<Id>> {
            panic!("unsupported shape")
        }
    }
    blind_cast fails "scenario::free::dash_at_a_bare_triangle" saying "never through" {
        fn cast(_: &Inner, _: Cast) -> Option<Hit<Id>> {
            None
        }
    }
}

#[test]
fn a_fault_fails_no_clause_that_it_keeps() {
    let engine = twisted::<flipped_normal::Broken>();
    for kept in ["cast_distance", "cast_point", "overlap_normal"] {
        let outcome = case(engine, &format!("contract::{kept}::box")).run();
        assert_eq!(outcome, Ok(()), "{kept}");
    }
}

/// It misses grazes, and says so.
struct Blunt;

impl Twist for Blunt {
    const LACKS: &'static [Ability] = &[Ability::GrazingCasts];

    fn cast(world: &Inner, cast: Cast) -> Option<Hit<Id>> {
        missed_graze::Broken::cast(world, cast)
    }
}

/// It says the same, and misses every cast.
struct Blind;

impl Twist for Blind {
    const LACKS: &'static [Ability] = Blunt::LACKS;

    fn cast(_: &Inner, _: Cast) -> Option<Hit<Id>> {
        None
    }
}

#[test]
fn to_lack_grazing_casts_excuses_those_and_no_others() {
    let cases = suite::cases(twisted::<Blunt>());
    for case in cases
        .iter()
        .filter(|it| it.name().starts_with("contract::"))
    {
        match case.name().contains("cast_grazes") {
            true => assert_eq!(case.missing(), [Ability::GrazingCasts]),
            false => assert_eq!(case.run(), Ok(()), "{}", case.name()),
        }
    }
    assert!(
        case(twisted::<Blind>(), "contract::cast_hits::box")
            .run()
            .is_err()
    );
}
