//! The game's level and what its people do. Each lane runs along X, and has one player and one task.

use avoidance_core::glam::Vec3;
use avoidance_core::{Controls, Settings};

use super::{Game, Kind, Prop, Seen};

pub(super) const SECONDS: usize = 4;
/// The game is saved after this many seconds, and played again from there.
pub(super) const SAVED_AT: usize = 1;
pub(super) const CROUCHED: f32 = 1.0;
pub(super) const LIFT_VELOCITY: Vec3 = Vec3::new(2.0, 1.0, 0.0);
pub(super) const BELT_SPEED: f32 = 2.0;
pub(super) const GRIP: f32 = 0.1;
/// The top of the belt, the ice and the lift.
pub(super) const SLAB: f32 = 0.2;
pub(super) const SHELF_TOP: f32 = 1.0;
/// The beam's underside is too low for a character that stands, and ends here.
pub(super) const BEAM_END: f32 = 9.0;

/// The players, whose indices among the people these are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Lane {
    Crowd,
    Beam,
    Belt,
    Lift,
    Ice,
    Shelf,
    Crate,
    Ball,
}

impl Lane {
    const ALL: [Self; 8] = {
        use Lane::{Ball, Beam, Belt, Crate, Crowd, Ice, Lift, Shelf};
        [Crowd, Beam, Belt, Lift, Ice, Shelf, Crate, Ball]
    };

    pub fn at(self, x: f32, y: f32) -> Vec3 {
        Vec3::new(x, y, 12.0 * (self as u8 as f32 - 4.0))
    }

    fn controls(self, seconds: f32) -> Controls {
        let forward = Controls::new(Vec3::X);
        match self {
            Self::Crowd | Self::Ice => forward,
            // It lets go of the crouch while it is still under the beam.
            Self::Beam => forward.with_height((seconds < 0.9).then_some(CROUCHED)),
            Self::Lift => Controls::default().with_jump((1.5..2.0).contains(&seconds)),
            Self::Shelf => (Controls::default().with_jump((0.5..1.0).contains(&seconds)))
                .with_drop_through(seconds == 3.0),
            Self::Crate => Controls::new(Vec3::X / 3.0),
            Self::Belt | Self::Ball => Controls::default(),
        }
    }
}

pub(super) struct Script {
    pub rate: usize,
    pub has_bodies: bool,
    pub props: Vec<Prop>,
    pub people: Vec<(Settings, Vec3)>,
}

/// All people and all props after one tick.
pub(super) struct Frame {
    pub people: Vec<Seen>,
    pub props: Vec<Vec3>,
}

pub(super) struct Recording {
    pub frames: Vec<Frame>,
    /// Those after the rollback.
    pub replay: Vec<Frame>,
}

impl Script {
    pub fn new(rate: usize, has_bodies: bool) -> Self {
        Self {
            rate,
            has_bodies,
            props: props(),
            people: people(),
        }
    }

    pub fn play<G: Game>(&self) -> Recording {
        let mut game = G::new(&self.props, &self.people, (self.rate as f32).recip());
        let (saved, end) = (SAVED_AT * self.rate, SECONDS * self.rate);
        let mut frames: Vec<_> = (0..saved).map(|tick| self.tick(&mut game, tick)).collect();
        let snapshot = game.save();
        frames.extend((saved..end).map(|tick| self.tick(&mut game, tick)));
        game.restore(&snapshot);
        let replay = (saved..end)
            .map(|tick| self.tick(&mut game, tick))
            .collect();
        Recording { frames, replay }
    }

    fn tick(&self, game: &mut impl Game, tick: usize) -> Frame {
        let seconds = tick as f32 / self.rate as f32;
        let controls = |index| {
            Lane::ALL
                .get(index)
                .map_or(Controls::default(), |it: &Lane| it.controls(seconds))
        };
        game.tick(&(0..self.people.len()).map(controls).collect::<Vec<_>>());
        let center = |(index, prop): (usize, &Prop)| match prop.kind {
            Kind::Lift(_) => game.prop(index),
            Kind::Crate { .. } if self.has_bodies => game.prop(index),
            _ => prop.center,
        };
        Frame {
            people: (0..self.people.len())
                .map(|it| game.character(it))
                .collect(),
            props: self.props.iter().enumerate().map(center).collect(),
        }
    }
}

fn props() -> Vec<Prop> {
    let prop = |center, half_size: [f32; 3], kind| Prop {
        center,
        half_size: half_size.into(),
        kind,
    };
    let slab = |lane: Lane, kind| prop(lane.at(12.0, SLAB / 2.0), [16.0, SLAB / 2.0, 2.0], kind);
    let body = |mass, velocity| Kind::Crate { mass, velocity };
    vec![
        prop(Vec3::NEG_Y * 0.5, [60.0, 0.5, 60.0], Kind::Solid),
        prop(Lane::Crowd.at(12.0, 1.0), [0.1, 1.0, 5.0], Kind::Coin),
        prop(
            Lane::Beam.at(BEAM_END - 3.0, 1.7),
            [3.0, 0.5, 2.0],
            Kind::Solid,
        ),
        // The player is in this one when the game is saved, and not when that is restored.
        prop(Lane::Beam.at(5.5, 0.5), [1.5, 0.5, 2.0], Kind::Coin),
        slab(Lane::Belt, Kind::Belt(Vec3::X * BELT_SPEED)),
        prop(
            Lane::Lift.at(0.0, SLAB / 2.0),
            [3.0, SLAB / 2.0, 3.0],
            Kind::Lift(LIFT_VELOCITY),
        ),
        slab(Lane::Ice, Kind::Ice(GRIP)),
        prop(
            Lane::Shelf.at(0.0, SHELF_TOP - 0.05),
            [2.0, 0.05, 2.0],
            Kind::Shelf,
        ),
        prop(
            Lane::Crate.at(1.5, 0.4),
            [0.6, 0.4, 2.0],
            body(20.0, Vec3::ZERO),
        ),
        prop(
            Lane::Ball.at(-2.0, 1.3),
            [0.1; 3],
            body(0.4, Vec3::X * 15.0),
        ),
    ]
}

/// The players, and then thirty who stand about: in the way, on the lift, on the belt and by the ball.
fn people() -> Vec<(Settings, Vec3)> {
    let person = Settings::default().yielding();
    let floor = |lane| match lane {
        Lane::Belt | Lane::Lift | Lane::Ice => SLAB,
        _ => 0.0,
    };
    let players = Lane::ALL.map(|lane| {
        (
            person.with_mass(if lane == Lane::Crowd { 300.0 } else { 70.0 }),
            lane.at(0.0, floor(lane)),
        )
    });
    let row = |lane: Lane, x: f32, count: u8| {
        let side = move |place: u8| {
            Vec3::Z * (0.9 * (f32::from(place) - f32::from(count - 1) / 2.0) + 0.1)
        };
        (0..count).map(move |place| (person, lane.at(x, floor(lane)) + side(place)))
    };
    let in_the_way = [3.0, 4.0, 5.0, 6.0]
        .into_iter()
        .flat_map(|x| row(Lane::Crowd, x, 5));
    (players.into_iter().chain(in_the_way))
        .chain(row(Lane::Lift, 1.0, 4))
        .chain(row(Lane::Belt, 1.0, 3))
        .chain(row(Lane::Ball, 0.9, 3))
        .collect()
}
