//! Messages that move a rectangle: of an image, or of a matrix in memory.

use smallvec::SmallVec;

use super::lsc_messages::datum_and_pitch;
use super::message::{Channel, Layout};
use super::table::{Family, row};
use super::{Meant, NamedCall, covered};
use crate::ir::{Type, Value};
use crate::lower::surface::Space;
use crate::lower::value::Regs;
use crate::lower::{LaneMap, LaneOp as L, Lowered, Lowerer, Reg};

/// The bytes from one row of an image to the next, in its surface.
const IMAGE_PITCH: u32 = 1 << 16;

pub(super) const FAMILY: Family = Family {
    title: "Two-dimensional messages",
    introduction: "An image is a surface with 65,536 bytes to a row, and no edge. Beyond the edge \
        of a matrix, a load gives\nzeros and a store is dropped. In the register, each row is \
        padded to a power of two.",
    rows: &[
        row("genx.media.{ld,st}", "A block of an image; not of a field or a plane.", |l, c| {
            covered(l.setting(c, 0)? == 0 && l.setting(c, 2)? == 0)?;
            l.image_block(c, l.setting(c, 3)?, None)
        }),
        row("vc.internal.lsc.{load,store}.2d.tgm.bti", "The same.", |l, c| {
            let element = l.shape(l.image_data_type(c)?)?.lane_bytes() as u32;
            l.image_block(c, l.setting(c, 3)?.saturating_mul(element), Some(l.setting(c, 2)?))
        }),
        row(
            "vc.internal.lsc.{load,store}.block.2d.ugm{,.transposed,.vnni}",
            "Blocks of a matrix: by rows, by columns, or with rows interleaved into dwords.",
            |l, c| l.internal_matrix_blocks(c),
        ),
        row(
            "{genx,vc.internal}.lsc.{load,store}.2d.ugm.desc{,.transpose,.vnni}",
            "The same, with the matrix described in a vector.",
            |l, c| l.described_matrix_blocks(c),
        ),
        row("genx.lsc.{load,store}2d.stateless", "The same.", |l, c| l.front_end_matrix_blocks(c)),
        row("vc.internal.lsc.prefetch.block.2d.ugm", "Nothing.", |_, _| Ok(Regs::NONE)),
        row("{genx,vc.internal}.lsc.prefetch.2d.ugm.desc", "Nothing.", |_, _| Ok(Regs::NONE)),
        row("genx.lsc.prefetch2d.stateless", "Nothing.", |_, _| Ok(Regs::NONE)),
    ],
};

/// How a block's elements are ordered in the register.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Rows,
    Columns,
    /// As many rows as fill a dword are interleaved.
    Interleaved,
}

impl Order {
    fn named(suffix: &str) -> Self {
        match suffix {
            "" => Self::Rows,
            ".vnni" => Self::Interleaved,
            _ => Self::Columns,
        }
    }
}

/// Blocks that lie side by side in a matrix.
struct Tile {
    datum: u32,
    order: Order,
    /// How many blocks there are, and the width and height of each in elements.
    sizes: [u32; 3],
    base: Reg,
    /// The matrix's width in bytes, its height and its pitch, each less one; then x and y.
    fields: [Reg; 5],
    /// What to add to x and to y.
    shift: [i64; 2],
    /// What a store writes, or what a load keeps if its predicate is false.
    data: Option<Value>,
}

impl Tile {
    /// The column, the row and the place in the register of each element.
    fn elements(&self, register_lanes: u32) -> Lowered<'static, Vec<[u32; 3]>> {
        let [blocks, width, height] = self.sizes;
        let packed = if self.order == Order::Interleaved { 4 / self.datum } else { 1 };
        covered(self.sizes.iter().all(|size| (1..=256).contains(size)) && packed > 0)?;
        let (along, across) =
            if self.order == Order::Columns { (height, width) } else { (width, height) };
        let (pitch, block_pitch) = (along.next_power_of_two(), register_lanes / blocks);
        covered(pitch * across <= block_pitch && height.is_multiple_of(packed))?;
        let element = |index: u32| {
            let (x, y, block) = (index % width, index / width % height, index / width / height);
            let within = match self.order {
                Order::Columns => x * pitch + y,
                _ => (y / packed * pitch + x) * packed + y % packed,
            };
            [block * width + x, y, block * block_pitch + within]
        };
        Ok((0..blocks * height * width).map(element).collect())
    }
}

impl<'a> Lowerer<'a, '_> {
    fn image_data_type(&self, call: NamedCall<'a>) -> Lowered<'a, Type> {
        Ok(if call.ty == Type::VOID { self.type_of(call.argument(6)?) } else { call.ty })
    }

    /// `width` counts bytes. Without a `height`, the block has as many rows as the value holds.
    fn image_block(&mut self, call: NamedCall<'a>, width: u32, height: Option<u32>) -> Meant<'a> {
        let shape = self.shape(self.image_data_type(call)?)?;
        covered((1..=256).contains(&width) && shape.bits <= 64)?;
        let row_bytes = width.next_power_of_two().max(4);
        let room = shape.bytes() as u32 / row_bytes;
        let height = height.unwrap_or(room);
        let datum = Some(shape.lane_bytes() as u32).filter(|&it| width.is_multiple_of(it));
        let datum = datum.unwrap_or(1);
        covered(height <= room.min(256))?;
        let row = |y: u32| {
            (0..width).step_by(datum as usize).map(move |x| Channel {
                displacement: y * IMAGE_PITCH + x,
                place: y * row_bytes + x,
            })
        };
        let channels: SmallVec<_, _> = (0..height).flat_map(row).collect();
        let layout = Layout { datum, pitch: datum, channels, align: 1, clears_padding: false };

        let space = self.surface(call.argument(1)?)?;
        let [x, y] = [self.argument(call, 4)?, self.argument(call, 5)?];
        covered(space != Space::Flat && [x, y].iter().all(|it| (it.lanes, it.bits) == (1, 32)))?;
        let start_of_row = self.address_product(y, IMAGE_PITCH);
        let corner = self.address_sum(start_of_row, x);
        let targets = self.targets(space, corner, None)?;
        if call.ty == Type::VOID {
            return self.write_message(call.argument(6)?, targets, &layout);
        }
        self.read_message(call.ty, targets, &layout, None)
    }

    fn block_sizes(&self, call: NamedCall<'a>, first: usize) -> Lowered<'a, [u32; 3]> {
        Ok([
            self.setting(call, first)?,
            self.setting(call, first + 1)?,
            self.setting(call, first + 2)?,
        ])
    }

    fn block_shift(&self, call: NamedCall<'a>, first: usize) -> Lowered<'a, [i64; 2]> {
        Ok([self.immediate(call.argument(first)?)?, self.immediate(call.argument(first + 1)?)?])
    }

    fn internal_matrix_blocks(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let data = Some(call.argument(14)?);
        let tile = Tile {
            datum: datum_and_pitch(self.setting(call, 1)?)?.0,
            order: Order::named(call.choices[1]),
            sizes: self.block_sizes(call, 3)?,
            base: self.argument(call, 6)?,
            fields: self.operands(&call.arguments[7..])?,
            shift: self.block_shift(call, 12)?,
            data,
        };
        self.matrix_blocks(call, &tile)
    }

    fn described_matrix_blocks(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let (description, data) = (self.argument(call, 5)?, call.argument(8)?);
        covered((description.lanes, description.bits) == (16, 32))?;
        let tile = Tile {
            datum: self.shape(self.type_of(data))?.lane_bytes() as u32,
            order: Order::named(call.choices[2]),
            sizes: self.block_sizes(call, 2)?,
            base: self.slice(description.viewed_as(64), 0, 1),
            fields: [2, 3, 4, 5, 6].map(|lane| self.slice(description, lane, 1)),
            shift: self.block_shift(call, 6)?,
            data: Some(data),
        };
        self.matrix_blocks(call, &tile)
    }

    fn front_end_matrix_blocks(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        call.argument(14)?;
        let order = match (self.setting(call, 4)?, self.setting(call, 8)?) {
            (1, 0) => Order::Rows,
            (2, 0) => Order::Columns,
            (transposed, _) => covered(transposed == 1).map(|()| Order::Interleaved)?,
        };
        let tile = Tile {
            datum: datum_and_pitch(self.setting(call, 3)?)?.0,
            order,
            sizes: self.block_sizes(call, 5)?,
            base: self.argument(call, 9)?,
            fields: self.operands(&call.arguments[10..])?,
            shift: [0, 0],
            data: call.arguments.get(15).copied(),
        };
        self.matrix_blocks(call, &tile)
    }

    fn matrix_blocks(&mut self, call: NamedCall<'a>, tile: &Tile) -> Meant<'a> {
        let ty = tile.data.map_or(call.ty, |data| self.type_of(data));
        let (whole, predicate) = (self.shape(ty)?, self.argument(call, 0)?);
        let is_scalar = |reg: &Reg, bits| (reg.lanes, reg.bits) == (1, bits);
        covered(is_scalar(&predicate, 1) && is_scalar(&tile.base, 64) && tile.datum <= 8)?;
        covered(whole.is_dense() && whole.bytes().is_multiple_of(tile.datum as usize))?;
        covered(tile.fields.iter().all(|field| is_scalar(field, 32)))?;
        let shape = whole.viewed_as(8 * tile.datum);
        let elements = tile.elements(shape.lanes)?;
        let (addresses, inside) = self.matrix_addresses(tile, &elements);
        let mask = self.select(predicate, inside, predicate);
        let count = elements.len() as u32;
        let places = LaneMap::Listed(self.listed(count, |index| elements[index as usize][2]));
        let data = tile.data.map(|data| self.reg(data)).transpose()?;
        let data = data.map(|data| data.viewed_as(shape.bits));
        if let Some(data) = data.filter(|_| call.ty == Type::VOID) {
            let src = self.read(data, count, places);
            return self.store_lanes(src, addresses, mask, 1);
        }
        let element = if whole.bits == shape.bits { ty.element() } else { Type::int(shape.bits) };
        let loaded = self.load_lanes(element.vector(count), addresses, mask, 1)?;
        let zeros = self.number(loaded, 0);
        let (loaded, padding) = (self.select(inside, loaded, zeros), self.padding(shape, true));
        let mut result = self.write(padding, loaded, places, None);
        if let Some(old) = data {
            result = self.select(predicate, result, old);
        }
        Ok(Reg { row: result.row, ..whole }.into())
    }

    /// The address of each element, and whether it is inside the matrix.
    fn matrix_addresses(&mut self, tile: &Tile, elements: &[[u32; 3]]) -> (Reg, Reg) {
        let [last_byte, last_row, pitch] = [0, 1, 2].map(|at| self.resize(tile.fields[at], 64));
        let [x, y] = [0, 1].map(|axis| {
            let shape = Reg { row: 0, lanes: elements.len() as u32, bits: 32 };
            let step = |index: u64| i64::from(elements[index as usize][axis]) + tile.shift[axis];
            let steps = self.table(shape, |index| step(index) as u64);
            let coordinates = self.apply(L::Add, &[steps, tile.fields[3 + axis]]);
            self.resize_signed(coordinates, 64)
        });
        let (x, pitch) = (self.address_product(x, tile.datum), self.apply_number(L::Add, pitch, 1));
        let within = [self.test(L::Ule, x, last_byte), self.test(L::Ule, y, last_row)];
        let start_of_row = self.apply(L::Mul, &[y, pitch]);
        let offsets = self.apply(L::Add, &[start_of_row, x]);
        (self.address_sum(offsets, tile.base), self.apply(L::And, &within))
    }
}
