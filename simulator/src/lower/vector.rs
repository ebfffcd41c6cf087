//! LLVM's ways into vectors and aggregates.

use std::ops::Range;

use smallvec::SmallVec;

use super::value::Regs;
use super::{LaneMap, Lowered, Lowerer, NotModelled, Primitive, Reading, Reg};
use crate::ir::{Lane, Type, TypeKind, Value};

impl<'a> Lowerer<'a, '_> {
    /// The lane that an index names; none if it is a constant that names no lane.
    fn lane_at(&mut self, index: Value, lanes: u32) -> Lowered<'a, Option<LaneMap<'a>>> {
        if let Some(constant) = self.constants.lanes(index) {
            let lane = constant.get(0).bits().filter(|&lane| lane < lanes.into());
            return Ok(lane.map(|lane| LaneMap::Run(lane as u32)));
        }
        match self.reg(index)? {
            index if index.bits <= 64 => Ok(Some(LaneMap::Indexed(self.arena.alloc(index)))),
            _ => Err(NotModelled("an index of more than 64 bits")),
        }
    }

    pub(super) fn extract_element(&mut self, operands: &[Value]) -> Lowered<'a, Reg> {
        let vector = self.reg(operands[0])?;
        Ok(match self.lane_at(operands[1], vector.lanes)? {
            Some(map) => self.read(vector, 1, map),
            None => self.repeated(Reg { lanes: 1, ..vector }, Lane::Poison),
        })
    }

    pub(super) fn insert_element(&mut self, operands: &[Value]) -> Lowered<'a, Reg> {
        let [vector, element] = self.operands(operands)?;
        Ok(match self.lane_at(operands[2], vector.lanes)? {
            Some(map) => self.write(vector, element, map, None),
            None => self.repeated(vector, Lane::Poison),
        })
    }

    pub(super) fn shuffle_vector(&mut self, operands: &[Value]) -> Lowered<'a, Reg> {
        let mask = self.constants.lanes(operands[2]).ok_or(NotModelled("this shuffle mask"))?;
        let lanes = mask.count() as u32;
        let map = self.listed(lanes, |i| mask.get(i as usize).bits().unwrap_or(0) as u32);
        let first = self.reg(operands[0])?;
        let shuffled = if map.iter().all(|&lane| (lane as u32) < first.lanes) {
            self.read(first, lanes, LaneMap::Listed(map))
        } else {
            let (sources, dst) = ([first, self.reg(operands[1])?], self.fresh(lanes, first.bits));
            self.emit(Primitive::Shuffle { dst, sources, map });
            dst
        };
        let holes: SmallVec<i32, 16> = (0..)
            .zip(mask.iter())
            .filter(|(_, lane)| lane.bits().is_none())
            .map(|(i, _)| i)
            .collect();
        if holes.is_empty() {
            return Ok(shuffled);
        }
        // An `undef` mask lane gives undef up to LLVM 16 and poison from 17. The text does not say
        // which is meant, so each side gets the reading that blames no pass.
        let as_undef =
            self.reading == Reading::Literal && mask.iter().any(|lane| lane == Lane::Undef);
        let filler = if as_undef { Lane::Undef } else { Lane::Poison };
        let filler = self.repeated(Reg { lanes: holes.len() as u32, ..first }, filler);
        Ok(self.write(shuffled, filler, LaneMap::Listed(self.arena.alloc_slice_copy(&holes)), None))
    }

    /// Which leaves of an aggregate make up the member at `path`.
    fn member_leaves(&self, mut ty: Type, path: &[Value]) -> Lowered<'a, Range<usize>> {
        let count =
            |ty: Type| if ty.is_aggregate() { self.leaves(ty).map(|all| all.len()) } else { Ok(1) };
        let mut first = 0;
        for &index in path {
            let index = self.immediate(index)? as usize;
            let member = ty.member(index as u64).expect("a verified index");
            first += match ty.kind() {
                TypeKind::Struct { fields, .. } => {
                    fields[..index].iter().map(|&field| count(field)).sum::<Lowered<usize>>()?
                }
                _ => index * count(member)?,
            };
            ty = member;
        }
        Ok(first..first + count(ty)?)
    }

    pub(super) fn extract_value(&mut self, operands: &[Value]) -> Lowered<'a, Regs<'a>> {
        let aggregate = self.regs(operands[0])?;
        Ok(self.gather(&aggregate[self.member_leaves(self.type_of(operands[0]), &operands[1..])?]))
    }

    pub(super) fn insert_value(&mut self, operands: &[Value]) -> Lowered<'a, Regs<'a>> {
        let mut leaves = SmallVec::<Reg, 4>::from(&*self.regs(operands[0])?);
        let member = self.member_leaves(self.type_of(operands[0]), &operands[2..])?;
        leaves[member].copy_from_slice(&self.regs(operands[1])?);
        Ok(self.gather(&leaves))
    }
}
