//! The keywords of [`Flags`].

use crate::ir::Flags;

/// In the order in which LLVM prints them.
const KEYWORDS: [(&str, Flags); 17] = [
    ("inbounds", Flags::INBOUNDS),
    ("nusw", Flags::NUSW),
    ("nuw", Flags::NUW),
    ("nsw", Flags::NSW),
    ("exact", Flags::EXACT),
    ("disjoint", Flags::DISJOINT),
    ("nneg", Flags::NNEG),
    ("samesign", Flags::SAMESIGN),
    ("volatile", Flags::VOLATILE),
    ("fast", Flags::FAST),
    ("reassoc", Flags::REASSOC),
    ("nnan", Flags::NNAN),
    ("ninf", Flags::NINF),
    ("nsz", Flags::NSZ),
    ("arcp", Flags::ARCP),
    ("contract", Flags::CONTRACT),
    ("afn", Flags::AFN),
];

/// The flags that a word sets.
#[inline]
pub(super) fn from_keyword(word: &str) -> Option<Flags> {
    KEYWORDS.iter().find(|(keyword, _)| *keyword == word).map(|&(_, flags)| flags)
}

/// Each keyword after a space.
impl std::fmt::Display for Flags {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut left = *self;
        for (keyword, flags) in KEYWORDS {
            if left.contains(flags) {
                left -= flags;
                write!(f, " {keyword}")?;
            }
        }
        Ok(())
    }
}
