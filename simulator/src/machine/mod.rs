//! What Gen hardware does that SSA meaning does not show.

bitflags::bitflags! {
    /// The hardware rules under which a function runs. None means plain SSA meaning.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct MachineRules: u8 {
        /// Volatile globals and predefined registers are read where they are used, and each access
        /// fuses with the region next to it.
        const REGISTERS = 1;
        /// There is one execution mask, and a resume point per channel.
        const MASKS = 1 << 1;
        /// Vector immediates are encoded as V, UV or VF and decoded again.
        const IMMEDIATES = 1 << 2;
        /// Every region is one that a single instruction can address.
        const REGIONS = 1 << 3;
        /// ISPC's software gathers read the base address in their inactive lanes.
        const INACTIVE_READS = 1 << 4;
    }
}
