//! The core is engine-agnostic: backends that are awkward, but within the contract, keep "never
//! inside, never through" in every scenario and random world.

use avoidance_conformance::backend::Engine;
use avoidance_conformance::play::{Clause, play};
use avoidance_conformance::{Ability, Scene, suite};
use avoidance_core::glam::Vec3;
use avoidance_core::{Capsule, Hit, Overlap};
use fastrand::Rng;

use crate::twisted::{Cast, Id, Inner, Twist, Twisted, deepest_of_each, shallow_only, twisted};
use crate::walk::{first_and_last_variants, random_worlds};

/// As Unity does.
struct SkipsWhatItStartsIn;

impl Twist for SkipsWhatItStartsIn {
    fn cast(world: &Inner, cast: Cast) -> Option<Hit<Id>> {
        let touched = world.overlaps(&cast.capsule);
        let accept = &|id| touched.iter().all(|it| it.collider != id) && (cast.accept)(id);
        world.cast(Cast { accept, ..cast })
    }
}

/// As Box3D does.
struct StopsInWhatItStartsIn;

impl Twist for StopsInWhatItStartsIn {
    fn cast(world: &Inner, cast: Cast) -> Option<Hit<Id>> {
        let mut touched = world.overlaps(&cast.capsule).into_iter();
        match touched.find(|it| (cast.accept)(it.collider)) {
            Some(it) => Some(Hit::new(it.collider, 0.0, Vec3::ZERO, Vec3::ZERO)),
            None => world.cast(cast),
        }
    }
}

struct OneContactEach;

impl Twist for OneContactEach {
    const LACKS: &'static [Ability] = &[Ability::ContactPerPiece];

    fn overlaps(world: &Inner, capsule: &Capsule) -> Vec<Overlap<Id>> {
        deepest_of_each(world.overlaps(capsule))
    }
}

struct Shuffled;

impl Twist for Shuffled {
    fn overlaps(world: &Inner, capsule: &Capsule) -> Vec<Overlap<Id>> {
        let mut all = world.overlaps(capsule);
        dice(capsule).shuffle(&mut all);
        all
    }
}

/// Every surface seems up to 0.1 mm off, by another amount in each query.
struct Noisy;

impl Noisy {
    const NOISE: f32 = 1e-4;

    fn capsule(world: &Inner, capsule: &Capsule) -> Capsule {
        let error = (2.0 * dice(capsule).f32() - 1.0) * Self::NOISE * world.unit;
        capsule.with_radius(capsule.radius() + error)
    }

    fn shake(world: &Inner, dice: &mut Rng, point: &mut Vec3, normal: &mut Vec3) {
        let mut noise = || Vec3::from([(); 3].map(|()| (dice.f32() - 0.5) * Self::NOISE));
        *point += noise() * world.unit;
        *normal = (*normal + noise()).normalize();
    }
}

impl Twist for Noisy {
    fn cast(world: &Inner, cast: Cast) -> Option<Hit<Id>> {
        let capsule = Self::capsule(world, &cast.capsule);
        let mut hit = world.cast(Cast { capsule, ..cast })?;
        Self::shake(world, &mut dice(&capsule), &mut hit.point, &mut hit.normal);
        Some(hit)
    }

    fn overlaps(world: &Inner, capsule: &Capsule) -> Vec<Overlap<Id>> {
        let mut all = world.overlaps(&Self::capsule(world, capsule));
        for it in &mut all {
            Self::shake(world, &mut dice(capsule), &mut it.point, &mut it.normal);
        }
        all
    }
}

/// Blind once the axis is inside. It also declares what the twists under it lack.
struct Shallow;

impl Twist for Shallow {
    const LACKS: &'static [Ability] = &[Ability::DeepOverlaps, Ability::ContactPerPiece];

    fn overlaps(world: &Inner, capsule: &Capsule) -> Vec<Overlap<Id>> {
        shallow_only(world, capsule)
    }
}

type AllAtOnce = Twisted<
    Shallow,
    Twisted<Shuffled, Twisted<OneContactEach, Twisted<Noisy, Twisted<SkipsWhatItStartsIn>>>>,
>;

/// Seeded by the question, so that a failure can be replayed.
fn dice(capsule: &Capsule) -> Rng {
    let numbers = capsule.exact_center().extend(capsule.radius().into());
    let mix = |seed: u64, number: f64| seed.rotate_left(17) ^ number.to_bits();
    Rng::with_seed(numbers.to_array().into_iter().fold(0, mix))
}

fn keeps_the_contract(engine: Engine) {
    let cases = suite::cases(engine).into_iter();
    let clauses = cases.filter(|case| case.name().starts_with("contract::"));
    for clause in clauses.filter(|clause| clause.missing().is_empty()) {
        if let Err(fault) = clause.run() {
            panic!("it breaks {}:\n{fault}", clause.name());
        }
    }
}

fn is_never_inside_or_through(engine: Engine) {
    let mut faults = Vec::new();
    let playable = |(_, scene): &(String, Scene)| engine.missing(scene).is_empty();
    let scenes = first_and_last_variants().chain(random_worlds());
    for (name, scene) in scenes.filter(playable) {
        let failures = play(&scene, engine).unwrap().failures.into_iter();
        let broken = failures.filter(|it| matches!(it.clause, Clause::Inside | Clause::Through));
        faults.extend(broken.map(|failure| format!("{name}: {failure}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

macro_rules! awkward {
    ($($name:ident: $engine:expr,)+) => {$(
        mod $name {
            use super::*;

            #[test]
            fn keeps_the_contract() {
                super::keeps_the_contract($engine);
            }

            #[test]
            fn is_never_inside_or_through() {
                super::is_never_inside_or_through($engine);
            }
        }
    )+};
}

awkward! {
    skips_what_it_starts_in: twisted::<SkipsWhatItStartsIn>(),
    stops_in_what_it_starts_in: twisted::<StopsInWhatItStartsIn>(),
    one_contact_a_collider: twisted::<OneContactEach>(),
    shuffled: twisted::<Shuffled>(),
    noisy: twisted::<Noisy>(),
    all_at_once: Engine::of::<AllAtOnce>(),
}
