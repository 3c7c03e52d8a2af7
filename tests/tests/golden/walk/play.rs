//! Plays a section: short runs from random starts, toward random goals, at several tick rates.

use avoidance_core::glam::{Quat, Vec3};
use avoidance_core::{
    Capsule, Character, CharacterState, Crowd, CrowdId, Gravity, Input, Mover, PhysicsQuery,
    Request,
};

use super::numbers::{Random, rotate, small_rotation};
use super::record::{Event, Id, Record};
use super::worlds::{Solid, World};

/// There is a run for each.
const TICK_RATES: [u16; 10] = [60, 60, 60, 60, 30, 30, 20, 20, 10, 144];
const TICKS: u16 = 150;
const SPEEDS: [f32; 8] = [0.0, 0.3, 2.0, 4.0, 4.0, 6.0, 9.0, 30.0];
const TICKS_PER_GOAL: u16 = 25;
const GRAVITY: Gravity = Gravity::new(20.0);

type View<'a> = &'a dyn PhysicsQuery<ColliderId = Id>;

#[derive(Clone, Copy)]
pub enum Mode {
    Mover(Mover),
    Character(Character, Habit),
}

/// What a character does besides walking under gravity.
#[derive(Clone, Copy, PartialEq)]
pub enum Habit {
    Walks,
    Jumps,
    /// It jumps, and every solid but the floor is one-way.
    JumpsThrough,
    Resizes,
    /// It gives velocities and displacements, with no [`Gravity`].
    Flies,
    /// It jumps, and its up points away from the origin.
    Orbits,
}

/// A named walk with a hash of its own.
pub struct Section {
    pub name: String,
    pub meets: Vec<Event>,
    pub(super) level: Vec<Solid>,
    pub(super) mode: Mode,
    /// Two corners of the box that runs start in.
    pub(super) starts: [Vec3; 2],
    pub(super) goals: [Vec3; 2],
    pub(super) walkers: usize,
    /// These two place the level, the starts, the goals and up in the world.
    pub(super) rotation: Quat,
    pub(super) origin: Vec3,
}

struct Walker {
    position: Vec3,
    /// A mover has none.
    state: Option<CharacterState>,
    goal: Vec3,
    speed: f32,
}

impl Section {
    pub fn play<W: World>(&self) -> Record {
        let (mut record, mut random) = (Record::new(), Random::new());
        for tick_rate in TICK_RATES {
            self.run::<W>(tick_rate, &mut random, &mut record);
        }
        record
    }

    fn run<W: World>(&self, tick_rate: u16, random: &mut Random, record: &mut Record) {
        let dt = 1.0 / f32::from(tick_rate);
        let mut solids: Vec<_> = self.level.iter().map(|it| self.placed(it)).collect();
        let (mut world, mut crowd) = (W::new(&solids), Crowd::new(2.0).unwrap());
        let spawn = |_| {
            let walker = self.spawn(random);
            (crowd.insert(self.capsule(&walker)).unwrap(), walker)
        };
        let mut walkers: Vec<_> = (0..self.walkers).map(spawn).collect();
        for tick in 0..TICKS {
            for (index, solid) in solids.iter_mut().enumerate().filter(|(_, it)| it.moves()) {
                advance(solid, dt, tick > 0 && tick % tick_rate == 0);
                world.update(index, solid);
            }
            for (member, walker) in &mut walkers {
                if tick % TICKS_PER_GOAL == 0 {
                    walker.goal = self.in_world(random.point(self.goals));
                    walker.speed = random.pick(&SPEEDS);
                }
                self.tick(
                    &crowd.over(world.view(), Some(*member)),
                    walker,
                    dt,
                    random,
                    record,
                );
                crowd.set(*member, self.capsule(walker)).unwrap();
            }
        }
    }

    fn tick(&self, view: View, walker: &mut Walker, dt: f32, random: &mut Random, to: &mut Record) {
        let heading = (walker.goal - walker.position).as_dvec3();
        let velocity = heading.normalize_or_zero().as_vec3() * walker.speed;
        match (self.mode, &mut walker.state) {
            (Mode::Character(character, habit), Some(state)) => {
                if habit == Habit::Resizes && random.one_in(8) {
                    let height = random.pick(&[0.8, 1.2, 1.8, 2.4]);
                    to.fit(character.resize(view, state, height).unwrap());
                }
                let input = habit.input(state, velocity, dt, random);
                let is_one_way = |id| id != CrowdId::World(0);
                let one_way = character.with_one_way(view, state, input, is_one_way);
                let view: View = match habit {
                    Habit::JumpsThrough => &one_way,
                    _ => view,
                };
                let stepped = character.step_with(view, state, input, to).unwrap();
                to.stepped(&stepped, state);
                walker.position = state.position();
            }
            (Mode::Mover(mover), _) => {
                let (start, motion) = (walker.position, velocity * dt);
                let request = match random.one_in(4) {
                    true => Request::to(start, start + motion).with_anchor(start + Vec3::Y),
                    false => Request::by(start, motion),
                };
                let moved = mover.move_with(view, request, to).unwrap();
                to.moved(&moved, velocity);
                walker.position = moved.position();
            }
            (Mode::Character(..), None) => unreachable!("a character spawns with a state"),
        }
    }

    fn spawn(&self, random: &mut Random) -> Walker {
        let position = self.in_world(random.point(self.starts));
        let up = rotate(self.rotation, Vec3::Y);
        let state = match self.mode {
            Mode::Character(character, _) => Some(character.spawn(position).with_up(up)),
            Mode::Mover(_) => None,
        };
        Walker {
            position,
            state,
            goal: position,
            speed: 0.0,
        }
    }

    fn capsule(&self, walker: &Walker) -> Capsule {
        match self.mode {
            Mode::Character(character, _) => character.capsule(&walker.state.unwrap()),
            Mode::Mover(mover) => mover.shape().at(walker.position),
        }
    }

    fn in_world(&self, point: Vec3) -> Vec3 {
        self.origin + rotate(self.rotation, point)
    }

    fn placed(&self, solid: &Solid) -> Solid {
        Solid {
            position: self.in_world(solid.position),
            rotation: (self.rotation.as_dquat() * solid.rotation.as_dquat()).as_quat(),
            ..solid.clone()
        }
    }
}

impl Habit {
    fn input(self, state: &CharacterState, wish: Vec3, dt: f32, random: &mut Random) -> Input {
        let jump = random.one_in(12).then_some(7.0);
        match self {
            Self::Walks | Self::Resizes => GRAVITY.input(state, wish, None, dt),
            Self::Jumps | Self::JumpsThrough => GRAVITY.input(state, wish, jump, dt),
            Self::Flies if random.one_in(2) => Input::displacement(wish * dt, dt),
            Self::Flies => Input::velocity(wish, dt),
            Self::Orbits => (GRAVITY.input(state, wish, jump, dt)).with_up(state.position()),
        }
    }
}

/// Moves a solid through one tick. It goes there and back, and keeps turning the same way.
fn advance(solid: &mut Solid, dt: f32, turns_back: bool) {
    if turns_back {
        solid.linear = -solid.linear;
    }
    solid.position += solid.linear * dt;
    let turn = small_rotation((solid.angular * dt).as_dvec3());
    solid.rotation = (turn * solid.rotation.as_dquat()).normalize().as_quat();
}
