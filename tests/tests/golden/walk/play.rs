//! Plays a section: short runs from random starts, toward random goals, at several tick rates.

use avoidance_core::glam::{Quat, Vec3};
use avoidance_core::{Capsule, Character, Crowd, CrowdMember, Mover, Request, YieldingCrowd};

use super::habits::{Habit, Player, View};
use super::numbers::{Random, rotate, small_rotation};
use super::record::{Event, Record};
use super::worlds::{Parry, Rapier, Solid, World};

/// There is a run for each.
const TICK_RATES: [u16; 10] = [60, 60, 60, 60, 30, 30, 20, 20, 10, 144];
const TICKS: u16 = 150;
const SPEEDS: [f32; 8] = [0.0, 0.3, 2.0, 4.0, 4.0, 6.0, 9.0, 30.0];
const TICKS_PER_GOAL: u16 = 25;
const MASSES: [f32; 4] = [20.0, 70.0, 70.0, 700.0];

#[derive(Clone, Copy)]
pub enum Mode {
    Mover(Mover),
    Character(Character, Habit),
    /// The characters are a [`YieldingCrowd`].
    Yielding(Character, Habit),
    /// Each character is the world's own [`World::Controller`].
    Controller(Character, Habit),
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
    goal: Vec3,
    speed: f32,
}

/// One run of a section, at one tick rate.
struct Run<'a, W> {
    section: &'a Section,
    tick_rate: u16,
    dt: f32,
    solids: Vec<Solid>,
    world: W,
    walkers: Vec<Walker>,
    random: &'a mut Random,
    record: &'a mut Record,
}

impl Section {
    /// Its record on parry, and on rapier.
    pub fn play_on_both(&self) -> [Record; 2] {
        [self.play::<Parry>(), self.play::<Rapier>()]
    }

    /// Its line of `hashes.txt`.
    pub fn line(&self, [parry, rapier]: &[Record; 2]) -> String {
        let (name, parry, rapier) = (&self.name, parry.hash(), rapier.hash());
        format!("{name:<32} {parry:016x} {rapier:016x}")
    }

    fn play<W: World>(&self) -> Record {
        let (mut record, mut random) = (Record::new(), Random::new());
        for tick_rate in TICK_RATES {
            let solids: Vec<_> = self.level.iter().map(|it| self.placed(it)).collect();
            let run = Run {
                section: self,
                tick_rate,
                dt: 1.0 / f32::from(tick_rate),
                world: W::new(&solids),
                solids,
                walkers: (0..self.walkers).map(|_| self.spawn(&mut random)).collect(),
                random: &mut random,
                record: &mut record,
            };
            match self.mode {
                Mode::Mover(mover) => run.movers(mover),
                Mode::Character(character, habit) => run.characters(character, habit),
                Mode::Yielding(character, habit) => run.yielding_crowd(character, habit),
                Mode::Controller(character, habit) => run.controllers(character, habit),
            }
        }
        record
    }

    fn spawn(&self, random: &mut Random) -> Walker {
        let position = self.in_world(random.point(self.starts));
        Walker {
            position,
            goal: position,
            speed: 0.0,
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

impl<W: World> Run<'_, W> {
    fn movers(mut self, mover: Mover) {
        let capsules = self.walkers.iter().map(|it| mover.shape().at(it.position));
        let capsules = capsules.collect();
        self.one_by_one(capsules, |_, view, start, velocity, dt, random, record| {
            let motion = velocity * dt;
            let request = match random.one_in(4) {
                true => Request::to(start, start + motion).with_anchor(start + Vec3::Y),
                false => Request::by(start, motion),
            };
            let moved = mover.move_with(view, request, record).unwrap();
            record.moved(&moved, velocity);
            (moved.position(), mover.shape().at(moved.position()))
        });
    }

    fn characters(mut self, character: Character, habit: Habit) {
        let mut players = self.players(character, habit);
        let capsules = players.iter().map(Player::capsule).collect();
        self.one_by_one(capsules, |index, view, _, wish, dt, random, record| {
            let player = &mut players[index];
            player.tick(view, wish, dt, random, record);
            (player.state.position(), player.capsule())
        });
    }

    /// Moves the walkers in turn, as a [`Crowd`]. `step` takes a walker's index, view, position and wished
    /// velocity, and the time step. It gives the new position and capsule.
    fn one_by_one(
        &mut self,
        capsules: Vec<Capsule>,
        mut step: impl FnMut(usize, View, Vec3, Vec3, f32, &mut Random, &mut Record) -> (Vec3, Capsule),
    ) {
        let mut crowd = Crowd::new(2.0).unwrap();
        let insert = |capsule| crowd.insert(capsule).unwrap();
        let members: Vec<_> = capsules.into_iter().map(insert).collect();
        for tick in 0..TICKS {
            self.move_solids(tick);
            for (index, &member) in members.iter().enumerate() {
                let (wish, start) = (self.wish(index, tick), self.walkers[index].position);
                let (end, capsule) = {
                    let view = crowd.over(self.world.view(), Some(member));
                    step(index, &view, start, wish, self.dt, self.random, self.record)
                };
                self.walkers[index].position = end;
                crowd.set(member, capsule).unwrap();
            }
        }
    }

    fn yielding_crowd(mut self, character: Character, habit: Habit) {
        let mut players = self.players(character, habit);
        let member = |player: &Player| {
            CrowdMember::new(character, player.state).with_mass(self.random.pick(&MASSES))
        };
        let mut members: Vec<_> = players.iter().map(member).collect();
        let mut crowd = YieldingCrowd::new();
        // An empty crowd gives the world the ids that a record takes.
        let nobody = Crowd::new(2.0).unwrap();
        for tick in 0..TICKS {
            self.move_solids(tick);
            for (index, player) in players.iter_mut().enumerate() {
                let wish = self.wish(index, tick);
                members[index].input = player.input(wish, self.dt, self.random);
                members[index].state = player.state;
            }
            crowd.step(&mut members, |_, _| nobody.over(self.world.view(), None));
            for (index, player) in players.iter_mut().enumerate() {
                player.state = members[index].state;
                self.walkers[index].position = player.state.position();
                (self.record).stepped(crowd.stepped(index).unwrap(), &player.state);
                self.record.touched(crowd.touched(index));
            }
        }
    }

    fn controllers(mut self, character: Character, habit: Habit) {
        let mut players = self.players(character, habit);
        let insert = |player: &Player| self.world.insert_controller(character, &player.state);
        let mut controllers: Vec<_> = players.iter().map(insert).collect();
        for tick in 0..TICKS {
            self.move_solids(tick);
            for (index, player) in players.iter_mut().enumerate() {
                let wish = self.wish(index, tick);
                let input = player.input(wish, self.dt, self.random);
                let (controller, state) = (&mut controllers[index], &mut player.state);
                (self.world).step_controller(controller, state, input, self.record);
                self.walkers[index].position = state.position();
            }
        }
    }

    fn players(&self, character: Character, habit: Habit) -> Vec<Player> {
        let up = rotate(self.section.rotation, Vec3::Y);
        let state = |walker: &Walker| character.spawn(walker.position).with_up(up);
        let player = |walker| Player::new(character, habit, state(walker));
        self.walkers.iter().map(player).collect()
    }

    fn move_solids(&mut self, tick: u16) {
        let turns_back = tick > 0 && tick.is_multiple_of(self.tick_rate);
        let solids = self.solids.iter_mut().enumerate();
        for (index, solid) in solids.filter(|(_, it)| it.moves()) {
            advance(solid, self.dt, turns_back);
            self.world.update(index, solid);
        }
    }

    /// The velocity that takes a walker toward its goal, which changes now and then.
    fn wish(&mut self, index: usize, tick: u16) -> Vec3 {
        let (walker, section) = (&mut self.walkers[index], self.section);
        if tick.is_multiple_of(TICKS_PER_GOAL) {
            walker.goal = section.in_world(self.random.point(section.goals));
            walker.speed = self.random.pick(&SPEEDS);
        }
        let heading = (walker.goal - walker.position).as_dvec3();
        heading.normalize_or_zero().as_vec3() * walker.speed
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
