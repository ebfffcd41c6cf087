//! Vectors that live somewhere: on the stack, in a global, or in a predefined register.
//!
//! On the hardware, each user of a register's load reads the register where that user stands. So a
//! load never enters the pool, and is made again once anything has been stored: the kernel then
//! means the same on the machine as it does in SSA. A predefined register is moreover touched only
//! through a region, with which the access fuses.

use smallvec::SmallVec;

use super::access::Region;
use crate::generate::generator::Generator;
use crate::generate::pool::Val;
use crate::ir::{Align, Attribute, Intrinsic, Name, Op, Type, Value};

/// The argument and return-value registers, which a kernel may write.
const PREDEFINED: [i32; 2] = [8, 9];
const MAX_CELLS: usize = PREDEFINED.len();
/// For how many instructions a cell that was taken up attracts stores.
const ACTIVE_SPAN: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    /// Behind a pointer that the current function has.
    Stack(Value),
    /// A global, by its position in the module.
    Memory(usize),
    /// A `genx_volatile` global.
    Register(usize),
    Predefined(i32),
}

/// A variable whose content is always defined.
#[derive(Clone, Copy)]
struct Cell {
    home: Home,
    ty: Type,
}

impl Cell {
    fn needs_region(self) -> bool {
        matches!(self.home, Home::Predefined(_))
    }
}

/// The kernel's variables.
#[derive(Default)]
pub struct Cells {
    all: SmallVec<Cell, MAX_CELLS>,
    /// How many stores to any of them have been written.
    stores: u32,
    /// The cell that a step last took up, and the size of the module then.
    active: Option<(Cell, usize)>,
}

/// A vector to access: a plain value, or the latest load of a cell.
pub struct Holder {
    pub val: Val,
    cell: Option<Cell>,
    loaded_at: Option<u32>,
}

impl From<Val> for Holder {
    fn from(val: Val) -> Self {
        Self { val, cell: None, loaded_at: None }
    }
}

impl From<Cell> for Holder {
    fn from(cell: Cell) -> Self {
        let val = Val { value: Value::Undef(cell.ty), ty: cell.ty, defined: true };
        Self { val, cell: Some(cell), loaded_at: None }
    }
}

impl Holder {
    pub fn is_cell(&self) -> bool {
        self.cell.is_some()
    }
}

impl Generator<'_> {
    /// A cell or a plain vector.
    pub(super) fn holder(&mut self) -> Holder {
        let cell = if self.draw.percent(self.odds.cell) { self.cell(None) } else { None };
        cell.map_or_else(|| self.source().into(), Holder::from)
    }

    /// Now and then a value of this type out of a cell. Use it before anything that may store.
    pub(super) fn maybe_load(&mut self, ty: Type) -> Option<Val> {
        let wanted = ty.is_vector() && self.draw.percent(self.odds.cell / 2);
        let cell = wanted.then(|| self.cell(Some(ty)))??;
        if cell.ty == ty {
            return Some(self.content(cell));
        }
        let region =
            (cell.ty.element() == ty.element()).then(|| self.region(cell.ty, ty.lanes(), None))?;
        let loaded = self.current(&mut cell.into());
        Some(self.read_as(loaded, &region, ty))
    }

    /// All of a cell, in a form that any instruction may use.
    fn content(&mut self, cell: Cell) -> Val {
        let loaded = self.current(&mut cell.into());
        if cell.needs_region() {
            self.read_as(loaded, &Region::whole(cell.ty), cell.ty)
        } else {
            loaded
        }
    }

    /// An old cell, or a new one, which has the type `like` if that is given.
    fn cell(&mut self, like: Option<Type>) -> Option<Cell> {
        let index = usize::from(self.draw.percent(if like.is_some() { 75 } else { 25 }));
        let cell = self.cells.all.get(index).copied().or_else(|| self.new_cell(like));
        let cell = cell.filter(|&cell| self.can_reach(cell))?;
        self.cells.active = Some((cell, self.written()));
        Some(cell)
    }

    fn can_reach(&self, cell: Cell) -> bool {
        !self.in_helper || matches!(cell.home, Home::Memory(_) | Home::Register(_))
    }

    /// A cell that the kernel fills from an argument as it starts.
    fn new_cell(&mut self, like: Option<Type>) -> Option<Cell> {
        let ty = like.unwrap_or_else(|| self.container_type());
        if self.in_helper || ty.is_pointer() || ty.lanes() > 64 {
            return None;
        }
        let kind = self.draw.below(8);
        let (position, written) = (self.module.globals.len(), self.function.inst_count());
        let home = match kind {
            0..=4 => {
                let zero = self.module.constants.zero(ty);
                self.global("g", ty, zero);
                if kind == 4 {
                    Home::Memory(position)
                } else {
                    let volatile = Attribute::Text(Name::new_static("\"genx_volatile\""));
                    self.module.globals[position].annotations.trailing.push(volatile);
                    Home::Register(position)
                }
            }
            _ if kind == 5 || !self.recipe.predefined_registers => {
                let alloca = Op::Alloca { allocated: ty, align: Align::new(32) };
                Home::Stack(self.build().value(alloca, ty.pointer(0), &[]))
            }
            _ => Home::Predefined(PREDEFINED[self.cells.all.len()]),
        };
        let (cell, mut content) = (Cell { home, ty }, self.argument(ty));
        if cell.needs_region() {
            let operands = Region::whole(ty).write_operands(Value::Undef(ty), content, Value::TRUE);
            content = self.build().intrinsic(Intrinsic::WrRegion, ty, &operands);
        }
        self.store_cell(cell, content);
        for _ in written..self.function.inst_count() {
            let last = self.function.last_inst(self.block).expect("what was just written");
            let top = self.prologue().position;
            self.function.place(last, top);
        }
        self.cells.all.push(cell);
        Some(cell)
    }

    /// Where a cell other than a predefined register is, as a pointer to its type.
    fn address(&mut self, cell: Cell) -> Value {
        match cell.home {
            Home::Stack(pointer) => pointer,
            Home::Memory(position) | Home::Register(position) => {
                let name = self.module.globals.keys()[position].clone();
                self.function.constants.symbol(cell.ty.pointer(0), name)
            }
            Home::Predefined(id) => Value::i32(id),
        }
    }

    fn load_cell(&mut self, cell: Cell) -> Value {
        let address = self.address(cell);
        let mut build = self.build();
        match cell.home {
            Home::Memory(_) => build.load(cell.ty, address, 32),
            Home::Stack(_) | Home::Register(_) => {
                build.intrinsic(Intrinsic::VLoad, cell.ty, &[address])
            }
            Home::Predefined(_) => build.intrinsic(
                Intrinsic::ReadPredefReg,
                cell.ty,
                &[address, Value::Undef(cell.ty)],
            ),
        }
    }

    fn store_cell(&mut self, cell: Cell, value: Value) {
        self.cells.stores += 1;
        let address = self.address(cell);
        let mut build = self.build();
        match cell.home {
            Home::Memory(_) => build.store(value, address, 32),
            Home::Stack(_) | Home::Register(_) => {
                build.inst(Op::Intrinsic(Intrinsic::VStore), Type::VOID, &[value, address])
            }
            Home::Predefined(_) => {
                build.inst(Op::Intrinsic(Intrinsic::WritePredefReg), cell.ty, &[address, value])
            }
        };
    }

    /// What a holder holds. Use it before anything that may store.
    pub(super) fn current(&mut self, holder: &mut Holder) -> Val {
        if let Some(cell) = holder.cell
            && (holder.loaded_at != Some(self.cells.stores) || self.draw.percent(60))
        {
            holder.val.value = self.load_cell(cell);
            holder.loaded_at = Some(self.cells.stores);
        }
        holder.val
    }

    /// Stores a cell's updated content, or else offers it to later steps.
    pub(super) fn put_back(&mut self, holder: &Holder, updated: Val) {
        match holder.cell {
            Some(cell) if updated.defined && !self.draw.percent(20) => {
                self.store_cell(cell, updated.value);
            }
            _ => self.keep_val(updated),
        }
    }

    /// Now and then interrupts a chain: with a store to a cell that fed it, or with any other step.
    pub(super) fn interlude(&mut self) {
        if let Some((cell, since)) = self.cells.active
            && self.written() < since + ACTIVE_SPAN
            && self.can_reach(cell)
            && self.draw.percent(30)
        {
            self.disturb(cell);
        } else if self.draw.percent(self.odds.interlude) && self.may_nest() {
            self.depth += 1;
            self.step();
            self.depth -= 1;
        }
    }

    /// Changes a cell: here, in a helper, under a branch, or through a pointer of another type.
    fn disturb(&mut self, cell: Cell) {
        match (self.draw.below(6), cell.home) {
            (3, Home::Memory(_) | Home::Register(_)) => {
                let name = self.define(&[], |g| {
                    g.overwrite_part(cell);
                    None
                });
                self.call(&name, Type::VOID, &[]);
            }
            (3, Home::Stack(pointer)) => {
                let name = self.define(&[cell.ty.pointer(0)], |g| {
                    g.pool.arguments.clear();
                    g.overwrite_part(Cell { home: Home::Stack(Value::Arg(0)), ..cell });
                    None
                });
                self.call(&name, Type::VOID, &[pointer]);
            }
            (4, Home::Stack(_) | Home::Register(_)) => {
                let ty = Some(self.same_size_type(cell.ty))
                    .filter(|ty| ty.is_vector())
                    .unwrap_or(cell.ty);
                let address = self.address(cell);
                let alias = self.build().bitcast(address, ty.pointer(0));
                self.overwrite_part(Cell { home: Home::Stack(alias), ty });
            }
            (5, _) => {
                let condition = self.predicate(Type::I1);
                self.only_if(condition, |g| g.overwrite_part(cell));
            }
            _ => self.overwrite_part(cell),
        }
    }

    fn overwrite_part(&mut self, cell: Cell) {
        let region = self.write_region(cell.ty, None);
        let ty = self.part_type(cell.ty, &region);
        let new = Val { value: self.operand(ty), ty, defined: true };
        let updated = self.write(&mut cell.into(), new, &region);
        self.store_cell(cell, updated.value);
    }

    /// Outputs what is left in the cells that do not outlive the kernel.
    pub fn output_cells(&mut self) {
        for cell in std::mem::take(&mut self.cells.all) {
            if matches!(cell.home, Home::Stack(_) | Home::Predefined(_)) {
                let content = self.content(cell);
                self.output(content.value);
            }
        }
    }
}
