//! What SNAP's and KONECT's opening comments declare.

use super::{BLANKS, Fields};

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Declaration {
    pub directed: bool,
    /// Whether the two columns number different kinds of node.
    pub two_sided: bool,
    /// What KONECT's third column holds. Its fourth is always a time.
    third: Option<&'static str>,
}

impl Declaration {
    pub fn of(comments: &[String]) -> Self {
        let first = comments.first().map_or(String::new(), |line| line.to_lowercase());
        match first.split_whitespace().collect::<Vec<_>>()[..] {
            ["%", shape @ ("sym" | "asym" | "bip"), weights, ..] => {
                // Ratings and signs are not strengths, and may be negative.
                let is_weight =
                    ["unweighted", "positive", "posweighted", "multiposweighted"].contains(&weights);
                Self {
                    directed: shape == "asym",
                    two_sided: shape == "bip",
                    third: Some(if is_weight { "weight" } else { "rating" }),
                }
            }
            ["#", "directed", ..] => Self { directed: true, ..Self::default() },
            _ => Self::default(),
        }
    }

    pub fn header(&self, width: usize) -> Option<Fields> {
        Some(Fields::of(&["source", "target", self.third?, "time"][..width.clamp(2, 4)].join(" "), BLANKS))
    }
}
