//! Constants, the addresses of globals and functions, and initializers.

use smallvec::SmallVec;

use super::value::Regs;
use super::{
    Background, GlobalObject, Literal, Lowered, Lowerer, NotModelled, Origin, Primitive, Reg,
    Window,
};
use crate::ir::{ConstantKind, ConstantLanes, Global, Lane, Name, Type, Value};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn constant(&mut self, value: Value) -> Lowered<'a, Regs<'a>> {
        let (constants, ty) = (self.constants, self.type_of(value));
        if let Some(lanes) = constants.lanes(value) {
            return Ok(self.literal(self.shape(ty)?, Literal::Lanes(lanes)).into());
        }
        let Some(kind) = constants.kind(value) else {
            let lane = match value {
                Value::Undef(_) => Lane::Undef,
                Value::Poison(_) => Lane::Poison,
                _ => Lane::Bits(0),
            };
            return self.each_leaf(ty, |this, _, shape| this.repeated(shape, lane));
        };
        match kind {
            ConstantKind::Bytes(bytes) if ty.is_aggregate() => {
                self.each_leaf(ty, |this, index, shape| this.number(shape, bytes[index].into()))
            }
            ConstantKind::Bytes(bytes) => {
                Ok(self.literal(self.shape(ty)?, Literal::Bytes(bytes)).into())
            }
            ConstantKind::Aggregate(members) if ty.is_vector() => {
                let mut vector = self.number(self.shape(ty)?, 0);
                for (index, &member) in (0..).zip(members.iter()) {
                    let lane = self.reg(member)?;
                    vector = self.write(vector, lane, super::LaneMap::Run(index), None);
                }
                Ok(vector.into())
            }
            ConstantKind::Aggregate(members) => {
                let mut regs = SmallVec::<Reg, 4>::new();
                for &member in members.iter() {
                    regs.extend_from_slice_copy(&self.regs(member)?);
                }
                Ok(self.gather(&regs))
            }
            ConstantKind::Symbol(name) => {
                let shape = self.shape(ty)?;
                let address = self.address_of(name, shape.bits)?;
                let reg = self.number(shape, address);
                self.symbol_literals.push((reg, name, address));
                Ok(reg.into())
            }
            ConstantKind::Expr(op, flags, operands) => self.operation(*op, *flags, ty, operands),
            _ => self.not_modelled(format_args!("this constant of type {ty}")),
        }
    }

    fn address_of(&mut self, name: &'a Name, pointer_bits: u32) -> Lowered<'a, u64> {
        let module = self.module;
        let address = self.symbols.window(name).origin(pointer_bits);
        let address = address.ok_or(NotModelled("so many globals at this pointer width"))?;
        if let Some(global) = module.globals.get(name) {
            if !self.reached.contains_key(name) {
                let object = self.global_object(name, global, address, pointer_bits)?;
                self.add_global(object);
            }
        } else if let Some(function) = module.functions.get(name) {
            if !function.is_declaration() {
                let routine = self.routine(name, function);
                self.routines[routine as usize].address = Some(address);
            }
        } else {
            return self.not_modelled(format_args!("the alias @{name}"));
        }
        Ok(address)
    }

    /// Puts this module's global of the same name where another program has its own.
    pub(super) fn adopt_global(&mut self, other: &GlobalObject<'a>) -> Lowered<'a, ()> {
        if let Some(global) = self.module.globals.get(other.name) {
            let object = self.global_object(other.name, global, other.address, u64::BITS)?;
            self.add_global(object);
        }
        Ok(())
    }

    pub(super) fn add_global(&mut self, object: GlobalObject<'a>) {
        self.reached.insert(object.name.clone(), self.globals.len() as u32);
        self.globals.push(object);
    }

    fn global_object(
        &self,
        name: &'a Name,
        global: &Global,
        address: u64,
        pointer_bits: u32,
    ) -> Lowered<'a, GlobalObject<'a>> {
        let capacity = Window::capacity(pointer_bits);
        let size = match self.module.layout.alloc_size(global.ty) {
            // An external array without a length, such as dynamic shared memory.
            Some(0) | None if global.initializer.is_none() => capacity,
            Some(size) if size <= capacity => size,
            _ => return self.not_modelled(format_args!("a global as large as @{name}")),
        };
        let background = match global.initializer {
            None => Background::Input,
            Some(value) if value.is_undef_or_poison() => Background::Undef,
            Some(_) => Background::Zero,
        };
        let shared =
            !self.module.is_internal(&global.annotations) || self.module.is_register_global(global);
        let writable = !global.constant;
        Ok(GlobalObject { name, address, size, writable, open: writable && shared, background })
    }

    /// Emits the stores that give a global its first value.
    pub(super) fn initializer(&mut self, index: usize) -> Lowered<'a, ()> {
        let GlobalObject { name, address, background, .. } = self.globals[index];
        let module = self.module;
        (self.constants, self.origin) = (&module.constants, Origin::default());
        match module.globals.get(name).and_then(|global| global.initializer) {
            Some(value) if background == Background::Zero => self.initialize(address, value),
            _ => Ok(()),
        }
    }

    fn initialize(&mut self, address: u64, value: Value) -> Lowered<'a, ()> {
        let (constants, ty) = (self.constants, self.type_of(value));
        if constants.is_zero(value) {
            return Ok(());
        }
        let layout = &self.module.layout;
        let src = match constants.kind(value) {
            Some(ConstantKind::Bytes(bytes)) => self
                .literal(Reg { row: 0, lanes: bytes.len() as u32, bits: 8 }, Literal::Bytes(bytes)),
            Some(ConstantKind::Aggregate(members)) if ty.is_aggregate() => {
                if let Some(table) = self.table_of_numbers(ty, members) {
                    table
                } else {
                    return (0..).zip(members.iter()).try_for_each(|(index, &member)| {
                        self.initialize(
                            address + layout.member_offset(ty, index).unwrap_or(0),
                            member,
                        )
                    });
                }
            }
            None if ty.is_aggregate() => {
                let bytes = u32::try_from(layout.store_size(ty).unwrap_or(0)).unwrap_or(u32::MAX);
                self.repeated(Reg { row: 0, lanes: bytes.max(1), bits: 8 }, Lane::Undef)
            }
            _ => {
                let reg = self.reg(value)?;
                self.as_in_memory(reg)
            }
        };
        self.emit(Primitive::Initialize { address, src });
        Ok(())
    }

    /// An array of numbers as one register, so that a large table costs one primitive.
    fn table_of_numbers(&mut self, array: Type, members: &[Value]) -> Option<Reg> {
        let crate::ir::TypeKind::Array { element, .. } = array.kind() else { return None };
        let shape = Reg { row: 0, lanes: members.len() as u32, bits: element.lane_bits()? };
        let tight = self.module.layout.alloc_size(element) == Some(shape.lane_bytes() as u64);
        if element.is_vector() || !tight {
            return None;
        }
        let lanes =
            members.iter().map(|&member| self.constants.lanes(member).map(|l| l.get(0)).ok_or(()));
        let lanes = self.arena.alloc_slice_try_fill_iter(lanes).ok()?;
        Some(self.literal(shape, Literal::Lanes(ConstantLanes::Listed(lanes))))
    }
}
