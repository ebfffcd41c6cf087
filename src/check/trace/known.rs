//! What is known of other compilers' passes, by the names that their dumps give them.

use crate::check::promise::Contract;

/// Whether a name is in a list, however it is spaced and capitalized: a title loses its spaces
/// in a file name, and a class has a suffix that its title lacks.
fn is_among(pass: &str, list: &[&str]) -> bool {
    let letters = pass.chars().filter(char::is_ascii_alphanumeric);
    let plain = letters.collect::<String>().to_ascii_lowercase();
    let stem = plain.trim_end_matches("wrapper").trim_end_matches("pass");
    list.iter().any(|known| known.eq_ignore_ascii_case(stem))
}

/// The built-in pass that does the same job, and its other names.
const COUNTERPARTS: &[(&str, &[&str])] = &[
    ("collapse", &["GenXRegionCollapsing"]),
    ("post-legalization", &["GenXPostLegalization"]),
    ("simdcf", &["GenXEarlySimdCFConformance"]),
    ("simdcf-late", &["GenXLateSimdCFConformance"]),
    ("memops", &["ImproveMemoryOps"]),
    ("simplify", &["GenSimplification", "igcShuffleSimplification"]),
];

/// Whose profile and machine rules apply to a pass of another compiler.
pub(crate) fn counterpart(pass: &str) -> Option<&'static str> {
    Some(COUNTERPARTS.iter().find(|(_, names)| is_among(pass, names))?.0)
}

/// The machine rules that bind a pass whose input was under `earlier`.
pub(super) fn contract(earlier: Contract, pass: &str) -> Contract {
    earlier.after_external(counterpart(pass).unwrap_or(""))
}

/// Whether a pass changes no code and opens its compiler's pipeline, so that meeting it again
/// means another compilation.
pub(super) fn opens_pipeline(pass: &str) -> bool {
    is_among(pass, &["GenXRestoreIntrAttr", "Annotation2Metadata", "MemProfRemoveInfo"])
}

/// Whether a pass of LLVM's legacy manager, whose banners give no scope, changes functions and
/// variables to suit each other.
pub(super) fn is_interprocedural(pass: &str) -> bool {
    is_among(pass, &["ipsccp", "deadargelim", "globalopt", "attributor"])
}

/// Passes whose output means the same only by an agreement with the driver or the hardware that
/// the IR does not show, and what each does.
const CONVENTIONS: &[(&str, &[&str])] = &[
    (
        "moves the stack into memory that the driver provides",
        &["GenXPrologEpilogInsertion", "GenXThreadPrivateMemory", "PrivateMemoryResolution"],
    ),
    (
        "addresses memory through state that the driver sets up",
        &["GenXPromoteStatefulToBindless", "StatelessToStateful"],
    ),
    (
        "moves variables into memory that the driver provides",
        &[
            "GenXGlobalValueLowering",
            "ProgramScopeConstantResolution",
            "InlineLocalsResolution",
            "GenIRLowering",
        ],
    ),
];

/// How a pass changes the kernel's dealings with the driver, if it does.
pub(super) fn convention(pass: &str) -> Option<&'static str> {
    CONVENTIONS.iter().find(|(_, names)| is_among(pass, names)).map(|(what, _)| *what)
}
