//! What a pass is.

use crate::ir::{IspcOptions, Module, Name, Target};

/// A transformation under test. Implement it to get fuzzing, checking and reduction.
pub trait Pass: Sync {
    /// Its name in reports, and after `--pass`.
    fn name(&self) -> &str;

    /// The names of its rules. [`PassContext::fire`] counts them by position.
    fn rules(&self) -> &[&'static str] {
        &[]
    }

    /// The built-in pass whose generator profile and machine rules apply to this one. With any
    /// other name a pass gets `mixed` kernels, and no machine rule binds its output.
    fn acts_as(&self) -> &str {
        self.name()
    }

    /// Rewrites a valid module. A panic is reported as a crash.
    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> Result<(), Refusal>;
}

/// A pass's reason for rejecting a module that breaks its precondition. It is not a fault of the
/// pass, and nothing is compared.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub String);

/// A pass's advice to the programmer. It has no bearing on a verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    /// The function that it is about.
    pub function: Name,
    /// What it says.
    pub message: std::borrow::Cow<'static, str>,
}

/// What a pass is told, and where it counts its rules.
pub struct PassContext<'a> {
    /// The hardware to compile for.
    pub target: &'static Target,
    /// ISPC's options, for a module that carries none of its own.
    pub ispc: IspcOptions,
    /// Where advice to the programmer goes.
    pub remarks: &'a mut Vec<Remark>,
    /// A counter for each of [`Pass::rules`]. The pass is stopped when one overflows, so their
    /// starting value sets a budget.
    pub fired: &'a mut [u64],
}

impl PassContext<'_> {
    /// Counts one application of a rule. Rules that undo each other for ever unwind from here, and
    /// are reported as a hang.
    #[inline]
    pub fn fire(&mut self, rule: impl Into<usize>) {
        let rule = rule.into();
        self.fired[rule] =
            self.fired[rule].checked_add(1).unwrap_or_else(|| Runaway(rule).unwind());
    }
}

/// The payload with which a pass unwinds when this rule has used up its budget.
pub(crate) struct Runaway(pub usize);

impl Runaway {
    #[cold]
    fn unwind(self) -> ! {
        std::panic::resume_unwind(Box::new(self))
    }
}

/// Declares a pass's `Rule` enum and its `Rule::NAMES`.
macro_rules! rules {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        enum Rule { $($(#[$doc])* $variant),* }

        impl Rule {
            const NAMES: &[&str] = &[$($name),*];
        }

        impl From<Rule> for usize {
            fn from(rule: Rule) -> Self {
                rule as usize
            }
        }
    };
}
pub(crate) use rules;
