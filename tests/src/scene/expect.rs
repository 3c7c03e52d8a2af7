use std::fmt;
use std::ops::RangeInclusive;

use avoidance_core::glam::Vec3;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// The right value of a number: `1.6`, or limits such as `{ min = 0, max = 2 }`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Want {
    /// This value, give or take the tolerance.
    Near(f64),
    /// Between these, ends included.
    Between {
        /// The least that will do.
        min: Option<f64>,
        /// The most that will do.
        max: Option<f64>,
    },
}

/// A move's status, without its colliders.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Standing {
    /// It started and ended clear.
    #[default]
    Clear,
    /// It was freed from an overlap.
    Recovered,
    /// It could not be freed.
    Stuck,
}

impl fmt::Display for Standing {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Clear => "clear",
            Self::Recovered => "recovered",
            Self::Stuck => "stuck",
        })
    }
}

/// A character's ground, without its contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Footing {
    /// It is supported.
    Walkable,
    /// It leans on a slope over the limit.
    TooSteep,
    /// Nothing is under it.
    Airborne,
}

impl fmt::Display for Footing {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Walkable => "walkable",
            Self::TooSteep => "too_steep",
            Self::Airborne => "airborne",
        })
    }
}

/// Conditions on some ticks: on the last one, unless `at`, `from` or `to` say otherwise.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Expect {
    /// Only this tick.
    pub at: Option<u32>,
    /// Every tick from this one on.
    pub from: Option<u32>,
    /// Every tick up to this one.
    pub to: Option<u32>,
    /// On how many of those ticks the conditions hold, if not on all.
    pub count: Option<Want>,
    /// Whom they are about: 0, the default, is the scene's capsule and 1 its first neighbour.
    pub who: usize,
    /// The tolerance of this table's plain numbers and vectors. By default it is 2 mm for lengths,
    /// 0.001 for normals, 0.1° for turns, and 1% for speeds and shares.
    pub within: Option<f64>,

    /// The lower tip's x.
    pub x: Option<Want>,
    /// Its y.
    pub y: Option<Want>,
    /// Its z.
    pub z: Option<Want>,
    /// All three.
    pub position: Option<Vec3>,
    /// The point that `distance` and `along` are measured from.
    pub origin: Vec3,
    /// The direction of a line through `origin`.
    pub axis: Option<Vec3>,
    /// How far the tip is from `origin`, or from that line if there is one.
    pub distance: Option<Want>,
    /// How far the tip is along that line.
    pub along: Option<Want>,
    /// The oracle's distance from the capsule to the nearest surface.
    pub gap: Option<Want>,
    /// How far it went in the tick.
    pub moved: Option<Want>,
    /// How far it is from where it was before the first of these ticks.
    pub drift: Option<Want>,
    /// How much higher it is than it was then.
    pub rise: Option<Want>,

    /// The tick's motion along x, a second.
    pub vx: Option<Want>,
    /// Along y.
    pub vy: Option<Want>,
    /// Along z.
    pub vz: Option<Want>,
    /// The length of the tick's motion, a second.
    pub speed: Option<Want>,
    /// The tick's level motion in the direction asked for, as a share of that asked for.
    pub progress: Option<Want>,
    /// The length of the tick's level motion, as a share of that asked for.
    pub pace: Option<Want>,
    /// The corrected velocity that the mover gives back.
    pub velocity: Option<Vec3>,

    /// The move's status.
    pub status: Option<Standing>,
    /// The names that a stuck status must give.
    pub stuck_in: Vec<String>,
    /// How many contacts the move reports.
    pub contacts: Option<Want>,
    /// The normal of each of them.
    pub normal: Option<Vec3>,
    /// A collider among them.
    pub touches: Option<String>,
    /// A collider that is not among them.
    pub misses: Option<String>,

    /// Whether the character stands on walkable ground.
    pub grounded: Option<bool>,
    /// The kind of its ground.
    pub ground: Option<Footing>,
    /// The collider that is its ground.
    pub ground_on: Option<String>,
    /// Its ground's normal.
    pub ground_normal: Option<Vec3>,
    /// Whether it reports a landing.
    pub landed: Option<bool>,
    /// Whether it reports leaving the ground.
    pub left_ground: Option<bool>,
    /// Whether it reports a ceiling.
    pub hit_ceiling: Option<bool>,
    /// The speed at which it reports having met the ground.
    pub impact_speed: Option<Want>,
    /// The sum of the step heights that it has reported so far.
    pub stepped: Option<Want>,
    /// The sum of the turns about up that it has reported so far, in degrees.
    pub turned: Option<Want>,
    /// Its height.
    pub height: Option<Want>,
    /// The collider that refused its change of height.
    pub refused_by: Option<String>,

    /// Restoring the state from before the first of these ticks, in a world built afresh, gives the
    /// same bits to the end.
    pub replays: bool,
    /// Inserting the colliders in reverse gives the same bits on every tick.
    pub any_order: bool,
    /// With `max_step = 0` the capsule is at the same place.
    pub same_without_step: bool,
}

impl Expect {
    /// The ticks that it is about, in a scene of `last` ticks.
    pub fn window(&self, last: u32) -> RangeInclusive<u32> {
        match (self.at, self.from, self.to) {
            (Some(tick), ..) => tick..=tick,
            (None, None, None) => last..=last,
            (None, from, to) => from.unwrap_or(1)..=to.unwrap_or(last),
        }
    }
}

/// One query and its right answer: a cast if it has a `cast`, else an overlap test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Probe {
    /// It is asked once the colliders have moved on this tick. The default, 0, is before the first.
    pub tick: u32,
    /// The lower tip of the scene's capsule.
    pub start: Vec3,
    /// The whole way to cast it.
    pub cast: Option<Vec3>,
    /// The colliders that the cast's predicate refuses.
    pub ignore: Vec<String>,
    /// It finds nothing.
    pub miss: bool,
    /// The hit's distance.
    pub distance: Option<Want>,
    /// The deepest overlap's depth.
    pub depth: Option<Want>,
    /// The normal of the hit or the deepest overlap, to 0.001.
    pub normal: Option<Vec3>,
    /// Its collider.
    pub collider: Option<String>,
    /// The tolerance of `distance` and `depth`, if not the contract's 0.2 mm.
    pub within: Option<f64>,
}

impl<'de> Deserialize<'de> for Want {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WantVisitor)
    }
}

struct WantVisitor;

impl<'de> Visitor<'de> for WantVisitor {
    type Value = Want;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number, or limits such as { min = 0, max = 1 }")
    }

    fn visit_i64<E>(self, value: i64) -> Result<Want, E> {
        Ok(Want::Near(value as f64))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Want, E> {
        Ok(Want::Near(value))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Want, A::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Limits {
            min: Option<f64>,
            max: Option<f64>,
        }
        match Limits::deserialize(MapAccessDeserializer::new(map))? {
            Limits {
                min: None,
                max: None,
            } => Err(serde::de::Error::custom("give `min`, `max` or both")),
            Limits { min, max } => Ok(Want::Between { min, max }),
        }
    }
}

/// Reads `[expect]` as well as `[[expect]]`.
pub(super) fn one_or_many<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Expect>, D::Error> {
    struct Tables;

    impl<'de> Visitor<'de> for Tables {
        type Value = Vec<Expect>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("an [expect] table, or several [[expect]] tables")
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
            Expect::deserialize(MapAccessDeserializer::new(map)).map(|one| vec![one])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(seq))
        }
    }

    from.deserialize_any(Tables)
}
