//! Pools of interned constants: one in each function, and one for the module's own.

use std::sync::Arc;

use cranelift_entity::EntityRef;
use indexmap::IndexSet;
use smallvec::SmallVec;
use smol_str::SmolStr;

use super::{ConstId, Flags, Metadata, Name, Op, Type, Value};

/// One lane of an integer or float constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    /// The lane's bits, zero-extended.
    Bits(u64),
    /// `undef`.
    Undef,
    /// `poison`.
    Poison,
}

impl Lane {
    /// The bits of a defined lane.
    #[inline]
    pub fn bits(self) -> Option<u64> {
        if let Self::Bits(bits) = self { Some(bits) } else { None }
    }

    /// The signed value of a defined lane that is `width` bits wide.
    #[inline]
    pub fn signed(self, width: u32) -> Option<i64> {
        self.bits().map(|bits| (bits << (64 - width)) as i64 >> (64 - width))
    }

    #[inline]
    fn truncated(self, width: u32) -> Self {
        self.bits().map_or(self, |bits| Self::Bits(bits & (u64::MAX >> (64 - width))))
    }
}

/// A constant that does not fit in a [`Value`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    /// Its type.
    pub ty: Type,
    /// Its content.
    pub kind: ConstantKind,
}

/// The content of a [`Constant`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    /// A scalar or a vector of integers or floats of at most 64 bits.
    Lanes(Arc<[Lane]>),
    /// A `c"…"` string, or an integer wider than 64 bits, little-endian.
    Bytes(Arc<[u8]>),
    /// A struct, an array, or a vector with lanes that [`Lane`] cannot hold.
    Aggregate(Arc<[Value]>),
    /// The address of a global variable or a function.
    Symbol(Name),
    /// A constant expression, with its operands laid out as in the instruction.
    Expr(Op, Flags, Arc<[Value]>),
    /// Inline assembly, which stands where a callee does.
    Asm {
        /// Words such as `sideeffect`.
        keywords: SmolStr,
        /// The text between the first pair of quotes, as spelled.
        template: SmolStr,
        /// The text between the second pair, as spelled.
        constraints: SmolStr,
    },
    /// A metadata argument.
    Metadata(Arc<Metadata>),
    /// A constant that is only carried, as it was spelled.
    Other(SmolStr),
}

/// The lanes of an integer or float constant.
#[derive(Clone, Copy, Debug)]
pub enum ConstantLanes<'a> {
    /// This many copies of one lane.
    Repeated(Lane, usize),
    /// Lanes that may differ.
    Listed(&'a [Lane]),
}

impl ConstantLanes<'_> {
    /// How many lanes there are; never 0.
    #[inline]
    pub fn count(self) -> usize {
        match self {
            Self::Repeated(_, count) => count,
            Self::Listed(lanes) => lanes.len(),
        }
    }

    /// One lane.
    #[inline]
    pub fn get(self, index: usize) -> Lane {
        match self {
            Self::Repeated(lane, _) => lane,
            Self::Listed(lanes) => lanes[index],
        }
    }

    /// Every lane, in order.
    #[inline]
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Lane> + ExactSizeIterator + Clone {
        (0..self.count()).map(move |index| self.get(index))
    }

    /// The lane that all are equal to, if there is one.
    #[inline]
    pub fn splat(self) -> Option<Lane> {
        match self {
            Self::Repeated(lane, _) => Some(lane),
            Self::Listed(lanes) => lanes.iter().all(|lane| *lane == lanes[0]).then(|| lanes[0]),
        }
    }
}

/// A pool of constants. A [`Value::Const`] means something only in the pool that made it.
#[derive(Clone, Debug, Default)]
pub struct Constants(IndexSet<Constant, foldhash::fast::FixedState>);

impl std::ops::Index<ConstId> for Constants {
    type Output = Constant;

    #[inline]
    fn index(&self, id: ConstId) -> &Constant {
        &self.0[id.index()]
    }
}

/// The lane width of a type whose constants are made of [`Lane`]s.
#[inline]
fn plain_width(ty: Type) -> Option<u32> {
    ty.lane_bits().filter(|&bits| bits <= 64)
}

impl Constants {
    /// Adds a constant as it is. Lanes and aggregates have constructors that find their one form.
    pub fn intern(&mut self, ty: Type, kind: ConstantKind) -> Value {
        Value::Const(ConstId::new(self.0.insert_full(Constant { ty, kind }).0))
    }

    /// Every constant ever added, used or not.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (ConstId, &Constant)> {
        self.0.iter().enumerate().map(|(index, constant)| (ConstId::new(index), constant))
    }

    /// A scalar or vector of integers or floats of at most 64 bits. Excess bits are dropped.
    pub fn from_lanes(&mut self, ty: Type, lanes: impl IntoIterator<Item = Lane>) -> Value {
        let width = plain_width(ty).expect("a type with plain lanes");
        let lanes: SmallVec<Lane, 32> =
            lanes.into_iter().map(|lane| lane.truncated(width)).collect();
        debug_assert_eq!(lanes.len(), ty.lanes() as usize);
        ConstantLanes::Listed(&lanes)
            .splat()
            .and_then(|lane| Self::unpooled(ty, width, lane))
            .unwrap_or_else(|| self.intern(ty, ConstantKind::Lanes(lanes.as_slice().into())))
    }

    #[inline]
    fn unpooled(ty: Type, width: u32, lane: Lane) -> Option<Value> {
        match lane {
            Lane::Undef => Some(Value::Undef(ty)),
            Lane::Poison => Some(Value::Poison(ty)),
            Lane::Bits(bits) if ty.is_vector() => (bits == 0).then_some(Value::Zero(ty)),
            Lane::Bits(_) if ty.is_int() => {
                let value = i32::try_from(lane.signed(width)?).ok()?;
                Some(Value::Int { bits: width as u8, value })
            }
            Lane::Bits(_) => None,
        }
    }

    /// A scalar or vector, as for [`Self::from_lanes`], with these bits in every lane.
    #[inline]
    pub fn splat(&mut self, ty: Type, bits: u64) -> Value {
        let width = plain_width(ty).expect("a type with plain lanes");
        let lane = Lane::Bits(bits).truncated(width);
        Self::unpooled(ty, width, lane)
            .unwrap_or_else(|| self.from_lanes(ty, std::iter::repeat_n(lane, ty.lanes() as usize)))
    }

    /// An integer, or a vector with it in every lane.
    #[inline]
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.splat(ty, value as u64)
    }

    /// The zero of any type.
    pub fn zero(&mut self, ty: Type) -> Value {
        if plain_width(ty).is_some() { self.splat(ty, 0) } else { Value::Zero(ty) }
    }

    /// A vector, struct or array of constants of this pool.
    pub fn aggregate(&mut self, ty: Type, members: &[Value]) -> Value {
        if ty.is_vector() && plain_width(ty).is_some() {
            let lane = |member: &Value| Some(self.lanes(*member)?.get(0));
            if let Some(lanes) = members.iter().map(lane).collect::<Option<Vec<_>>>() {
                return self.from_lanes(ty, lanes);
            }
        }
        if members.iter().all(|member| self.is_zero(*member)) {
            Value::Zero(ty)
        } else if members.iter().all(|member| matches!(member, Value::Undef(_))) {
            Value::Undef(ty)
        } else if members.iter().all(|member| matches!(member, Value::Poison(_))) {
            Value::Poison(ty)
        } else {
            self.intern(ty, ConstantKind::Aggregate(members.into()))
        }
    }

    /// The address, of pointer type `ty`, of a global variable or a function.
    pub fn symbol(&mut self, ty: Type, name: impl Into<Name>) -> Value {
        self.intern(ty, ConstantKind::Symbol(name.into()))
    }

    /// Renames the symbols for which `rename` has a name, which must be new to this pool.
    pub fn rename_symbols(&mut self, rename: impl Fn(&Name) -> Option<Name>) {
        for mut constant in std::mem::take(&mut self.0) {
            if let ConstantKind::Symbol(name) = &mut constant.kind
                && let Some(new) = rename(name)
            {
                *name = new;
            }
            assert!(self.0.insert(constant), "two symbols were given one name");
        }
    }

    /// Copies a constant from another pool. Any other value comes back unchanged.
    pub fn import(&mut self, from: &Self, value: Value) -> Value {
        let Value::Const(id) = value else { return value };
        let mut all = |values: &[Value]| values.iter().map(|&v| self.import(from, v)).collect();
        let kind = match &from[id].kind {
            ConstantKind::Aggregate(members) => ConstantKind::Aggregate(all(members)),
            ConstantKind::Expr(op, flags, operands) => {
                ConstantKind::Expr(*op, *flags, all(operands))
            }
            kind => kind.clone(),
        };
        self.intern(from[id].ty, kind)
    }

    /// The type of a constant.
    #[inline]
    pub fn type_of(&self, value: Value) -> Option<Type> {
        match value {
            Value::Int { bits, .. } => Some(Type::int(bits.into())),
            Value::Zero(ty) | Value::Undef(ty) | Value::Poison(ty) => Some(ty),
            Value::Const(id) => Some(self[id].ty),
            Value::Inst(_) | Value::Arg(_) | Value::Block(_) => None,
        }
    }

    /// The content of a pooled constant.
    #[inline]
    pub fn kind(&self, value: Value) -> Option<&ConstantKind> {
        if let Value::Const(id) = value { Some(&self[id].kind) } else { None }
    }

    /// The lanes of a scalar or vector of integers or floats of at most 64 bits.
    #[inline]
    pub fn lanes(&self, value: Value) -> Option<ConstantLanes<'_>> {
        let repeated = |ty: Type, lane| {
            plain_width(ty).map(|_| ConstantLanes::Repeated(lane, ty.lanes() as usize))
        };
        match value {
            Value::Int { bits, value } => {
                let lane = Lane::Bits(i64::from(value) as u64).truncated(bits.into());
                Some(ConstantLanes::Repeated(lane, 1))
            }
            Value::Zero(ty) => repeated(ty, Lane::Bits(0)),
            Value::Undef(ty) => repeated(ty, Lane::Undef),
            Value::Poison(ty) => repeated(ty, Lane::Poison),
            _ => match self.kind(value)? {
                ConstantKind::Lanes(lanes) => Some(ConstantLanes::Listed(lanes)),
                _ => None,
            },
        }
    }

    /// The signed value of a scalar integer: `i1 true` is -1.
    #[inline]
    pub fn as_int(&self, value: Value) -> Option<i64> {
        match value {
            Value::Int { value, .. } => Some(value.into()),
            Value::Const(id) if !self[id].ty.is_vector() => self.as_splat_int(value),
            _ => None,
        }
    }

    /// The signed value of a scalar integer, or of every lane of a fully defined vector.
    #[inline]
    pub fn as_splat_int(&self, value: Value) -> Option<i64> {
        self.lanes(value)?.splat()?.signed(self.type_of(value)?.int_bits()?)
    }

    /// Whether every bit is a defined zero.
    #[inline]
    pub fn is_zero(&self, value: Value) -> bool {
        matches!(value, Value::Zero(_))
            || self.lanes(value).and_then(ConstantLanes::splat) == Some(Lane::Bits(0))
    }

    /// Whether this is an integer, or a vector of them, with every bit set.
    #[inline]
    pub fn is_all_ones(&self, value: Value) -> bool {
        self.as_splat_int(value) == Some(-1)
    }

    /// The name of the global variable or function that this is the address of.
    pub fn as_symbol(&self, value: Value) -> Option<&Name> {
        if let ConstantKind::Symbol(name) = self.kind(value)? { Some(name) } else { None }
    }
}
