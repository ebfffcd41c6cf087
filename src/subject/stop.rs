//! What a step leaves: a valid module, or the reason why not.

use super::{SubjectError, place};
use crate::check::Kind;
use crate::ir::Module;
use crate::passes::Refusal;

/// Why a pass left no valid module.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    /// It rejected its input.
    #[error("{pass} refused the module: {refusal}")]
    Refused {
        /// Its name.
        pass: String,
        /// Its reason.
        refusal: Refusal,
    },
    /// It crashed, ran away, or made invalid IR.
    #[error("{pass}: {kind}: {reason}")]
    Failed {
        /// Its name.
        pass: String,
        /// Which of those.
        kind: Kind,
        /// The particulars.
        reason: String,
        /// As [`super::Fault::place`].
        place: Option<String>,
    },
    /// It could not be run.
    #[error(transparent)]
    Unavailable(#[from] SubjectError),
}

impl Stop {
    pub(crate) fn refused(pass: &str, reason: impl Into<String>) -> Self {
        Self::Refused { pass: pass.into(), refusal: Refusal(reason.into()) }
    }

    pub(crate) fn crash(pass: &str, reason: String, place: Option<String>) -> Self {
        Self::Failed { pass: pass.into(), kind: Kind::Crash, reason, place }
    }

    pub(crate) fn hang(pass: &str, reason: String) -> Self {
        Self::Failed { pass: pass.into(), kind: Kind::Hang, reason, place: None }
    }

    /// `rule` is the verifier's or the parser's complaint, without the place.
    pub(crate) fn invalid(pass: &str, reason: String, rule: &str) -> Self {
        let place = Some(place::of_invalid(rule));
        Self::Failed { pass: pass.into(), kind: Kind::InvalidIr, reason, place }
    }
}

/// How much of a module a step changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Nothing,
    /// No function's body, but perhaps declarations, data or attributes.
    Surroundings,
    Code,
}

/// What came of one step on one kernel.
pub(crate) struct Output {
    /// With `Ok`, there is a module and it is valid.
    pub status: Result<Change, Stop>,
    pub module: Option<Module>,
    /// What another process printed.
    pub printed: Option<String>,
    /// Whether no other kernel can have had a part in it.
    pub alone: bool,
}

impl From<Stop> for Output {
    fn from(stop: Stop) -> Self {
        Self { status: Err(stop), module: None, printed: None, alone: true }
    }
}
