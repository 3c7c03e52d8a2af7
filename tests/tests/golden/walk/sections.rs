//! The list of sections. Add new ones; a change to an old one hides what it pinned.

use avoidance_core::glam::{Quat, Vec3, vec3};
use avoidance_core::{CapsuleShape, Character, CharacterConfig, Config, Mover};

use super::habits::Habit;
use super::levels::{self, course, platform, stairs};
use super::numbers::rotation;
use super::play::{Mode, Section};
use super::record::Event::{self, *};
use super::worlds::Solid;

const RADIUS: f32 = 0.4;
const HEIGHT: f32 = 1.8;
/// Where to start inside things.
const LOW: [Vec3; 2] = [vec3(-3.0, -0.3, -3.0), vec3(3.0, 0.6, 3.0)];

pub fn sections() -> Vec<Section> {
    let mut all = Vec::new();
    let modes = [
        ("free", mover(Config::default())),
        ("classic", mover(Config::classic())),
        ("character", character(Habit::Jumps, |_| ())),
    ];
    for (name, mode) in modes {
        all.extend(in_every_mode(name, mode));
    }
    all.extend(other_capsules());
    all.extend(settings());
    all.extend(habits());
    all.extend(platforms());
    let drives = character(Habit::Drives, |it| it.inherit_platform_velocity = true);
    all.extend(on_varied_ground("slide", character(Habit::Slides, |_| ())));
    all.extend(on_varied_ground("motor", drives));
    all.extend(gameplay());
    all.extend(yielding_crowds());
    all.extend(controllers());
    all
}

fn mover(config: Config) -> Mode {
    Mode::Mover(Mover::new(CapsuleShape::standing(RADIUS, HEIGHT), config).unwrap())
}

fn character(habit: Habit, set: fn(&mut CharacterConfig)) -> Mode {
    let mut config = CharacterConfig::default();
    set(&mut config);
    Mode::Character(Character::new(RADIUS, HEIGHT, config).unwrap(), habit)
}

fn section(name: &str, mode: Mode, level: Vec<Solid>, meets: &[Event]) -> Section {
    Section {
        name: name.to_owned(),
        meets: [&[Obstacle], meets].concat(),
        level,
        mode,
        starts: [vec3(-3.5, 1.4, -3.5), vec3(3.5, 2.0, 3.5)],
        goals: [vec3(-4.0, -1.5, -4.0), vec3(4.0, 1.5, 4.0)],
        walkers: 1,
        rotation: Quat::IDENTITY,
        origin: Vec3::ZERO,
    }
}

fn in_every_mode(mode_name: &str, mode: Mode) -> Vec<Section> {
    let new = |name: &str, level, meets: &[Event]| {
        section(&format!("{mode_name}/{name}"), mode, level, meets)
    };
    let shapes = levels::shapes().map(|(name, shape)| new(name, levels::three_of(&shape), &[]));
    let others = [
        new("course", course(), &[]),
        new("stairs", stairs(), &[]),
        new("gully", levels::gully(), &[]),
        new("rough_ground", levels::rough_ground(), &[]),
        new("pushers", levels::pushers(), &[Recovered]),
        Section {
            starts: LOW,
            walkers: 3,
            ..new("deep_starts", levels::rocks(), &[Recovered, Stuck])
        },
        Section {
            origin: vec3(5000.0, 300.0, -7000.0),
            ..new("far_out", course(), &[])
        },
        Section {
            rotation: rotation(0.3, 0.1, -0.5),
            ..new("tilted", course(), &[])
        },
        Section {
            walkers: 10,
            ..new("crowd", course(), &[Member])
        },
    ];
    shapes.into_iter().chain(others).collect()
}

fn other_capsules() -> [Section; 2] {
    let lying = CapsuleShape::standing(0.3, 1.5).with_rotation(rotation(0.7, 0.2, 0.4));
    let ball = CapsuleShape::new(0.25, 0.5);
    [("free/lying", lying), ("free/ball", ball)].map(|(name, shape)| {
        let mover = Mover::new(shape, Config::default()).unwrap();
        section(name, Mode::Mover(mover), course(), &[])
    })
}

fn settings() -> Vec<Section> {
    type Setting = (&'static str, fn(&mut CharacterConfig), &'static [Event]);
    let both_ways = &[StepUp, StepDown];
    let settings: [Setting; 8] = [
        ("default", |_| (), both_ways),
        ("flat_foot", |it| it.flat_foot = true, both_ways),
        ("max_drop", |it| it.max_drop = Some(0.35), both_ways),
        ("ground_speed", |it| it.constant_ground_speed = true, &[]),
        ("planar", |it| it.planar = true, &[]),
        ("no_steps", |it| (it.max_step, it.snap) = (0.0, 0.0), &[]),
        ("high_steps", |it| it.max_step = 1.1, &[StepUp]),
        ("low_slope", |it| it.max_slope = 0.3, &[]),
    ];
    let on_each_level = |(setting, set, meets): Setting| {
        let places = [
            ("stairs", stairs(), meets),
            ("course", course(), &[]),
            ("rough_ground", levels::rough_ground(), &[]),
        ];
        places.map(|(place, level, meets)| {
            let mode = character(Habit::Walks, set);
            let mut section = section(&format!("{setting}/{place}"), mode, level, meets);
            if setting == "planar" {
                // It keeps its height, so it has to start among the obstacles.
                section.starts = LOW;
            }
            section
        })
    };
    settings.into_iter().flat_map(on_each_level).collect()
}

fn habits() -> [Section; 6] {
    let new = |name: &str, habit, level, meets: &[Event]| {
        section(name, character(habit, |_| ()), level, meets)
    };
    let from_the_floor = |section| Section {
        starts: [vec3(-3.5, 0.0, -3.5), vec3(3.5, 0.1, 3.5)],
        ..section
    };
    let jumps = &[Landing, Ceiling, SteepGround];
    let shelves = levels::shelves();
    [
        from_the_floor(new("jumps", Habit::Jumps, course(), jumps)),
        from_the_floor(new("one_way", Habit::JumpsThrough, shelves, &[Carry])),
        from_the_floor(new("resize", Habit::Resizes, course(), &[NoRoom])),
        new("no_gravity", Habit::Flies, course(), &[Landing]),
        Section {
            starts: [vec3(-2.0, 3.0, -2.0), vec3(2.0, 3.5, 2.0)],
            goals: [Vec3::splat(-6.0), Vec3::splat(6.0)],
            ..new("planet", Habit::Orbits, levels::planet(), &[Landing])
        },
        Section {
            rotation: rotation(-0.9, 0.2, 0.6),
            ..new("tilted_stairs", Habit::Walks, stairs(), &[StepUp, StepDown])
        },
    ]
}

fn platforms() -> [Section; 7] {
    let plain = character(Habit::Jumps, |_| ());
    let inherits = character(Habit::Jumps, |it| it.inherit_platform_velocity = true);
    let (slide, spin, still) = (vec3(2.0, 0.0, -1.0), Vec3::Y * 0.9, Vec3::ZERO);
    let new = |name: &str, mode, linear: Vec3, angular: Vec3| {
        let meets: &[Event] = match angular == still {
            true => &[Carry],
            false => &[Carry, Turn],
        };
        let name = format!("platform/{name}");
        section(&name, mode, platform(linear, angular), meets)
    };
    let mut crowd = new("crowd", plain, slide, spin);
    crowd.walkers = 8;
    crowd.meets.push(Member);
    [
        new("sliding", plain, slide, still),
        new("lift", plain, Vec3::Y * 1.5, still),
        new("turning", plain, still, spin),
        new("tipping", plain, still, vec3(0.2, 0.3, 0.1)),
        new("inherited", inherits, slide + Vec3::Y, spin),
        new(
            "flat_foot",
            character(Habit::Walks, |it| it.flat_foot = true),
            slide,
            spin,
        ),
        crowd,
    ]
}

fn on_varied_ground(mode_name: &str, mode: Mode) -> [Section; 6] {
    let new = |name: &str, level, meets: &[Event]| {
        section(&format!("{mode_name}/{name}"), mode, level, meets)
    };
    [
        new("course", course(), &[Landing]),
        new("stairs", stairs(), &[StepUp]),
        new("gully", levels::gully(), &[]),
        new("rough_ground", levels::rough_ground(), &[Landing]),
        new("platform", turning_deck(), &[]),
        far_and_tilted(new("far_and_tilted", course(), &[Landing])),
    ]
}

fn turning_deck() -> Vec<Solid> {
    platform(vec3(2.0, 0.3, -1.0), vec3(0.1, 0.9, 0.05))
}

fn far_and_tilted(section: Section) -> Section {
    Section {
        origin: vec3(-3000.0, 100.0, 900.0),
        rotation: rotation(0.3, 0.1, -0.5),
        ..section
    }
}

fn gameplay() -> [Section; 3] {
    let new = |name, habit, meets| section(name, character(habit, |_| ()), course(), meets);
    [
        new("rules", Habit::MeetsRules, &[Carry, SteepGround]),
        new("sensors", Habit::Senses, &[Sensor]),
        new("queries", Habit::Asks, &[NoRoom]),
    ]
}

fn plain_character() -> Character {
    Character::new(RADIUS, HEIGHT, CharacterConfig::default()).unwrap()
}

fn yielding_crowds() -> [Section; 6] {
    let new = |name: &str, habit, level, meets: &[Event]| {
        let (name, mode) = (
            format!("yielding/{name}"),
            Mode::Yielding(plain_character(), habit),
        );
        Section {
            walkers: 12,
            goals: [Vec3::NEG_ONE, Vec3::ONE],
            ..section(&name, mode, level, &[&[Member], meets].concat())
        }
    };
    [
        new("course", Habit::Jumps, course(), &[]),
        new("motor", Habit::Drives, stairs(), &[StepUp]),
        new("platform", Habit::Walks, turning_deck(), &[Carry, Turn]),
        new("pushers", Habit::Walks, levels::pushers(), &[Recovered]),
        far_and_tilted(new("far_and_tilted", Habit::Walks, course(), &[])),
        Section {
            starts: [vec3(0.0, 0.3, 0.5); 2],
            ..new("one_spot", Habit::Walks, course(), &[])
        },
    ]
}

fn controllers() -> [Section; 4] {
    let new = |name: &str, habit, level, meets: &[Event]| {
        let (name, mode) = (
            format!("controller/{name}"),
            Mode::Controller(plain_character(), habit),
        );
        Section {
            walkers: 4,
            ..section(&name, mode, level, meets)
        }
    };
    [
        new("course", Habit::Drives, course(), &[Landing]),
        new("platform", Habit::Jumps, turning_deck(), &[Carry, Turn]),
        far_and_tilted(new("far_and_tilted", Habit::Jumps, course(), &[Landing])),
        Section {
            starts: [vec3(-2.0, 3.0, -2.0), vec3(2.0, 3.5, 2.0)],
            goals: [Vec3::splat(-6.0), Vec3::splat(6.0)],
            ..new("planet", Habit::Orbits, levels::planet(), &[Landing])
        },
    ]
}
