//! The operands of messages, and of other intrinsics that are called by name.

use crate::ir::{Function, Inst, Intrinsic};

/// Where a message has its operands. Every vector that is not a predicate is a raw payload, which
/// the hardware reads from registers; scalars not named here may be immediates.
#[derive(Clone, Copy, Debug)]
pub struct Message {
    /// The arguments that name a surface or a sampler.
    pub surface: Option<usize>,
    pub sampler: Option<usize>,
    /// Whether an undef payload can be the null register.
    pub optional_payloads: bool,
    /// The first of a group of payloads from whose end zeros and undefs are left out.
    pub group: Option<usize>,
}

impl Message {
    const PLAIN: Self =
        Self { surface: None, sampler: None, optional_payloads: false, group: None };

    const fn surface(index: usize) -> Self {
        Self { surface: Some(index), ..Self::PLAIN }
    }

    const fn optional(self) -> Self {
        Self { optional_payloads: true, ..self }
    }

    const fn group(self, first: usize) -> Self {
        Self { group: Some(first), ..self.optional() }
    }
}

/// What a call's operands may be.
#[derive(Clone, Copy, Debug)]
pub enum Callee {
    /// A function: arguments are passed in registers.
    Ordinary,
    /// An instruction whose sources take no immediate.
    NoImmediates,
    /// A source modifier, which needs a register to apply to, even an undefined one.
    Modifier,
    /// An instruction whose sources take what any instruction's do.
    Arithmetic,
    /// A marker of values that must be in registers.
    Output,
    /// Something expanded in place, which reads its constants at compile time.
    Builtin,
    /// A send.
    Message(Message),
}

/// By the name after `llvm.genx.`. The first row that matches whole words counts.
const GENX: &[(&[&str], Callee)] = {
    use Callee::Message as Send;
    &[
        (&["absi", "absf"], Callee::Modifier),
        (&["ssmad", "sumad", "usmad", "uumad"], Callee::NoImmediates),
        (&["output"], Callee::Output),
        (&["alloca"], Callee::Builtin),
        (&["svm.atomic", "lsc", "raw"], Send(Message::PLAIN.optional())),
        (&["svm", "dpas", "dpas2", "dpasw"], Send(Message::PLAIN)),
        (&["oword.st"], Send(Message::surface(0))),
        (&["oword.ld", "media"], Send(Message::surface(1))),
        (&["gather.scaled", "gather4.scaled"], Send(Message::surface(3))),
        (&["scatter.scaled", "scatter4.scaled"], Send(Message::surface(3))),
        (&["gather.scaled2", "gather4.scaled2"], Send(Message::surface(2))),
        (&["gather.masked", "gather4.masked"], Send(Message::surface(2))),
        (&["gather4.typed", "scatter4.typed"], Send(Message::surface(2).optional())),
        (&["dword.atomic", "dword.atomic2", "typed.atomic"], Send(Message::surface(1).optional())),
        (&["3d.load"], Send(Message::surface(4).group(5))),
        (&["3d.sample"], Send(Message { sampler: Some(4), ..Message::surface(5).group(6) })),
    ]
};

/// By the name after `llvm.`.
const OTHERS: &[(&[&str], Callee)] = &[
    (&["fma"], Callee::NoImmediates),
    (&["vc.internal.lsc"], Callee::Message(Message::PLAIN.optional())),
    (&["vc.internal.sampler.load.bti"], Callee::Message(Message::PLAIN.group(6))),
    (&["vc.internal.sampler.load.surf"], Callee::Message(Message::PLAIN.group(7))),
    (&["vc.internal.sample.bti"], Callee::Message(Message::PLAIN.group(7))),
    (&["vc.internal.sample.surf"], Callee::Message(Message::PLAIN.group(9))),
];

impl Callee {
    /// The kind of what an [`crate::ir::Op::Call`] calls.
    pub fn of(function: &Function, call: Inst) -> Self {
        let name = function.callee_name(call).map_or("", |name| name.as_str());
        let genx = name.strip_prefix(Intrinsic::PREFIX).map(|rest| (GENX, rest));
        let Some((table, name)) = genx.or_else(|| Some((OTHERS, name.strip_prefix("llvm.")?)))
        else {
            // ISPC's builtins are the ones whose names start so.
            return if name.starts_with("__") { Self::Builtin } else { Self::Ordinary };
        };
        let opens = |stem: &&str| {
            name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        table.iter().find(|row| row.0.iter().any(opens)).map_or(Self::Arithmetic, |row| row.1)
    }
}

/// The argument of a message that shares the result's register: the last, if it has that type.
pub fn two_address_argument(function: &Function, call: Inst) -> Option<usize> {
    let arguments = function.arguments(call);
    let shares = function.type_of(*arguments.last()?) == function.type_of(call);
    shares.then(|| arguments.len() - 1)
}
