//! Types as four-byte handles that need no context.
//!
//! Numbers, opaque pointers and vectors of them are packed into the handle. The rest are interned
//! for the life of the process, so equal types are equal handles in every module and thread.

use std::cell::RefCell;
use std::sync::{LazyLock, Mutex, PoisonError};

use foldhash::HashMap;

/// An LLVM type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u32);

/// A floating-point format of at most 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatKind {
    /// IEEE binary16.
    Half,
    /// The upper half of a binary32.
    BFloat,
    /// IEEE binary32.
    Single,
    /// IEEE binary64.
    Double,
}

impl FloatKind {
    const ALL: [Self; 4] = [Self::Half, Self::BFloat, Self::Single, Self::Double];

    /// The width of the format.
    pub const fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Single => 32,
            Self::Double => 64,
        }
    }
}

/// The structure of a [`Type`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the fields are LLVM's own terms")]
pub enum TypeKind<'a> {
    Void,
    Label,
    Metadata,
    Int(u32),
    Float(FloatKind),
    /// `ptr`, or `T*` when it has a pointee.
    Pointer {
        address_space: u32,
        pointee: Option<Type>,
    },
    Vector {
        element: Type,
        lanes: u32,
    },
    Array {
        element: Type,
        len: u64,
    },
    /// A literal struct, or a named one together with its body.
    Struct {
        name: Option<&'a str>,
        fields: &'a [Type],
        packed: bool,
    },
    /// A named struct without its body: one declared `opaque`, or any that is pointed to.
    Named(&'a str),
    Function {
        result: Type,
        params: &'a [Type],
        variadic: bool,
    },
    /// A type that is only carried, as it was spelled: `token`, `fp128`, `target("…")`.
    Other(&'a str),
}

// A handle is an index with `INTERNED` set, or a scalar's code under a lane count (0 for none).
const INTERNED: u32 = 1 << 31;
const CODE_BITS: u32 = 11;
const CODE_MASK: u32 = (1 << CODE_BITS) - 1;
const MAX_PACKED_LANES: u32 = (INTERNED >> CODE_BITS) - 1;
const MAX_PACKED_INT: u32 = 1024;
const FIRST_FLOAT: u32 = MAX_PACKED_INT + 1;
const LABEL: u32 = FIRST_FLOAT + FloatKind::ALL.len() as u32;
const METADATA: u32 = LABEL + 1;
const FIRST_POINTER: u32 = METADATA + 1;

type Handles = HashMap<TypeKind<'static>, Type>;
static KINDS: boxcar::Vec<TypeKind<'static>> = boxcar::Vec::new();
static HANDLES: LazyLock<Mutex<Handles>> = LazyLock::new(Mutex::default);
thread_local! {
    /// Keeps a campaign's threads off the lock.
    static SEEN: RefCell<Handles> = RefCell::default();
}

fn intern(kind: TypeKind<'_>) -> Type {
    fn find<'a>(handles: &HashMap<TypeKind<'a>, Type>, kind: TypeKind<'a>) -> Option<Type> {
        handles.get(&kind).copied()
    }
    SEEN.with_borrow_mut(|seen| {
        find(seen, kind).unwrap_or_else(|| {
            let mut handles = HANDLES.lock().unwrap_or_else(PoisonError::into_inner);
            let ty = find(&handles, kind)
                .unwrap_or_else(|| Type(INTERNED | KINDS.push(kind.leak()) as u32));
            handles.insert(ty.kind(), ty);
            seen.insert(ty.kind(), ty);
            ty
        })
    })
}

impl TypeKind<'_> {
    fn leak(self) -> TypeKind<'static> {
        let text = |text: &str| &*String::from(text).leak();
        match self {
            Self::Void => TypeKind::Void,
            Self::Label => TypeKind::Label,
            Self::Metadata => TypeKind::Metadata,
            Self::Int(bits) => TypeKind::Int(bits),
            Self::Float(kind) => TypeKind::Float(kind),
            Self::Pointer { address_space, pointee } => {
                TypeKind::Pointer { address_space, pointee }
            }
            Self::Vector { element, lanes } => TypeKind::Vector { element, lanes },
            Self::Array { element, len } => TypeKind::Array { element, len },
            Self::Struct { name, fields, packed } => {
                TypeKind::Struct { name: name.map(text), fields: fields.to_vec().leak(), packed }
            }
            Self::Named(name) => TypeKind::Named(text(name)),
            Self::Function { result, params, variadic } => {
                TypeKind::Function { result, params: params.to_vec().leak(), variadic }
            }
            Self::Other(spelling) => TypeKind::Other(text(spelling)),
        }
    }
}

#[expect(missing_docs, reason = "named as LLVM spells them")]
impl Type {
    pub const VOID: Self = Self(0);
    pub const LABEL: Self = Self(LABEL);
    pub const METADATA: Self = Self(METADATA);
    pub const I1: Self = Self(1);
    pub const I8: Self = Self(8);
    pub const I16: Self = Self(16);
    pub const I32: Self = Self(32);
    pub const I64: Self = Self(64);
    pub const HALF: Self = Self::float(FloatKind::Half);
    pub const FLOAT: Self = Self::float(FloatKind::Single);
    pub const DOUBLE: Self = Self::float(FloatKind::Double);
    pub const PTR: Self = Self(FIRST_POINTER);
}

impl Type {
    /// The type with this structure.
    pub fn new(kind: TypeKind<'_>) -> Self {
        match kind {
            TypeKind::Void => Self::VOID,
            TypeKind::Label => Self::LABEL,
            TypeKind::Metadata => Self::METADATA,
            TypeKind::Int(bits) => Self::int(bits),
            TypeKind::Float(kind) => Self::float(kind),
            TypeKind::Vector { element, lanes } => element.vector(lanes),
            TypeKind::Pointer { address_space, pointee: None }
                if address_space <= CODE_MASK - FIRST_POINTER =>
            {
                Self(FIRST_POINTER + address_space)
            }
            TypeKind::Pointer { address_space, pointee } => {
                intern(TypeKind::Pointer { address_space, pointee: pointee.map(Self::as_pointee) })
            }
            _ => intern(kind),
        }
    }

    /// `iN`.
    #[inline]
    pub fn int(bits: u32) -> Self {
        debug_assert!(bits > 0);
        if bits <= MAX_PACKED_INT { Self(bits) } else { intern(TypeKind::Int(bits)) }
    }

    /// The float type of a format.
    pub const fn float(kind: FloatKind) -> Self {
        Self(FIRST_FLOAT + kind as u32)
    }

    /// A literal, unpacked struct.
    pub fn structure(fields: &[Self]) -> Self {
        intern(TypeKind::Struct { name: None, fields, packed: false })
    }

    /// A vector of this scalar.
    #[inline]
    pub fn vector(self, lanes: u32) -> Self {
        debug_assert!(lanes > 0 && !self.is_vector());
        if self.0 <= CODE_MASK && lanes <= MAX_PACKED_LANES {
            Self(self.0 | lanes << CODE_BITS)
        } else {
            intern(TypeKind::Vector { element: self, lanes })
        }
    }

    /// A typed pointer to this type.
    pub fn pointer(self, address_space: u32) -> Self {
        Self::new(TypeKind::Pointer { address_space, pointee: Some(self) })
    }

    /// This type as a pointer records it: named structs lose their bodies, which lets them recur.
    pub fn as_pointee(self) -> Self {
        let all = |types: &[Self]| types.iter().map(|ty| ty.as_pointee()).collect::<Vec<_>>();
        match self.kind() {
            TypeKind::Struct { name: Some(name), .. } => intern(TypeKind::Named(name)),
            TypeKind::Struct { name, fields, packed } => {
                intern(TypeKind::Struct { name, fields: &all(fields), packed })
            }
            TypeKind::Array { element, len } => {
                intern(TypeKind::Array { element: element.as_pointee(), len })
            }
            TypeKind::Function { result, params, variadic } => {
                let result = result.as_pointee();
                intern(TypeKind::Function { result, params: &all(params), variadic })
            }
            _ => self,
        }
    }

    #[inline]
    fn is_interned(self) -> bool {
        self.0 & INTERNED != 0
    }

    /// The structure of this type.
    #[inline]
    pub fn kind(self) -> TypeKind<'static> {
        match self.0 {
            0 => TypeKind::Void,
            1..=MAX_PACKED_INT => TypeKind::Int(self.0),
            FIRST_FLOAT..LABEL => TypeKind::Float(FloatKind::ALL[(self.0 - FIRST_FLOAT) as usize]),
            LABEL => TypeKind::Label,
            METADATA => TypeKind::Metadata,
            FIRST_POINTER..=CODE_MASK => {
                TypeKind::Pointer { address_space: self.0 - FIRST_POINTER, pointee: None }
            }
            INTERNED.. => self.interned_kind(),
            _ => TypeKind::Vector { element: Self(self.0 & CODE_MASK), lanes: self.0 >> CODE_BITS },
        }
    }

    #[inline(never)]
    fn interned_kind(self) -> TypeKind<'static> {
        KINDS[(self.0 & !INTERNED) as usize]
    }

    /// The element and lane count of a vector, or the type itself and 0.
    #[inline]
    fn split(self) -> (Self, u32) {
        if !self.is_interned() {
            return (Self(self.0 & CODE_MASK), self.0 >> CODE_BITS);
        }
        match self.interned_kind() {
            TypeKind::Vector { element, lanes } => (element, lanes),
            _ => (self, 0),
        }
    }

    /// Whether this is a vector, even of one lane.
    #[inline]
    pub fn is_vector(self) -> bool {
        self.split().1 != 0
    }

    /// The lanes of a vector; 1 for anything else.
    #[inline]
    pub fn lanes(self) -> u32 {
        self.split().1.max(1)
    }

    /// The element of a vector; any other type is its own.
    #[inline]
    pub fn element(self) -> Self {
        self.split().0
    }

    /// The same shape, scalar or vector, with another element.
    #[inline]
    pub fn with_element(self, element: Self) -> Self {
        match self.split().1 {
            0 => element,
            lanes => element.vector(lanes),
        }
    }

    /// The width of an integer, or of a vector's integer lanes.
    #[inline]
    pub fn int_bits(self) -> Option<u32> {
        match self.element().kind() {
            TypeKind::Int(bits) => Some(bits),
            _ => None,
        }
    }

    /// The format of a float, or of a vector's float lanes.
    #[inline]
    pub fn float_kind(self) -> Option<FloatKind> {
        match self.element().kind() {
            TypeKind::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// The address space of a pointer, or of a vector's pointer lanes.
    #[inline]
    pub fn address_space(self) -> Option<u32> {
        match self.element().kind() {
            TypeKind::Pointer { address_space, .. } => Some(address_space),
            _ => None,
        }
    }

    /// What a typed pointer, or each of a vector of them, points to.
    pub fn pointee(self) -> Option<Self> {
        match self.element().kind() {
            TypeKind::Pointer { pointee, .. } => pointee,
            _ => None,
        }
    }

    /// The width of an integer or float lane. For pointers, see [`super::DataLayout::lane_bits`].
    #[inline]
    pub fn lane_bits(self) -> Option<u32> {
        match self.element().kind() {
            TypeKind::Int(bits) => Some(bits),
            TypeKind::Float(kind) => Some(kind.bits()),
            _ => None,
        }
    }

    /// Whether this is an integer or a vector of them.
    #[inline]
    pub fn is_int(self) -> bool {
        self.int_bits().is_some()
    }

    /// Whether this is a float or a vector of them.
    #[inline]
    pub fn is_float(self) -> bool {
        self.float_kind().is_some()
    }

    /// Whether this is a pointer or a vector of them.
    #[inline]
    pub fn is_pointer(self) -> bool {
        self.address_space().is_some()
    }

    /// Whether this is `i1` or a vector of it.
    #[inline]
    pub fn is_predicate(self) -> bool {
        self.element() == Self::I1
    }

    /// Whether this is a struct or an array.
    #[inline]
    pub fn is_aggregate(self) -> bool {
        self.is_interned()
            && matches!(self.kind(), TypeKind::Struct { .. } | TypeKind::Array { .. })
    }

    /// How many members a struct or an array has; 0 for anything else.
    pub fn member_count(self) -> u64 {
        match self.kind() {
            TypeKind::Struct { fields, .. } => fields.len() as u64,
            TypeKind::Array { len, .. } => len,
            _ => 0,
        }
    }

    /// The type of a member of a struct or an array, if it has that member.
    pub fn member(self, index: u64) -> Option<Self> {
        match self.kind() {
            TypeKind::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            TypeKind::Array { element, len } => (index < len).then_some(element),
            _ => None,
        }
    }
}

impl std::fmt::Debug for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.kind().fmt(f)
    }
}
