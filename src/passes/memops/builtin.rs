//! The names and signatures of ISPC's memory builtins, and calls to them taken apart.

use smallvec::SmallVec;

use crate::ir::{Function, Inst, Name, Type, Value};

const ELEMENTS: [(&str, Type); 7] = [
    ("i8", Type::I8),
    ("i16", Type::I16),
    ("half", Type::HALF),
    ("i32", Type::I32),
    ("float", Type::FLOAT),
    ("i64", Type::I64),
    ("double", Type::DOUBLE),
];

/// How a builtin is told its addresses. The number is the width of addresses or offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// An integer address for each lane.
    Plain(u32),
    /// Base, scale, offsets.
    Scaled(u32),
    /// Base, offsets, scale, constant offsets.
    Factored(u32),
    /// One pointer, to adjacent elements.
    Contiguous,
    /// As `Contiguous`, but inactive lanes are touched too.
    Blend,
}

/// A builtin that the pass has rules for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Read(Form, Type),
    Write(Form, Type),
    Prefetch,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix("__")?;
        let (stem, suffix) = name.rsplit_once('_')?;
        if stem.strip_prefix("pseudo_").unwrap_or(stem).starts_with("prefetch_") {
            return name.contains("_varying_").then_some(Self::Prefetch);
        }
        let element = ELEMENTS.iter().find(|element| element.0 == suffix)?.1;
        let (stem, bits) = match stem.split_at_checked(stem.len().saturating_sub(2))? {
            (stem, "32") => (stem, 32),
            (stem, "64") => (stem, 64),
            _ => (stem, 0),
        };
        Some(match (stem, bits) {
            ("masked_load", 0) => Self::Read(Form::Contiguous, element),
            ("masked_load_blend", 0) => Self::Read(Form::Blend, element),
            ("masked_store" | "pseudo_masked_store", 0) => Self::Write(Form::Contiguous, element),
            ("masked_store_blend", 0) => Self::Write(Form::Blend, element),
            (_, 0) => return None,
            ("pseudo_gather", _) => Self::Read(Form::Plain(bits), element),
            ("pseudo_gather_base_offsets", _) => Self::Read(Form::Scaled(bits), element),
            ("pseudo_gather_factored_base_offsets", _) => Self::Read(Form::Factored(bits), element),
            ("pseudo_scatter", _) => Self::Write(Form::Plain(bits), element),
            ("pseudo_scatter_base_offsets", _) => Self::Write(Form::Scaled(bits), element),
            ("pseudo_scatter_factored_base_offsets", _) => {
                Self::Write(Form::Factored(bits), element)
            }
            _ => return None,
        })
    }
}

/// A well-typed call that reads or writes memory under a mask.
#[derive(Clone, Copy)]
pub struct Access {
    pub call: Inst,
    pub form: Form,
    /// The vector that is read or written.
    pub data: Type,
    /// What is written; none for a read.
    pub stored: Option<Value>,
    pub mask: Value,
}

/// Whether a builtin can take a value of this type as its mask.
pub fn is_mask(ty: Type) -> bool {
    ty.is_vector() && ty.lanes() <= 64 && ty.int_bits().is_some_and(|bits| bits <= 64)
}

impl Access {
    /// The call, if its operands are those of the builtin that it names.
    pub fn of(function: &Function, call: Inst, builtin: Builtin) -> Option<Self> {
        let (&mask, rest) = function.arguments(call).split_last()?;
        let (form, element, stored, address) = match builtin {
            Builtin::Read(form, element) => (form, element, None, rest),
            Builtin::Write(form, element) => {
                let (&stored, address) = rest.split_last()?;
                (form, element, Some(stored), address)
            }
            Builtin::Prefetch => return None,
        };
        let lanes = function.type_of(mask).lanes();
        let data = element.vector(lanes);
        let types: SmallVec<Type, 4> = address.iter().map(|&it| function.type_of(it)).collect();
        let pointer = |ty: Type| ty.address_space() == Some(0) && !ty.is_vector();
        let ints = |bits| Type::int(bits).vector(lanes);
        let addressed = match (form, &types[..]) {
            (Form::Plain(bits), &[addresses]) => addresses == ints(bits),
            (Form::Scaled(bits), &[base, Type::I32, offsets]) => {
                pointer(base) && offsets == ints(bits)
            }
            (Form::Factored(bits), &[base, offsets, Type::I32, delta]) => {
                pointer(base) && offsets == ints(bits) && delta == offsets
            }
            (Form::Contiguous | Form::Blend, &[first]) => pointer(first),
            _ => false,
        };
        let access = Self { call, form, data, stored, mask };
        (addressed
            && is_mask(function.type_of(mask))
            && function.type_of(call) == access.result()
            && stored.is_none_or(|stored| function.type_of(stored) == data))
        .then_some(access)
    }

    pub fn lanes(&self) -> u32 {
        self.data.lanes()
    }

    /// The bytes of one lane.
    pub fn size(&self) -> i64 {
        self.data.lane_bits().map_or(1, |bits| i64::from(bits / 8))
    }

    pub fn result(&self) -> Type {
        if self.stored.is_some() { Type::VOID } else { self.data }
    }

    /// The builtin that makes the same access in another form.
    pub fn name_in(&self, form: Form) -> Name {
        let write = self.stored.is_some();
        let verb = if write { "__pseudo_scatter" } else { "__pseudo_gather" };
        let width = |bits| if bits == 32 { "32_" } else { "64_" };
        let [stem, kind, width] = match form {
            Form::Plain(bits) => [verb, "", width(bits)],
            Form::Scaled(bits) => [verb, "_base_offsets", width(bits)],
            Form::Factored(bits) => [verb, "_factored_base_offsets", width(bits)],
            Form::Contiguous if write => ["__pseudo_masked_store", "", "_"],
            Form::Contiguous => ["__masked_load", "", "_"],
            Form::Blend => [if write { "__masked_store" } else { "__masked_load" }, "_blend", "_"],
        };
        let element = ELEMENTS.iter().find(|element| element.1 == self.data.element());
        [stem, kind, width, element.expect("a builtin's element").0].concat().into()
    }
}
