//! `target datalayout`: the sizes and alignments of types in memory.

use std::sync::{Arc, LazyLock};

use super::{Type, TypeKind};

/// A data layout string that cannot be read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("malformed data layout entry `{0}`")]
pub struct LayoutError(String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct PointerRule {
    address_space: u32,
    bits: u32,
    align: u64,
    index_bits: u32,
}

/// Later entries override earlier ones. Alignments are in bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Rules {
    text: String,
    big_endian: bool,
    pointers: Vec<PointerRule>,
    /// The letter (`i`, `f`, `v` or `a`), the size in bits, and the alignment.
    alignments: Vec<(char, u64, u64)>,
}

/// A module's data layout. Sizes saturate instead of overflowing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DataLayout(Option<Arc<Rules>>);

/// What LLVM assumes where a layout is silent.
static DEFAULTS: LazyLock<Rules> = LazyLock::new(|| {
    let mut rules = Rules::default();
    rules.read("p:64:64-i8:8-i16:16-i32:32-i64:32").expect("the defaults are well formed");
    rules
});

impl Rules {
    fn read(&mut self, text: &str) -> Result<(), LayoutError> {
        let mut entries = text.split('-').filter(|entry| !entry.is_empty());
        entries
            .try_for_each(|entry| self.read_entry(entry).ok_or_else(|| LayoutError(entry.into())))
    }

    fn read_entry(&mut self, entry: &str) -> Option<()> {
        let letter = entry.chars().next()?;
        let numbers = |text: &str| -> Option<Vec<u32>> {
            text.split(':').map(|n| if n.is_empty() { Some(0) } else { n.parse().ok() }).collect()
        };
        let bytes = |bits: u32| Some(u64::from(bits / 8).max(1)).filter(|n| n.is_power_of_two());
        match letter {
            'e' | 'E' => self.big_endian = letter == 'E',
            'p' => {
                let fields = numbers(entry[1..].trim_start_matches(['u', 'e']))?;
                let &[address_space, bits, align, ..] = &fields[..] else { return None };
                let index_bits = fields.get(4).copied().unwrap_or(bits);
                (1..=bits).contains(&index_bits).then_some(())?;
                let align = bytes(align)?;
                self.pointers.push(PointerRule { address_space, bits, align, index_bits });
            }
            'i' | 'f' | 'v' | 'a' => {
                let &[bits, align, ..] = &numbers(&entry[1..])?[..] else { return None };
                self.alignments.push((letter, bits.into(), bytes(align)?));
            }
            _ => {}
        }
        Some(())
    }

    fn stated(&self, letter: char, bits: u64) -> Option<u64> {
        self.alignments.iter().rfind(|rule| (rule.0, rule.1) == (letter, bits)).map(|rule| rule.2)
    }

    /// An unlisted width takes the next wider one's alignment, or else the widest's.
    fn int_align(&self, bits: u64) -> Option<u64> {
        let widths = || self.alignments.iter().filter(|rule| rule.0 == 'i').map(|rule| rule.1);
        self.stated('i', widths().filter(|&width| width >= bits).min().or(widths().max())?)
    }
}

impl std::str::FromStr for DataLayout {
    type Err = LayoutError;

    fn from_str(text: &str) -> Result<Self, LayoutError> {
        let mut rules = Rules { text: text.into(), ..DEFAULTS.clone() };
        rules.read(text)?;
        Ok(Self(Some(Arc::new(rules))))
    }
}

fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}

impl DataLayout {
    fn rules(&self) -> &Rules {
        self.0.as_deref().unwrap_or(&DEFAULTS)
    }

    /// The string that it was read from; empty for the default.
    pub fn text(&self) -> &str {
        &self.rules().text
    }

    /// Whether the highest byte comes first.
    pub fn is_big_endian(&self) -> bool {
        self.0.as_ref().is_some_and(|rules| rules.big_endian)
    }

    fn pointer(&self, address_space: u32) -> PointerRule {
        let pointers = &self.rules().pointers;
        let find = |space| pointers.iter().rfind(|rule| rule.address_space == space);
        *find(address_space).or_else(|| find(0)).expect("the defaults cover address space 0")
    }

    /// The width of a pointer.
    pub fn pointer_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).bits
    }

    /// The width in which `getelementptr` computes offsets.
    pub fn index_bits(&self, address_space: u32) -> u32 {
        self.pointer(address_space).index_bits
    }

    /// The width of an integer, float or pointer, or of a vector's lanes.
    #[inline]
    pub fn lane_bits(&self, ty: Type) -> Option<u32> {
        ty.lane_bits().or_else(|| Some(self.pointer_bits(ty.address_space()?)))
    }

    /// The bytes that a store writes; none for a type without a size.
    pub fn store_size(&self, ty: Type) -> Option<u64> {
        match ty.kind() {
            TypeKind::Array { element, len } => Some(self.alloc_size(element)?.saturating_mul(len)),
            TypeKind::Struct { fields, .. } => {
                Some(round_up(self.member_offset(ty, fields.len() as u64)?, self.align_of(ty)?))
            }
            _ => Some((u64::from(self.lane_bits(ty)?) * u64::from(ty.lanes())).div_ceil(8)),
        }
    }

    /// The distance between neighbours in an array.
    pub fn alloc_size(&self, ty: Type) -> Option<u64> {
        Some(round_up(self.store_size(ty)?, self.align_of(ty)?))
    }

    /// The ABI alignment in bytes.
    pub fn align_of(&self, ty: Type) -> Option<u64> {
        let rules = self.rules();
        let natural = |letter| {
            let bits = u64::from(self.lane_bits(ty)?) * u64::from(ty.lanes());
            Some(rules.stated(letter, bits).unwrap_or(bits.div_ceil(8).next_power_of_two()))
        };
        match ty.kind() {
            TypeKind::Int(bits) => rules.int_align(bits.into()),
            TypeKind::Float(_) => natural('f'),
            TypeKind::Vector { .. } => natural('v'),
            TypeKind::Pointer { address_space, .. } => Some(self.pointer(address_space).align),
            TypeKind::Array { element, .. } => self.align_of(element),
            TypeKind::Struct { packed: true, .. } => Some(1),
            TypeKind::Struct { fields, .. } => {
                let least = rules.stated('a', 0).unwrap_or(1);
                fields.iter().try_fold(least, |most, &field| Some(most.max(self.align_of(field)?)))
            }
            _ => None,
        }
    }

    /// Where a member of a struct or an array starts; one past the last gives where that ends.
    pub fn member_offset(&self, aggregate: Type, index: u64) -> Option<u64> {
        match aggregate.kind() {
            TypeKind::Array { element, .. } => {
                Some(self.alloc_size(element)?.saturating_mul(index))
            }
            TypeKind::Struct { fields, packed, .. } => {
                let mut offset = 0;
                for (position, &field) in (0..).zip(fields) {
                    offset = round_up(offset, if packed { 1 } else { self.align_of(field)? });
                    if position == index {
                        break;
                    }
                    offset = offset.saturating_add(self.alloc_size(field)?);
                }
                Some(offset)
            }
            _ => None,
        }
    }
}
