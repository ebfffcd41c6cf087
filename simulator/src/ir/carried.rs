//! Instructions that are read, checked and printed, but that no pass or lowering looks into.

use strum::{EnumString, IntoStaticStr};

use super::{Type, TypeKind};

/// Which carried instruction an [`super::Op::Carried`] is. Its operands are in the order written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[expect(missing_docs, reason = "variants are named after LLVM's keywords")]
pub enum Carried {
    #[strum(serialize = "load atomic")]
    AtomicLoad,
    #[strum(serialize = "store atomic")]
    AtomicStore,
    AtomicRmw,
    CmpXchg,
    Fence,
    #[strum(serialize = "va_arg")]
    VaArg,
    #[strum(serialize = "call with operand bundles")]
    BundledCall,
    LandingPad,
    CatchPad,
    CleanupPad,
    Invoke,
    CallBr,
    IndirectBr,
    Resume,
    CatchSwitch,
    CatchRet,
    CleanupRet,
}

impl Carried {
    /// What to call it in a message.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether it ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        self as u8 >= Self::Invoke as u8
    }
}

/// The text of a carried instruction, with holes for its operands. Interned like a [`Type`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Template(Type);

impl Template {
    /// Stands for the type of the next operand.
    pub const OPERAND_TYPE: char = '\u{1}';
    /// Stands for the next operand.
    pub const OPERAND: char = '\u{2}';
    /// Stands for the type of the result.
    pub const RESULT_TYPE: char = '\u{3}';

    /// Interns a template.
    pub fn new(text: &str) -> Self {
        Self(Type::new(TypeKind::Other(text)))
    }

    /// The text, holes included.
    pub fn text(self) -> &'static str {
        if let TypeKind::Other(text) = self.0.kind() { text } else { "" }
    }
}
