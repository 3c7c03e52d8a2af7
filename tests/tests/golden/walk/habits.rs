//! What a character does on each tick of a walk.

use avoidance_core::glam::Vec3;
use avoidance_core::{
    Anchor, Capsule, Character, CharacterState, Contact, Controls, CrowdId, Filtered, Gravity,
    Input, Motor, MotorState, PhysicsQuery, Response, SensorTracker, Stepped,
};

use super::numbers::Random;
use super::record::{Id, Record};

const GRAVITY: Gravity = Gravity::new(20.0);
const HEIGHTS: [f32; 4] = [0.8, 1.2, 1.8, 2.4];

pub type View<'a> = &'a dyn PhysicsQuery<ColliderId = Id>;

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
    /// It keeps its momentum, and is launched now and then.
    Slides,
    /// A [`Motor`] drives it, with double jumps, ice, slides and knock-backs.
    Drives,
    /// It jumps, and [`surface`] says what each solid is.
    MeetsRules,
    /// It jumps, and every other solid is a sensor.
    Senses,
    /// It jumps, asks about its surroundings, and changes its height about any anchor.
    Asks,
}

/// A character with all that it keeps between ticks.
pub struct Player {
    pub state: CharacterState,
    character: Character,
    habit: Habit,
    motor: MotorState,
    controls: Controls,
    sensors: SensorTracker<Id>,
}

impl Player {
    pub fn new(character: Character, habit: Habit, state: CharacterState) -> Self {
        Self {
            state,
            character,
            habit,
            motor: MotorState::default(),
            controls: Controls::new(Vec3::ZERO),
            sensors: SensorTracker::new(),
        }
    }

    pub fn capsule(&self) -> Capsule {
        self.character.capsule(&self.state)
    }

    pub fn tick(&mut self, view: View, wish: Vec3, dt: f32, random: &mut Random, to: &mut Record) {
        if self.habit == Habit::Resizes && random.one_in(8) {
            let height = random.pick(&HEIGHTS);
            to.fit(
                self.character
                    .resize(view, &mut self.state, height)
                    .unwrap(),
            );
        }
        if self.habit == Habit::Asks {
            self.ask(view, wish, random, to);
        }
        let input = self.input(wish, dt, random);
        let stepped = self.step(view, input, to);
        to.stepped(&stepped, &self.state);
    }

    pub fn input(&mut self, wish: Vec3, dt: f32, random: &mut Random) -> Input {
        let (state, jump) = (&self.state, random.one_in(12).then_some(7.0));
        match self.habit {
            Habit::Walks | Habit::Resizes => GRAVITY.input(state, wish, None, dt),
            Habit::Jumps
            | Habit::JumpsThrough
            | Habit::MeetsRules
            | Habit::Senses
            | Habit::Asks => GRAVITY.input(state, wish, jump, dt),
            Habit::Flies if random.one_in(2) => Input::displacement(wish * dt, dt),
            Habit::Flies => Input::velocity(wish, dt),
            Habit::Orbits => (GRAVITY.input(state, wish, jump, dt)).with_up(state.position()),
            Habit::Slides => self.slide(wish, dt, random),
            Habit::Drives => self.drive(wish, dt, random),
        }
    }

    fn slide(&mut self, wish: Vec3, dt: f32, random: &mut Random) -> Input {
        if random.one_in(20) {
            self.state.set_velocity(wish);
        }
        Input::slide(self.state.velocity(), wish - self.state.up() * 20.0, dt)
    }

    fn drive(&mut self, wish: Vec3, dt: f32, random: &mut Random) -> Input {
        let motor = Motor::default().with_air_jumps(1);
        self.controls.stick = wish / motor.speed;
        self.controls.jump ^= random.one_in(15);
        if random.one_in(30) {
            self.controls.slide = random.one_in(4);
            self.controls.grip = random.pick(&[0.1, 1.0, 1.0]);
        }
        if random.one_in(100) {
            self.motor.knock_back(self.state.up() * 4.0 - wish, 0.2);
        }
        (motor.input(&mut self.motor, &self.state, self.controls, dt)).unwrap()
    }

    fn step(&mut self, view: View, input: Input, to: &mut Record) -> Stepped<Id> {
        let (character, state) = (self.character, &mut self.state);
        let stepped = match self.habit {
            Habit::JumpsThrough => {
                let view = character.with_one_way(view, state, input, |id| id != CrowdId::World(0));
                character.step_with(&view as View, state, input, to)
            }
            Habit::MeetsRules => character.step_with_rules(view, state, input, &surface, to),
            Habit::Senses => {
                let solids = Filtered::new(view, |id| !is_sensor(id));
                self.sensors.begin(state.position());
                let stepped = character.step_with(&solids as View, state, input, &mut self.sensors);
                let (sensors, capsule) = (Filtered::new(view, is_sensor), character.capsule(state));
                to.crossed(self.sensors.finish(&sensors, &capsule, input.dt()).unwrap());
                stepped
            }
            _ => character.step_with(view, state, input, to),
        };
        stepped.unwrap()
    }

    fn ask(&mut self, view: View, wish: Vec3, random: &mut Random, to: &mut Record) {
        let (character, state) = (self.character, &mut self.state);
        if let Some(below) = character.ground_below(view, state, 3.0).unwrap() {
            to.floats([below.distance]);
            to.contacts(&[below.contact]);
        }
        to.hits(&character.touching(view, state, 0.2).unwrap());
        let swept = (character.sweep(view, state, state.position(), wish)).unwrap();
        to.hits(swept.hit.as_slice());
        let fit = character.nearest_fit(view, state, state.position() + wish * 0.2, 1.0);
        to.vectors([swept.position, fit.unwrap().unwrap_or(Vec3::MAX)]);
        if random.one_in(8) {
            let anchor = random.pick(&[Anchor::Feet, Anchor::Center, Anchor::Head]);
            to.fit((character.resize_from(view, state, random.pick(&HEIGHTS), anchor)).unwrap());
        }
    }
}

fn is_sensor(id: Id) -> bool {
    matches!(id, CrowdId::World(index) if index % 2 == 1)
}

fn surface(contact: &Contact<Id>) -> Response {
    match contact.collider {
        CrowdId::World(0) => Response::SOLID.with_surface_velocity([1.5, 0.0, -0.5]),
        CrowdId::World(1) => Response::SOLID.unwalkable(),
        CrowdId::World(2) => Response::SOLID.unsteppable(),
        CrowdId::World(4) => Response::SOLID.with_max_slope(1.1),
        CrowdId::World(5) => Response::IGNORED,
        CrowdId::World(7) => Response::ONE_WAY,
        _ => Response::SOLID,
    }
}
