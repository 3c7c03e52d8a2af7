use std::fmt;

/// What a move can fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Clause {
    /// It ended over 1 mm inside something.
    Inside,
    /// The capsule's axis crossed a surface.
    Through,
    /// Its status is untrue: stuck although it was clear, or still inside and silent about it.
    Stuck,
    /// It made under a tenth of a level motion that was free: a character for several ticks.
    Stalled,
    /// It went farther than it was asked to.
    Speed,
    /// The mover refused it, as it does once a capsule has fallen out of range.
    Refused,
    /// This key of an `[[expect]]` table.
    Expect(&'static str),
    /// This key of a `[[probe]]` table.
    Probe(&'static str),
    /// A character's walk ended farther from the wished place than it began.
    Backward,
    /// A character made under 99% of a walk whose way was free.
    Share,
    /// Under a steady input, a character went to and fro or toggled its ground. Or it moved while
    /// it stood idle.
    Shake,
    /// A character left a floor that was within `snap`, or rested on one and was not grounded.
    LeftGround,
    /// A character climbed more than `max_step`, was blocked by less, or reported a wrong step
    /// height.
    Step,
    /// A jump from the ground did not fire, although there was headroom.
    Jump,
    /// A character was airborne and still for half a second.
    Hang,
    /// No walk or jump frees a character, although there is room. Only a soak tests this.
    Trap,
    /// The path that the mover reported is longer than the move could need.
    Path,
    /// A character reported a recovery from no overlap, or went much farther than the way out.
    Recovery,
    /// A jump that touched nothing peaked above or below its height.
    JumpHeight,
    /// A take-off or a landing changed a character's level velocity by more than its input can.
    Momentum,
    /// A collider that moves took a character much farther than it went itself.
    Push,
}

impl Clause {
    /// Every clause that a soak judges. Each mode is judged by those up to some place in this list.
    pub(crate) const SOAKED: [Self; 18] = [
        Self::Inside,
        Self::Through,
        Self::Stuck,
        Self::Path,
        Self::Stalled,
        Self::Speed,
        Self::Backward,
        Self::Share,
        Self::Shake,
        Self::LeftGround,
        Self::Step,
        Self::Jump,
        Self::Hang,
        Self::Trap,
        Self::Recovery,
        Self::JumpHeight,
        Self::Momentum,
        Self::Push,
    ];

    /// Its place in [`SOAKED`](Self::SOAKED).
    #[inline]
    pub(crate) fn index(self) -> Option<usize> {
        Self::SOAKED.iter().position(|&it| it == self)
    }

    /// Whether it is about how a move feels. The others leave a player inside a wall, behind it, or
    /// unable to go on, and no rate of them is tolerable.
    pub fn is_of_feel(self) -> bool {
        use Clause::*;
        self.index().is_some() && !matches!(self, Inside | Through | Stuck | Hang | Trap)
    }

    /// Whether it names a fault that goes on for many ticks.
    pub fn is_lasting(self) -> bool {
        matches!(self, Self::Shake | Self::Stalled | Self::Hang | Self::Trap)
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Inside => formatter.write_str("never inside"),
            Self::Through => formatter.write_str("never through"),
            Self::Stuck => formatter.write_str("never silently stuck"),
            Self::Stalled => formatter.write_str("never snags"),
            Self::Speed => formatter.write_str("gains no speed"),
            Self::Refused => formatter.write_str("valid input"),
            Self::Backward => formatter.write_str("never backward"),
            Self::Share => formatter.write_str("full share"),
            Self::Shake => formatter.write_str("never shakes"),
            Self::LeftGround => formatter.write_str("stays down"),
            Self::Step => formatter.write_str("steps"),
            Self::Jump => formatter.write_str("jumps"),
            Self::Hang => formatter.write_str("never hangs"),
            Self::Trap => formatter.write_str("never trapped"),
            Self::Path => formatter.write_str("no detour"),
            Self::Recovery => formatter.write_str("true recovery"),
            Self::JumpHeight => formatter.write_str("jump height"),
            Self::Momentum => formatter.write_str("keeps its momentum"),
            Self::Push => formatter.write_str("pushed gently"),
            Self::Expect(key) => write!(formatter, "expect `{key}`"),
            Self::Probe(key) => write!(formatter, "probe `{key}`"),
        }
    }
}

/// A clause that did not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// Which.
    pub clause: Clause,
    /// The first tick on which it failed.
    pub tick: u32,
    /// Whose move it was: 0 is the scene's capsule, and 1 its first neighbour.
    pub who: usize,
    /// What should have been, in words.
    pub expected: String,
    /// What was.
    pub actual: String,
    /// How often it failed in all.
    pub count: u32,
}

impl Failure {
    /// One failure of the scene's own capsule.
    pub fn new(
        clause: Clause,
        tick: u32,
        expected: impl fmt::Display,
        actual: impl fmt::Display,
    ) -> Self {
        Self {
            clause,
            tick,
            who: 0,
            expected: expected.to_string(),
            actual: actual.to_string(),
            count: 1,
        }
    }

    pub(crate) fn of(self, who: usize) -> Self {
        Self { who, ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}, tick {}", self.clause, self.tick)?;
        if self.who > 0 {
            write!(formatter, ", neighbour {}", self.who)?;
        }
        write!(
            formatter,
            ": expected {}, got {}",
            self.expected, self.actual
        )?;
        if self.count > 1 {
            write!(formatter, " ({} times in all)", self.count)?;
        }
        Ok(())
    }
}
