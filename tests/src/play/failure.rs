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
    /// It made under a tenth of a level motion that was free.
    Stalled,
    /// It went farther than it was asked to.
    Speed,
    /// The mover refused it, as it does once a capsule has fallen out of range.
    Refused,
    /// This key of an `[[expect]]` table.
    Expect(&'static str),
    /// This key of a `[[probe]]` table.
    Probe(&'static str),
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

    pub(super) fn of(self, who: usize) -> Self {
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
