//! The few operations that every instruction and intrinsic is lowered to.

use crate::ir::{Block, Flags, FloatPredicate, Type};

/// The size of one row of the register file. Every register starts on a row.
pub const ROW_BYTES: usize = 64;

/// A view of a register as lanes. A lane takes a power of two of bytes and is zero-extended.
/// Registers may be assigned more than once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Reg {
    /// Its first row, which identifies it.
    pub row: u32,
    /// How many lanes it has.
    pub lanes: u32,
    /// The width of a lane.
    pub bits: u32,
}

impl Reg {
    /// The bytes that one lane takes.
    #[inline]
    pub fn lane_bytes(self) -> usize {
        1 << (self.bits.saturating_sub(1) >> 3).bit_width()
    }

    /// The bytes that all lanes take.
    #[inline]
    pub fn bytes(self) -> usize {
        self.lanes as usize * self.lane_bytes()
    }

    /// The rows that it takes.
    #[inline]
    pub fn rows(self) -> u32 {
        self.bytes().div_ceil(ROW_BYTES) as u32
    }

    /// Whether the lanes fill their bytes, so that the register is laid out as memory is.
    #[inline]
    pub fn is_dense(self) -> bool {
        self.bits >= 8 && self.bits.is_power_of_two()
    }

    /// The same bytes as lanes of another width.
    #[inline]
    pub fn viewed_as(self, bits: u32) -> Self {
        Self { row: self.row, lanes: (self.bytes() * 8 / bits as usize) as u32, bits }
    }
}

/// A function of up to three lanes of at most 64 bits. Floats are half, single or double by width.
/// The ones named after an LLVM instruction or intrinsic mean what it does, flags included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "named after LLVM's operations")]
pub enum LaneOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    Eq,
    Ne,
    Ult,
    Ule,
    Slt,
    Sle,
    UMin,
    UMax,
    SMin,
    SMax,
    UAddSat,
    SAddSat,
    USubSat,
    SSubSat,
    UMulOverflows,
    SMulOverflows,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    SwapBytes,
    ReverseBits,
    FunnelLeft,
    FunnelRight,
    /// `trunc` or `zext`. At equal widths it makes a partly poison lane wholly poison.
    Resize,
    SExt,
    Select,
    Freeze,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
    Fma,
    Sqrt,
    Floor,
    Ceil,
    RoundToZero,
    RoundToEven,
    RoundAway,
    MinNum,
    MaxNum,
    Minimum,
    Maximum,
    FNeg,
    FAbs,
    CopySign,
    FCmp(FloatPredicate),
    /// `fptrunc` or `fpext`.
    FResize,
    FloatToUnsigned,
    FloatToSigned,
    FloatToUnsignedSat,
    FloatToSignedSat,
    UnsignedToFloat,
    SignedToFloat,
    /// A float as it is, subject to the fast-math flags of a `select`, phi or call.
    FCheck,
    /// `fmul` that a compiler may fuse into an addition: any value unless the product is exact.
    FusibleMul,
    /// The third operand, a comparison of the other two that a compiler may turn into a minimum
    /// or maximum: either answer if one is a NaN or both are zeros.
    LooseOrder,
}

impl LaneOp {
    /// How many operands it reads.
    #[inline]
    pub fn arity(self) -> usize {
        match self {
            Self::Select | Self::FunnelLeft | Self::FunnelRight | Self::Fma | Self::LooseOrder => 3,
            Self::CountOnes
            | Self::LeadingZeros
            | Self::TrailingZeros
            | Self::SwapBytes
            | Self::ReverseBits
            | Self::Resize
            | Self::SExt
            | Self::Freeze
            | Self::Sqrt
            | Self::Floor
            | Self::Ceil
            | Self::RoundToZero
            | Self::RoundToEven
            | Self::RoundAway
            | Self::FNeg
            | Self::FAbs
            | Self::FResize
            | Self::FloatToUnsigned
            | Self::FloatToSigned
            | Self::FloatToUnsignedSat
            | Self::FloatToSignedSat
            | Self::UnsignedToFloat
            | Self::SignedToFloat
            | Self::FCheck => 1,
            _ => 2,
        }
    }
}

/// For each lane of a small vector, its lane in a large one.
#[derive(Clone, Copy, Debug)]
pub enum LaneMap<'a> {
    /// Consecutive lanes from this one.
    Run(u32),
    /// Any lanes.
    Listed(&'a [i32]),
    /// Lanes that are known only at run time.
    Indirect(&'a IndirectMap<'a>),
    /// The one lane that a register names. The whole result is poison if there is no such lane.
    Indexed(&'a Reg),
}

/// Lanes counted from run-time byte offsets. It is undefined behaviour if an offset is undefined
/// or misaligned, a lane is out of range, or a row leaves its parent.
#[derive(Clone, Copy, Debug)]
pub struct IndirectMap<'a> {
    /// Signed byte offsets: one for all rows, or one for each.
    pub offsets: Reg,
    /// Each lane's distance, in lanes, from its offset.
    pub lanes: &'a [i32],
    /// The lanes in a row.
    pub width: u32,
    /// Both ends of each row lie in one aligned group of this many lanes; 0 promises nothing.
    pub parent_width: u32,
}

/// A place in the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub u32);

/// Why a run cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The program has undefined behaviour.
    Undefined,
    /// The program breaks a rule of the hardware.
    Illegal,
    /// The simulator does not know what the program does.
    NotModelled,
}

/// What is known of a call that has no body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExternalKind {
    /// An unknown function of its arguments.
    Pure,
    /// Unknown, with effects: its place in order and its arguments are observed.
    Effectful,
    /// A modelled output: likewise observed.
    Output,
}

/// A call that has no body.
#[derive(Clone, Copy, Debug)]
pub struct External<'a> {
    /// The callee.
    pub name: &'a str,
    /// What is known of it.
    pub kind: ExternalKind,
    /// Its arguments, with their types.
    pub arguments: &'a [(Reg, Type)],
    /// Where its result goes.
    pub results: &'a [Reg],
}

/// Whom a call calls.
#[derive(Clone, Copy, Debug)]
pub enum Callee {
    /// One of [`super::Program::routines`].
    Direct(u32),
    /// The function at an address, which must have this type.
    Indirect(Reg, Type),
}

/// One operation. Unless it says otherwise, steering by an undef or poison value (a condition, an
/// address, a length) is undefined behaviour.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Primitive<'a> {
    /// `dst[i] = op(args[..][i])`. An operand of one lane serves every lane. `dst` is none of them.
    Lanewise {
        op: LaneOp,
        flags: Flags,
        dst: Reg,
        args: [Reg; 3],
    },
    /// `dst = src`.
    Copy {
        dst: Reg,
        src: Reg,
    },
    /// `dst[i] = src[map[i]]`.
    Read {
        dst: Reg,
        src: Reg,
        map: LaneMap<'a>,
    },
    /// `dst[i] = (sources[0] ++ sources[1])[map[i]]`.
    Shuffle {
        dst: Reg,
        sources: [Reg; 2],
        map: &'a [i32],
    },
    /// `dst = old`, then `dst[map[i]] = new[i]` in rising order for each `i` that `mask` enables.
    Write {
        dst: Reg,
        old: Reg,
        new: Reg,
        map: LaneMap<'a>,
        mask: Option<&'a Reg>,
    },
    /// The bits of `src`, lane 0 lowest, cut into `dst`'s lanes. Missing bits are zeros.
    Repack {
        dst: Reg,
        src: Reg,
    },
    /// A new stack object of `count * size` bytes, which lives until the function returns.
    Allocate {
        dst: Reg,
        count: Reg,
        size: u64,
        align: u64,
    },
    /// `dst[i] = moved[i]`, or poison if that differs from `base[i]` and they are not in one object.
    InBounds {
        dst: Reg,
        base: Reg,
        moved: Reg,
    },
    /// Reads lanes of type `element`: all from one address, or each from its own if `mask` is
    /// given. A lane that is off touches nothing and is undef.
    Load {
        dst: Reg,
        address: Reg,
        mask: Option<&'a Reg>,
        align: u64,
        element: Type,
    },
    /// The reverse of a load, in rising order of lanes.
    Store {
        src: Reg,
        address: Reg,
        mask: Option<&'a Reg>,
        align: u64,
    },
    /// Copies `len` bytes; the two ranges may overlap.
    CopyBytes {
        to: Reg,
        from: Reg,
        len: Reg,
    },
    /// Stores `byte` `len` times.
    FillBytes {
        to: Reg,
        byte: Reg,
        len: Reg,
    },
    /// Undefined behaviour unless `len` bytes from `address` could be read.
    Dereferenceable {
        address: Reg,
        len: u64,
    },
    /// Gives part of a global its first value, unless the input gives it another.
    Initialize {
        address: u64,
        src: Reg,
    },
    /// Stops unless every lane of `condition` is true.
    Require {
        condition: Reg,
        fault: Fault,
        reason: &'a str,
    },
    /// Undefined behaviour if any bit is undef or poison.
    RequireDefined {
        value: Reg,
        reason: &'a str,
    },
    /// Stops.
    Stop {
        fault: Fault,
        reason: &'a str,
    },
    /// Starts a block, which is [`super::Program::blocks`]`[index]`, and pays for its `steps`.
    Enter {
        block: Block,
        index: u32,
        steps: u32,
    },
    Jump(Label),
    Branch {
        condition: Reg,
        if_true: Label,
        if_false: Label,
    },
    Switch {
        value: Reg,
        cases: &'a [(u64, Label)],
        default: Label,
    },
    Call {
        callee: &'a Callee,
        arguments: &'a [Reg],
        results: &'a [Reg],
    },
    External(&'a External<'a>),
    Return(&'a [Reg]),
}
