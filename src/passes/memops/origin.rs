//! Where a pointer comes from, and what that says of the memory around it.

use crate::ir::{Align, CastOp, Function, Global, Module, Op, Type, TypeKind, Value};

/// How many casts and `getelementptr`s are looked through.
const MAX_STEPS: usize = 16;

/// A scalar pointer as an offset from another that is not itself computed.
#[derive(Clone, Copy)]
pub struct Origin {
    pub root: Value,
    /// The constant part of the offset.
    constant: i64,
    /// The union of the bits of what the variable indices step by; 0 if there are none.
    steps: u64,
}

impl Origin {
    pub fn of(module: &Module, function: &Function, pointer: Value) -> Self {
        let mut origin = Self { root: pointer, constant: 0, steps: 0 };
        for _ in 0..MAX_STEPS {
            let next = match function.expression(origin.root) {
                Some((Op::Cast(CastOp::BitCast), &[root])) => Some(Self { root, ..origin }),
                Some((Op::GetElementPtr { source }, &[root, ref indices @ ..])) => {
                    Self { root, ..origin }.indexed(module, function, source, indices)
                }
                _ => None,
            };
            match next {
                Some(next) if !function.type_of(next.root).is_vector() => origin = next,
                _ => break,
            }
        }
        origin
    }

    fn indexed(
        mut self,
        module: &Module,
        function: &Function,
        mut ty: Type,
        indices: &[Value],
    ) -> Option<Self> {
        let (layout, space) = (&module.layout, function.type_of(self.root).address_space()?);
        if layout.index_bits(space) != layout.pointer_bits(space) {
            return None;
        }
        for (position, &index) in indices.iter().enumerate() {
            let index = function.constants.as_int(index);
            match ty.kind() {
                _ if position == 0 => {}
                TypeKind::Array { element, .. } => ty = element,
                TypeKind::Struct { .. } => {
                    let member = u64::try_from(index?).ok()?;
                    let offset = layout.member_offset(ty, member)?;
                    self.constant = self.constant.wrapping_add_unsigned(offset);
                    ty = ty.member(member)?;
                    continue;
                }
                _ => return None,
            }
            let step = layout.alloc_size(ty)?;
            self.constant =
                self.constant.wrapping_add(index.unwrap_or(0).wrapping_mul(step as i64));
            self.steps |= if index.is_none() { step } else { 0 };
        }
        Some(self)
    }

    /// The offset from the root, if it is constant.
    pub fn offset(&self) -> Option<i64> {
        (self.steps == 0).then_some(self.constant)
    }

    pub fn global<'m>(&self, module: &'m Module, function: &Function) -> Option<&'m Global> {
        module.globals.get(function.constants.as_symbol(self.root)?)
    }

    /// The number in an attribute of the root, if that is a parameter.
    fn attribute(&self, module: &Module, function: &Function, name: &str) -> Option<u64> {
        let Value::Arg(index) = self.root else { return None };
        module.attribute(&function.params()[index as usize].attributes, name)?.parse().ok()
    }

    /// How many low bits of the pointer are zero.
    pub fn aligned_bits(&self, module: &Module, function: &Function) -> u32 {
        let stated = match function.expression(self.root) {
            Some((Op::Alloca { align, .. }, _)) => align,
            _ => self.global(module, function).and_then(|global| global.align),
        };
        let bytes = stated.map(Align::bytes);
        let bytes = bytes.or_else(|| self.attribute(module, function, "align")).unwrap_or(1);
        (bytes | self.steps | self.constant as u64).trailing_zeros().min(32)
    }

    /// How many bytes can surely be read from the root on.
    pub fn extent(&self, module: &Module, function: &Function) -> Option<u64> {
        if let Some((Op::Alloca { allocated, .. }, count)) = function.expression(self.root) {
            let count = count.first().map_or(Some(1), |&it| function.constants.as_int(it))?;
            return module.layout.alloc_size(allocated)?.checked_mul(count.try_into().ok()?);
        }
        let Some(global) = self.global(module, function) else {
            return self.attribute(module, function, "dereferenceable");
        };
        let may_be_null = module.attribute(&global.annotations.leading, "extern_weak").is_some();
        module.layout.alloc_size(global.ty).filter(|_| !may_be_null)
    }
}
