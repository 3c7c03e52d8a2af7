//! Limits on how often a character may fail, for a soak that gates a change.

use std::str::FromStr;

/// The most faults in a million moves. None may be inside, through, stuck, hung or trapped.
///
/// It is read from text such as `snags=0.1,others=3,losses=100`. A rate that is left out keeps its
/// default: no faults, and any number of brief losses.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rates {
    /// Snags and shakes together.
    pub snags: f64,
    /// All other faults together.
    pub others: f64,
    /// [Brief losses of the ground](super::Soaked::brief_losses).
    pub losses: f64,
}

impl Default for Rates {
    fn default() -> Self {
        Self {
            snags: 0.0,
            others: 0.0,
            losses: f64::INFINITY,
        }
    }
}

impl FromStr for Rates {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut rates = Self::default();
        for part in text.split(',') {
            let (kind, number) = part.split_once('=').unwrap_or((part, ""));
            let rate = match kind.trim() {
                "snags" => &mut rates.snags,
                "others" => &mut rates.others,
                "losses" => &mut rates.losses,
                _ => {
                    return Err(format!(
                        "`{kind}` is none of `snags`, `others` and `losses`"
                    ));
                }
            };
            let number = number.trim().parse().ok().filter(|&it| it >= 0.0);
            *rate = number.ok_or(format!("give `{kind}` a rate of 0 or more, as in {kind}=3"))?;
        }
        Ok(rates)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_are_read_in_any_order_and_bad_ones_are_refused() {
        let rates: Rates = "others=3, snags=0.1".parse().unwrap();
        assert_eq!(
            (rates.snags, rates.others, rates.losses),
            (0.1, 3.0, f64::INFINITY)
        );
        for bad in ["", "3", "others", "others=-1", "others=nan", "inside=1"] {
            assert!(bad.parse::<Rates>().is_err(), "{bad}");
        }
    }
}
