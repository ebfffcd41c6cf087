//! What Gen hardware does that SSA meaning does not show: packed immediates, the limits of a
//! region, values that live in fixed registers, and the execution mask.
//!
//! Everything here is a fact about the IR alone. Lowering turns the facts into primitives.

mod execution_mask;
mod grf;
mod immediate;
mod operand;
mod registers;
mod resume_mask;

pub use execution_mask::{ExecutionMasks, MaskUse, uses_simd_control_flow};
pub use grf::{Origin, RegionAccess, RegionFault};
pub use immediate::Packed;
pub use operand::{Immediate, ImmediateFault, is_constant_load, is_legal_size};
pub use registers::{breaks_fusion, reads_fixed_register};
pub use resume_mask::{ResumeMasks, Web, branch_of, join_at};

bitflags::bitflags! {
    /// The hardware rules under which a function runs. None means plain SSA meaning.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct MachineRules: u8 {
        /// Volatile globals and predefined registers are read where they are used.
        const REGISTERS = 1;
        /// Each access to a predefined register fuses with the region next to it.
        const FUSION = 1 << 1;
        /// There is one execution mask, and a resume point per channel.
        const MASKS = 1 << 2;
        /// What a constant load holds is an immediate, really encoded and decoded again.
        const IMMEDIATES = 1 << 3;
        /// So is every other constant operand.
        const OPERANDS = 1 << 4;
        /// Every region is one that a single instruction can address.
        const REGIONS = 1 << 5;
        /// ISPC's software gathers read the base address in their inactive lanes.
        const INACTIVE_READS = 1 << 6;
    }
}
