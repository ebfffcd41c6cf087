//! The checks within one function: where each site stands, and where channels wait for each join.
//!
//! The hardware keeps no resume mask, only the set of channels that wait at each join. So from
//! each goto, its result is followed along every path as "the set", through phis, up to the next
//! goto of that join or the join itself, which must name that very value. On all other paths
//! nothing waits, and the operand must be zero.

use cranelift_entity::{EntitySet, SecondaryMap};
use smallvec::SmallVec;

use super::cfg::end_of;
use super::fault::Fault;
use super::order::order_blocks;
use super::site::{RM, Site, is_all_off};
use crate::ir::{Block, Function, Inst, Op, Use, Value};

/// What is known of a function's joins. It is complete only if there are no faults.
#[derive(Default)]
pub struct Joins {
    /// Each goto with its join.
    pub pairs: Vec<(Inst, Inst)>,
    pub faults: Vec<(Inst, Fault)>,
    /// The blocks that may be entered while channels wait.
    pub entered_waiting: EntitySet<Block>,
    /// The blocks that may be left while channels wait.
    pub left_waiting: EntitySet<Block>,
    /// An order of blocks that suits the hardware.
    pub order: Vec<Block>,
}

impl Joins {
    pub fn new(f: &Function, sites: &[Site]) -> Self {
        if sites.is_empty() {
            return Self::default();
        }
        let mut walk = Walk {
            f,
            joins: Self::default(),
            site_in: SecondaryMap::with_capacity(f.block_bound()),
            owner: SecondaryMap::with_capacity(f.inst_bound()),
            entering: SecondaryMap::with_capacity(f.block_bound()),
            awaited: Vec::new(),
        };
        for &site in sites {
            walk.site_in[site.block(f)] = Some(site);
            walk.report(site, check_placement(f, site));
        }
        for &join in sites.iter().filter(|site| !site.is_goto) {
            let result = walk.gather(join).and_then(|gotos| walk.follow(join, &gotos));
            walk.report(join, result);
        }
        for &goto in sites.iter().filter(|site| site.is_goto) {
            walk.report(goto, walk.owner[goto.inst].map(drop).ok_or(Fault::NoJoin));
        }
        let mut joins = walk.joins;
        if joins.faults.is_empty() {
            match order_blocks(f, walk.awaited) {
                Ok(order) => joins.order = order,
                Err(blamed) => joins.faults.extend(blamed.iter().map(|&it| (it, Fault::NoOrder))),
            }
        }
        joins
    }
}

fn require(holds: bool, fault: Fault) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(fault) }
}

fn check_placement(f: &Function, site: Site) -> Result<(), Fault> {
    // A goto of one lane would move all channels alike.
    let width_exists = site.width.is_power_of_two() && site.width > 1;
    require(width_exists, Fault::Width)?;
    let Some(fork) = site.fork(f) else {
        require(!site.is_goto, Fault::NotLast)?;
        return require(site.flag(f).is_none(), Fault::FlagAsData);
    };
    require(site.tail(f).next().is_none(), Fault::NotLast)?;
    require(site.flag(f).and_then(|flag| f.single_use(flag)).is_some(), Fault::FlagAsData)?;
    require(Site::leading(f, fork.taken).is_some(), Fault::JumpsToCode)
}

struct Walk<'f> {
    f: &'f Function,
    joins: Joins,
    site_in: SecondaryMap<Block, Option<Site>>,
    /// The join whose web a goto, an extraction or a phi is in.
    owner: SecondaryMap<Inst, Option<Inst>>,
    /// The join last followed into a block, and the value that its waiting channels have there.
    entering: SecondaryMap<Block, Option<(Inst, Value)>>,
    /// The block of a join, and a block that may run while channels wait there.
    awaited: Vec<(Block, Block)>,
}

impl Walk<'_> {
    fn report(&mut self, site: Site, result: Result<(), Fault>) {
        self.joins.faults.extend(result.err().map(|fault| (site.inst, fault)));
    }

    /// Gathers the web of resume masks behind a join, and returns its gotos with their results.
    fn gather(&mut self, join: Site) -> Result<SmallVec<(Site, Value), 4>, Fault> {
        let (f, own) = (self.f, Some(join.inst));
        let (mut gotos, mut web) = (SmallVec::new(), SmallVec::<Inst, 8>::new());
        let mut pending: SmallVec<Value, 8> = SmallVec::from([f.operand(join.inst, RM)]);
        self.owner[join.inst] = own;
        while let Some(value) = pending.pop() {
            if is_all_off(f, value) {
                continue;
            }
            let inst = value.as_inst().ok_or(Fault::ResumeAsData)?;
            if self.owner[inst].is_some() {
                require(self.owner[inst] == own, Fault::ResumeAsData)?;
                continue;
            }
            match Site::producing(f, value) {
                Some((goto, RM)) if goto.is_goto => {
                    self.owner[goto.inst] = own;
                    self.joins.pairs.push((goto.inst, join.inst));
                    gotos.push((goto, value));
                    pending.push(f.operand(goto.inst, RM));
                }
                _ if f.op(inst) == Op::Phi => pending.extend(f.incoming(inst).map(|it| it.0)),
                _ => return Err(Fault::ResumeAsData),
            }
            self.owner[inst] = own;
            web.push(inst);
        }
        let stays_in_web =
            |Use { user, index }| self.owner[user] == own && (index == RM || f.op(user) == Op::Phi);
        require(web.iter().all(|&inst| f.uses(inst).all(stays_in_web)), Fault::ResumeAsData)?;
        Ok(gotos)
    }

    /// The phi of a join's web in a block. A second would be found stale where it is used.
    fn phi_in(&self, block: Block, join: Site) -> Option<Inst> {
        self.f.phis(block).find(|&phi| self.owner[phi] == Some(join.inst))
    }

    fn site_of(&self, block: Block, join: Site) -> Option<Site> {
        self.site_in[block].filter(|site| self.owner[site.inst] == Some(join.inst))
    }

    fn waiting_at(&self, block: Block, join: Site) -> Option<Value> {
        self.entering[block].filter(|entry| entry.0 == join.inst).map(|entry| entry.1)
    }

    fn follow(&mut self, join: Site, gotos: &[(Site, Value)]) -> Result<(), Fault> {
        let (f, home) = (self.f, join.block(self.f));
        let mut entered = SmallVec::<Block, 16>::new();
        let mut leaving: SmallVec<(Block, Value), 16> =
            gotos.iter().map(|&(goto, result)| (goto.block(f), result)).collect();
        while let Some((from, set)) = leaving.pop() {
            require(f.op(end_of(f, from)) != Op::Ret, Fault::ReturnsEarly)?;
            self.joins.left_waiting.insert(from);
            self.awaited.push((home, from));
            for block in f.successors(from) {
                let phi = self.phi_in(block, join);
                let carried = phi.is_none_or(|phi| f.incoming_from(phi, from) == Some(set));
                require(carried, Fault::StaleResume)?;
                let set = phi.map_or(set, Value::Inst);
                if let Some(earlier) = self.waiting_at(block, join) {
                    require(earlier == set, Fault::StaleResume)?;
                    continue;
                }
                self.entering[block] = Some((join.inst, set));
                self.joins.entered_waiting.insert(block);
                entered.push(block);
                if self.site_of(block, join).is_none() {
                    leaving.push((block, set));
                }
            }
        }

        let is_left_waiting = |block| match self.site_of(block, join) {
            Some(site) => site.is_goto,
            None => self.waiting_at(block, join).is_some(),
        };
        for block in entered {
            for from in f.predecessors(block).filter(|&from| !is_left_waiting(from)) {
                let input = self.phi_in(block, join).and_then(|phi| f.incoming_from(phi, from));
                require(input.is_some_and(|input| is_all_off(f, input)), Fault::StaleResume)?;
            }
        }
        let names_the_set = |site: Site| {
            let operand = f.operand(site.inst, RM);
            let set = self.waiting_at(site.block(f), join);
            set.map_or_else(|| is_all_off(f, operand), |set| set == operand)
        };
        require(gotos.iter().map(|it| it.0).chain([join]).all(names_the_set), Fault::StaleResume)
    }
}
