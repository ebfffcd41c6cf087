//! Single accesses: their operands, their offsets and masks, and the casts between them.

use smallvec::SmallVec;

use super::cell::Holder;
use super::index::Progression;
use super::shape::Shape;
use crate::generate::calls::function_pointer;
use crate::generate::generator::Generator;
use crate::generate::pool::Val;
use crate::ir::{CastOp, Intrinsic, Lane, Type, Value};

/// Casts keep vectors to this size. A few sources are larger, to reach offsets beyond 511.
const MAX_BYTES: u32 = 256;

const NO_PARENT: Value = Value::Undef(Type::I32);

/// The operands that say where an access goes.
#[derive(Clone, Copy)]
pub struct Region {
    pub shape: Shape,
    offset: Value,
    parent_width: Value,
}

impl Region {
    /// Every lane of a vector, in order.
    pub fn whole(vector: Type) -> Self {
        let shape = Shape { count: vector.lanes(), width: vector.lanes(), vstride: 0, stride: 1 };
        Self { shape, offset: Value::i16(0), parent_width: NO_PARENT }
    }

    fn read_operands(&self, vector: Value) -> [Value; 6] {
        let Shape { vstride, width, stride, .. } = self.shape;
        let [vstride, width, stride] = [vstride, width as i32, stride].map(Value::i32);
        [vector, vstride, width, stride, self.offset, self.parent_width]
    }

    pub fn write_operands(&self, old: Value, new: Value, mask: Value) -> [Value; 8] {
        let [new, vstride, width, stride, offset, parent_width] = self.read_operands(new);
        [old, new, vstride, width, stride, offset, parent_width, mask]
    }
}

impl Generator<'_> {
    fn element_bytes(&self, ty: Type) -> u32 {
        self.module.layout.lane_bits(ty).expect("a scalar or a vector") / 8
    }

    /// Whether this is a vector that regions can address.
    pub(super) fn is_addressable(&self, ty: Type) -> bool {
        ty.is_vector()
            && self.module.layout.lane_bits(ty).is_some_and(|bits| matches!(bits, 8 | 16 | 32 | 64))
    }

    /// The type of a vector that is worth taking regions of.
    pub(super) fn container_type(&mut self) -> Type {
        let element = match self.draw.below(64) {
            61 | 62 => function_pointer(Type::VOID, &[]),
            63 => Type::I8.pointer(self.draw.pick(&[1, 6])),
            _ => self.element(),
        };
        let lanes = match self.draw.below(64) {
            63 => return element.vector(self.draw.pick(&[96, 128, 160])),
            44.. => self.draw.range(1..=40),
            _ => self.draw.pick(&[16, 8, 32, 16, 32, 64, 24, 12]),
        };
        element.vector(lanes.min(MAX_BYTES / self.element_bytes(element)))
    }

    /// A vector to read or to write into.
    pub(super) fn source(&mut self) -> Val {
        if self.draw.percent(self.odds.constant / 3) {
            let ty = self.container_type();
            return self.loose_constant(ty);
        }
        let least = self.draw.pick(&[8, 8, 12, 4, 16, 2, 1, u32::MAX]);
        match self.find(|val| val.ty.lanes() >= least && !val.ty.is_predicate()) {
            Some(val) if self.is_addressable(val.ty) => val,
            _ => {
                let ty = self.container_type();
                let value = if ty.is_pointer() { self.fresh(ty) } else { self.argument(ty) };
                Val { value, ty, defined: true }
            }
        }
    }

    /// A region to read. It may have more lanes than the vector.
    pub(super) fn read_region(&mut self, vector: Type, pitch: Option<u32>) -> Region {
        let count =
            if self.draw.percent(6) { self.lanes() } else { self.part_lanes(vector, pitch) };
        self.region(vector, count, pitch)
    }

    pub(super) fn write_region(&mut self, vector: Type, pitch: Option<u32>) -> Region {
        let count = self.part_lanes(vector, pitch);
        self.region(vector, count, pitch)
    }

    fn part_lanes(&mut self, vector: Type, pitch: Option<u32>) -> u32 {
        let length = vector.lanes();
        let count = match self.draw.below(16) {
            0..=4 => length / 2,
            5 | 6 => length / 4,
            7 | 8 => self.lanes().min(length / 2),
            9 => pitch.unwrap_or(4),
            10 => 2 * self.draw.range(1..=3),
            11 => 1,
            12 => length,
            _ => self.draw.range(1..=length),
        };
        count.clamp(1, length)
    }

    /// A region of `count` lanes that is inside the vector for every input.
    pub(super) fn region(&mut self, vector: Type, count: u32, pitch: Option<u32>) -> Region {
        let length = vector.lanes();
        // A region as long as its vector has nowhere to move, so its offset is seldom a variable.
        let moves = self.draw.percent(self.odds.indirect / if count < length { 1 } else { 4 });
        let slack =
            if moves { self.draw.range(1..=4).min(length.saturating_sub(count)) } else { 0 };
        let shape = Shape::draw(&mut self.draw, &self.odds, length - slack, count, pitch);
        if !moves {
            return self.direct(shape, vector);
        }
        match self.draw.below(10) {
            0..=6 => self.indirect(shape, vector, Type::I16, pitch),
            7 => self.indirect(shape, vector, Type::I16.vector(shape.rows()), pitch),
            _ => self.listed(shape, vector),
        }
    }

    fn direct(&mut self, shape: Shape, vector: Type) -> Region {
        let start = shape.draw_start(&mut self.draw, vector.lanes());
        let offset = Value::i16((start * self.element_bytes(vector) as i32) as i16);
        // With a constant offset a parent width promises nothing, so it may be untrue.
        let parent_width = if self.draw.percent(15) {
            Value::i32(self.draw.pick(&[0, 2, 4, 8, vector.lanes() as i32]))
        } else {
            NO_PARENT
        };
        Region { shape, offset, parent_width }
    }

    /// A variable offset: one for the region, or a vector with one for each row.
    fn indirect(&mut self, shape: Shape, vector: Type, offset: Type, pitch: Option<u32>) -> Region {
        let moving = if offset.is_vector() { shape.row() } else { shape };
        let (low, high) = moving.starts(vector.lanes());
        let mut starts = Progression::within(&mut self.draw, low, high, pitch);
        let own = shape.vstride.unsigned_abs().max(shape.width);
        let guess = self.draw.pick(&[own, 4, 8, 2, vector.lanes()]);
        let parent = pitch.filter(|_| !self.draw.percent(25)).unwrap_or(guess);
        let honest = starts.values().take_while(|&start| moving.keeps_parent_width(start, parent));
        let honest = honest.count() as u32;
        let parent_width = if honest >= starts.count.min(2) && !self.draw.percent(20) {
            starts.count = honest;
            Value::i32(parent as i32)
        } else {
            self.draw.pick(&[NO_PARENT, NO_PARENT, Value::i32(0)])
        };
        Region {
            shape,
            offset: self.index(offset, starts, self.element_bytes(vector)),
            parent_width,
        }
    }

    /// A constant offset for each row: in the pattern of some region, nearly so, or at random.
    fn listed(&mut self, mut shape: Shape, vector: Type) -> Region {
        if self.draw.percent(60) {
            shape.width = 1;
        }
        let (low, high) = shape.row().starts(vector.lanes());
        let (rows, room) = (shape.rows(), (high - low + 1) as u32);
        let pattern = Shape::draw(&mut self.draw, &self.odds, room, rows, None);
        let first = pattern.draw_start(&mut self.draw, room);
        let mut starts: SmallVec<i32, 32> =
            (0..rows).map(|row| first + pattern.element(row)).collect();
        let from = self.draw.below(rows) as usize;
        match self.draw.below(6) {
            0..=2 => {}
            3 => starts[from] += self.draw.signed(-2..=2),
            // From some row on, the pattern forgets to start new rows.
            4 => (from + 1..starts.len())
                .for_each(|row| starts[row] = starts[row - 1] + pattern.stride),
            _ => starts.fill_with(|| self.draw.below(room) as i32),
        }
        let unit = self.element_bytes(vector) as i32;
        let bytes = |start: i32| Lane::Bits(((low + start.rem_euclid(room as i32)) * unit) as u64);
        let offset = self
            .function
            .constants
            .from_lanes(Type::I16.vector(rows), starts.into_iter().map(bytes));
        Region { shape, offset, parent_width: NO_PARENT }
    }

    /// The same shape at another start.
    pub(super) fn shifted(&mut self, region: &Region, vector: Type) -> Region {
        if self.type_of(region.offset).is_vector() {
            self.listed(region.shape, vector)
        } else if self.draw.percent(self.odds.indirect) {
            self.indirect(region.shape, vector, Type::I16, None)
        } else {
            self.direct(region.shape, vector)
        }
    }

    /// The region, or one that differs from it in one respect.
    pub(super) fn same_or_near(&mut self, region: &Region, vector: Type) -> Region {
        let mut near = *region;
        let (shape, per_row) = (&mut near.shape, self.type_of(region.offset).is_vector());
        // Each change but the first keeps to elements that the region has.
        match self.draw.below(12) {
            7 => return self.shifted(region, vector),
            8 | 9 if !per_row && shape.rows() > 1 => {
                shape.count = shape.width * self.draw.range(1..=shape.rows() - 1);
            }
            8 | 9 => {
                let width = self.draw.range(1..=shape.width);
                (shape.count, shape.width) = (shape.rows() * width, width);
            }
            10 => shape.stride /= 2,
            11 => shape.vstride = 0,
            _ => {}
        }
        near
    }

    /// The region with an offset or a stride that is undefined behaviour to use.
    pub(super) fn spoiled(&mut self, region: &Region) -> Region {
        let mut spoiled = *region;
        match self.draw.below(5) {
            0 => spoiled.offset = self.loose_constant(Type::I16).value,
            1 => spoiled.shape.stride = self.draw.pick(&[100, -100, 1 << 16, i32::MAX, i32::MIN]),
            2 => spoiled.shape.vstride = self.draw.pick(&[100, -100, 1 << 16, i32::MAX, i32::MIN]),
            _ => {
                spoiled.shape.width = 1;
                spoiled.offset =
                    self.lanewise(Type::I16.vector(region.shape.count), |row, random| {
                        if random % 4 == 0 { Lane::Undef } else { Lane::Bits(u64::from(row) * 8) }
                    });
            }
        }
        spoiled
    }

    /// The type of a region's lanes; for one lane, often a scalar.
    pub(super) fn part_type(&mut self, vector: Type, region: &Region) -> Type {
        self.scalar_or_vector(vector.element(), region.shape.count)
    }

    pub(super) fn read(&mut self, source: Val, region: &Region) -> Val {
        let ty = self.part_type(source.ty, region);
        self.read_as(source, region, ty)
    }

    pub(super) fn read_as(&mut self, source: Val, region: &Region, ty: Type) -> Val {
        let value =
            self.build().intrinsic(Intrinsic::RdRegion, ty, &region.read_operands(source.value));
        Val { value, ty, defined: source.defined }
    }

    /// The holder's content with `new` in the region, perhaps under a mask.
    pub(super) fn write(&mut self, holder: &mut Holder, new: Val, region: &Region) -> Val {
        let mask = self.mask(region.shape.count);
        let old = self.current(holder);
        let fixed = mask == Value::TRUE
            && matches!(region.offset, Value::Int { .. })
            && new.value.is_constant()
            && new.ty.is_vector()
            && !holder.is_cell()
            && self.draw.percent(25);
        let write = if fixed { Intrinsic::WrConstRegion } else { Intrinsic::WrRegion };
        let value = self.build().intrinsic(
            write,
            old.ty,
            &region.write_operands(old.value, new.value, mask),
        );
        Val { value, ty: old.ty, defined: old.defined && new.defined }
    }

    fn mask(&mut self, lanes: u32) -> Value {
        if !self.draw.percent(self.odds.mask) {
            return Value::TRUE;
        }
        let ty = Type::I1.vector(lanes);
        match self.draw.below(12) {
            0..=5 => self.predicate(ty),
            6..=8 => self.constant(ty),
            9 => self.int(ty, -1),
            10 => self.predicate(Type::I1),
            _ => Value::FALSE,
        }
    }

    /// A bitcast, an extension or a truncation of a value that a region gave or could take.
    pub(super) fn recast(&mut self, val: Val) -> Val {
        let Some(bits) = val.ty.int_bits().filter(|_| self.draw.percent(40)) else {
            let ty = self.same_size_type(val.ty);
            return self.bitcast(val, ty);
        };
        if self.draw.percent(5) {
            // Through lanes that no region can address.
            let odd = val.ty.with_element(Type::int(self.draw.pick(&[1, 1, 4, 7])));
            let short = self.build().cast(CastOp::Trunc, val.value, odd);
            return Val { value: self.convert_int(short, val.ty), ..val };
        }
        let mut to = self.draw.pick(&[8, 16, 32, 64]);
        if to == bits || to / 8 * val.ty.lanes() > MAX_BYTES {
            to = if bits == 8 { 16 } else { bits / 2 };
        }
        let ty = val.ty.with_element(Type::int(to));
        Val { value: self.convert_int(val.value, ty), ty, ..val }
    }
}
