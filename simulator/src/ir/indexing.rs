//! The types that indices lead to.

use super::{Constants, Type, TypeKind, Value};

impl Type {
    /// The member that the indices of an `extractvalue` or an `insertvalue` name.
    pub fn nested_member(self, indices: &[Value]) -> Option<Self> {
        let member = indices.iter().try_fold(self, |ty, index| match *index {
            Value::Int { bits: 32, value } => ty.member((value as u32).into()),
            _ => None,
        });
        member.filter(|_| !indices.is_empty())
    }
}

/// The result type of a `getelementptr`, or what is wrong with its operands.
pub fn element_pointer_type(
    source: Type,
    operands: &[Value],
    constants: &Constants,
    type_of: impl Fn(Value) -> Type,
) -> Result<Type, String> {
    let base = operands.first().map_or(Type::VOID, |&base| type_of(base));
    let TypeKind::Pointer { address_space, pointee } = base.element().kind() else {
        return Err(format!("the base must be a pointer, not `{base}`"));
    };
    if pointee.is_some_and(|pointee| pointee != source && pointee != source.as_pointee()) {
        return Err(format!("`{base}` does not point to `{source}`"));
    }
    let (mut shape, mut reached) = (base, source);
    for (position, &index) in operands[1..].iter().enumerate() {
        let ty = type_of(index);
        if !ty.is_int() {
            return Err(format!("an index must be an integer, not `{ty}`"));
        }
        if ty.is_vector() {
            if shape.is_vector() && shape.lanes() != ty.lanes() {
                return Err(format!("`{shape}` and `{ty}` differ in length"));
            }
            shape = ty;
        }
        reached = match reached.kind() {
            _ if position == 0 => reached,
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => element,
            _ => constants
                .as_splat_int(index)
                .filter(|_| ty.element() == Type::I32)
                .and_then(|field| reached.member(field as u64))
                .ok_or_else(|| format!("index {position} names no member of `{reached}`"))?,
        };
    }
    let pointer = if pointee.is_some() { reached.pointer(address_space) } else { base.element() };
    Ok(shape.with_element(pointer))
}
