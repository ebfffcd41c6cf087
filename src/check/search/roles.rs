//! What each value is used for, by following it through the primitives. It is a guess, and only
//! guides which inputs are tried.

use foldhash::HashMap;
use lanediff_simulator::lower::{LaneMap, LaneOp, Literal, Primitive, Program, Reg, Window, Zone};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

/// From the least demanding to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Data,
    /// It decides a branch, perhaps as a trip count.
    Condition,
    /// It is a lane mask.
    Mask,
    /// It is an index, an offset or a length.
    Offset,
    /// It is a binding-table index.
    Surface,
    /// It is added to another integer to make an address, so one of the two is a base.
    Addend,
    /// It is an address.
    Address,
}

impl Role {
    /// Whether to make an integer in this role the address of a buffer.
    pub fn is_address(self, rng: &mut Xoshiro256PlusPlus) -> bool {
        self == Self::Address || (self == Self::Addend && rng.random_bool(0.5))
    }

    /// The role of what a value in this role is computed from.
    fn diluted(self) -> Self {
        self.min(Self::Offset)
    }
}

/// By first row.
pub(super) struct Roles {
    uses: Vec<Role>,
    /// Whether the register is known to derive from a pointer.
    pointers: Vec<bool>,
    /// Whether it is known not to: a constant, or the result of an extension or a scaling.
    numbers: Vec<bool>,
    /// Roughly where it points, if that is into a variable. Code that is not optimized passes
    /// every value through one.
    places: Vec<Option<u64>>,
    /// The role of what is loaded from each such place.
    contents: HashMap<u64, Role>,
}

/// How often values are followed round loops and through calls.
const ROUNDS: usize = 3;

impl Roles {
    pub fn of(program: &Program<'_>) -> Self {
        let rows = program.rows as usize + 1;
        let mut this = Self {
            uses: vec![Role::Data; rows],
            pointers: vec![false; rows],
            numbers: vec![false; rows],
            places: vec![None; rows],
            contents: HashMap::default(),
        };
        for (_, leaf) in program.arguments {
            this.pointers[leaf.reg.row as usize] = leaf.ty.is_pointer();
        }
        for (reg, literal) in program.literals {
            let first =
                if let Literal::Lanes(lanes) = literal { lanes.get(0).bits() } else { None };
            let is_address = first.and_then(Window::of).is_some();
            let known = if is_address { &mut this.pointers } else { &mut this.numbers };
            known[reg.row as usize] = true;
            this.places[reg.row as usize] = first;
        }
        program.code.iter().for_each(|primitive| this.trace_place(primitive));
        for _ in 0..ROUNDS {
            program.code.iter().for_each(|primitive| this.trace_origin(primitive));
        }
        this.raise_all(program.surface_indices, Role::Surface);
        for _ in 0..ROUNDS {
            program.code.iter().rev().for_each(|primitive| this.trace_use(primitive, program));
        }
        this
    }

    pub fn of_register(&self, reg: Reg) -> Role {
        self.uses.get(reg.row as usize).copied().unwrap_or(Role::Data)
    }

    /// An offset that is not constant counts as none.
    fn trace_place(&mut self, primitive: &Primitive<'_>) {
        let of = |reg: Reg| self.places[reg.row as usize];
        let (dst, place) = match *primitive {
            Primitive::Allocate { dst, .. } => {
                (dst, Window { zone: Zone::Stack, index: dst.row }.origin(64))
            }
            Primitive::Lanewise { op: LaneOp::Add, dst, args: [a, b, _], .. } => {
                (dst, of(a).map(|base| base.wrapping_add(of(b).unwrap_or(0))))
            }
            Primitive::Lanewise { op: LaneOp::Mul, dst, args: [a, b, _], .. } => {
                (dst, of(a).zip(of(b)).map(|(a, b)| a.wrapping_mul(b)))
            }
            Primitive::Lanewise { op: LaneOp::SExt, dst, args: [src, ..], .. }
            | Primitive::InBounds { dst, moved: src, .. } => (dst, of(src)),
            _ => return,
        };
        self.places[dst.row as usize] = place;
    }

    fn variable_at(&self, address: Reg) -> Option<u64> {
        self.places[address.row as usize].filter(|&place| Window::of(place).is_some())
    }

    fn trace_origin(&mut self, primitive: &Primitive<'_>) {
        let mut inherit = |dst: Reg, sources: &[Reg]| {
            self.pointers[dst.row as usize] |=
                sources.iter().any(|src| self.pointers[src.row as usize]);
            self.numbers[dst.row as usize] =
                sources.iter().all(|src| self.numbers[src.row as usize]);
        };
        match *primitive {
            Primitive::Lanewise { op: LaneOp::Add | LaneOp::Select, dst, args, .. } => {
                inherit(dst, &args);
            }
            Primitive::Copy { dst, src }
            | Primitive::Read { dst, src, .. }
            | Primitive::InBounds { dst, moved: src, .. } => inherit(dst, &[src]),
            Primitive::Shuffle { dst, sources, .. } => inherit(dst, &sources),
            Primitive::Write { dst, old, new, .. } => inherit(dst, &[old, new]),
            Primitive::Lanewise { dst, .. } => self.numbers[dst.row as usize] = true,
            Primitive::Allocate { dst, .. } => self.pointers[dst.row as usize] = true,
            Primitive::Load { dst, element, .. } => {
                self.pointers[dst.row as usize] = element.is_pointer();
            }
            _ => {}
        }
    }

    fn raise(&mut self, reg: Reg, role: Role) {
        let own = &mut self.uses[reg.row as usize];
        *own = role.max(*own);
    }

    fn raise_all(&mut self, regs: &[Reg], role: Role) {
        for &reg in regs {
            self.raise(reg, role);
        }
    }

    fn pass_back(&mut self, dst: Reg, sources: &[Reg]) {
        self.raise_all(sources, self.of_register(dst));
    }

    fn trace_map(&mut self, map: LaneMap<'_>) {
        match map {
            LaneMap::Indirect(map) => self.raise(map.offsets, Role::Offset),
            LaneMap::Indexed(&index) => self.raise(index, Role::Offset),
            LaneMap::Run(_) | LaneMap::Listed(_) => {}
        }
    }

    fn trace_lanewise(&mut self, op: LaneOp, role: Role, [a, b, c]: [Reg; 3]) {
        match op {
            LaneOp::Add if role >= Role::Addend => {
                for (own, other) in [(a, b), (b, a)] {
                    let (pointer, number) =
                        (self.pointers[other.row as usize], self.numbers[other.row as usize]);
                    self.raise(
                        own,
                        if pointer {
                            Role::Offset
                        } else if number {
                            role
                        } else {
                            Role::Addend
                        },
                    );
                }
            }
            // Newer front ends pass a surface as a pointer, and cut that down to its index.
            LaneOp::Resize if role == Role::Surface => self.raise(a, role),
            LaneOp::Select => {
                self.raise(a, role.min(Role::Condition));
                self.raise_all(&[b, c], role);
            }
            LaneOp::Eq | LaneOp::Ne | LaneOp::Ult | LaneOp::Ule | LaneOp::Slt | LaneOp::Sle => {
                self.raise_all(&[a, b], role.min(Role::Condition));
            }
            _ => self.raise_all(&[a, b, c], role.diluted()),
        }
        if matches!(op, LaneOp::Shl | LaneOp::LShr | LaneOp::AShr) {
            self.raise(b, Role::Offset);
        }
    }

    fn trace_use(&mut self, primitive: &Primitive<'_>, program: &Program<'_>) {
        match *primitive {
            Primitive::Lanewise { op, dst, args, .. } => {
                self.trace_lanewise(op, self.of_register(dst), args);
            }
            Primitive::Copy { dst, src }
            | Primitive::Repack { dst, src }
            | Primitive::InBounds { dst, moved: src, .. } => self.pass_back(dst, &[src]),
            Primitive::Shuffle { dst, sources, .. } => self.pass_back(dst, &sources),
            Primitive::Read { dst, src, map } => {
                self.pass_back(dst, &[src]);
                self.trace_map(map);
            }
            Primitive::Write { dst, old, new, map, .. } => {
                self.pass_back(dst, &[old, new]);
                self.trace_map(map);
            }
            Primitive::Load { dst, address, .. } => {
                self.raise(address, Role::Address);
                if let Some(place) = self.variable_at(address) {
                    let role = self.of_register(dst);
                    let own = self.contents.entry(place).or_insert(role);
                    *own = role.max(*own);
                }
            }
            Primitive::Store { src, address, .. } => {
                self.raise(address, Role::Address);
                let role = self.variable_at(address).and_then(|place| self.contents.get(&place));
                self.raise(src, role.copied().unwrap_or(Role::Data));
            }
            Primitive::Allocate { count: len, .. }
            | Primitive::CopyBytes { len, .. }
            | Primitive::FillBytes { len, .. } => self.raise(len, Role::Offset),
            Primitive::Branch { condition, .. }
            | Primitive::Switch { value: condition, .. }
            | Primitive::Require { condition, .. } => {
                self.raise(condition, Role::Condition);
            }
            Primitive::Call {
                callee: &lanediff_simulator::lower::Callee::Direct(routine),
                arguments,
                ..
            } => {
                for (&param, &argument) in
                    program.routines[routine as usize].params.iter().zip(arguments)
                {
                    self.pass_back(param, &[argument]);
                }
            }
            _ => {}
        }
    }
}
