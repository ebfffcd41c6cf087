//! Deciding which values are the hardware's execution mask, and which sites must be lowered.
//!
//! Everything that flows to or from a site is assumed to be the mask. A node loses that status if
//! an input is not the mask at the point where it is read, and the loss flows on, and between a
//! join and its gotos. What remains is the mask by induction over any run. A lost phi, parameter
//! or result merely becomes data; a lost site must be lowered.

use super::calls::{Call, Linkage};
use super::epochs::Epochs;
use super::fault::Fault;
use super::flows::{Flow, Graph, Node, Read, Source};
use super::resume::Joins;
use super::site::Site;
use crate::ir::{Block, Function, Inst, Module, Op, Use, Value};

/// A site that cannot use the hardware's masks.
#[derive(Clone, Copy)]
pub struct Rejection {
    pub function: usize,
    pub site: Site,
    pub fault: Fault,
}

/// The execution masks of a function in which every site conforms.
#[derive(Default)]
pub struct Masks {
    /// The values that are the hardware's mask where they are defined.
    pub values: Vec<Value>,
    /// The uses that pass the mask on to a site or to another such value.
    pub passed_on: Vec<Use>,
    pub epochs: Epochs,
    /// The order that its blocks must have; empty if any will do.
    pub order: Vec<Block>,
}

/// The masks of each function, or some sites to lower before asking again.
pub fn analyze(module: &Module, calls: &[Call]) -> Result<Vec<Masks>, Vec<Rejection>> {
    let mut webs = Webs::new(module, calls);
    if webs.sites.is_empty() {
        return Ok(Vec::new());
    }
    webs.gather();
    // Three steps, since lowering what one rejects may cure what the next would.
    webs.reject_misplaced();
    webs.settle()?;
    webs.reject_false_constants();
    webs.settle()?;
    loop {
        let (epochs, returning) = (webs.epochs(), webs.returning_count());
        webs.reject_reads(Fault::StaleMask, |f, from, read| {
            let value = f.operand(read.operand.user, read.operand.index);
            from != Source::AllOn && !epochs[read.function].is_current(value, read.at)
        });
        webs.settle()?;
        if webs.returning_count() == returning {
            return Ok(webs.into_masks(epochs));
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Unrelated,
    Mask,
    Lost(Fault),
}

/// How a function exchanges the mask with its callers.
#[derive(Clone, Copy)]
struct Interface {
    linkage: Linkage,
    param: Option<Node>,
    result: Option<Node>,
}

struct Webs<'m> {
    module: &'m Module,
    calls: &'m [Call],
    graph: Graph,
    status: Vec<Status>,
    sites: Vec<(usize, Site)>,
    /// By function.
    joins: Vec<Joins>,
    interfaces: Vec<Interface>,
}

impl<'m> Webs<'m> {
    fn new(module: &'m Module, calls: &'m [Call]) -> Self {
        let graph = Graph::new(module, calls);
        let mut called = vec![false; module.functions.len()];
        for call in calls {
            called[call.callee] = true;
        }
        let (mut sites, mut joins, mut interfaces) = (Vec::new(), Vec::new(), Vec::new());
        for (function, f) in module.functions.values().enumerate() {
            let own = Site::all(f);
            joins.push(Joins::new(f, &own));
            sites.extend(own.into_iter().map(|site| (function, site)));
            let linkage = Linkage::of(module, f, called[function]);
            interfaces.push(Interface { linkage, param: None, result: None });
        }
        let status = vec![Status::Unrelated; graph.node_count()];
        Self { module, calls, graph, status, sites, joins, interfaces }
    }

    fn gather(&mut self) {
        for &(function, site) in &self.sites {
            self.status[self.graph.nodes[function].inst(site.inst)] = Status::Mask;
        }
        let count = self.graph.flows.len();
        for backward in [true, false] {
            let mut grew = true;
            while std::mem::take(&mut grew) {
                for step in 0..count {
                    let flow = self.graph.flows[if backward { count - 1 - step } else { step }];
                    let Source::Node(from) = flow.from else { continue };
                    let (known, new) = if backward { (flow.to, from) } else { (from, flow.to) };
                    if self.status[known] == Status::Mask && self.admit(new, backward) {
                        self.status[new] = Status::Mask;
                        grew = true;
                    }
                }
            }
        }
        for (function, interface) in self.interfaces.iter().enumerate() {
            // Only a function that is given the mask can return it.
            if let Some(to) = interface.result {
                let from = interface.param.map_or(Source::Data, Source::Node);
                self.graph.flows.push(Flow { from, to, read: None });
            }
            let nodes = self.graph.nodes[function];
            for &(goto, join) in &self.joins[function].pairs {
                for (from, to) in [(goto, join), (join, goto)] {
                    let (from, to) = (Source::Node(nodes.inst(from)), nodes.inst(to));
                    self.graph.flows.push(Flow { from, to, read: None });
                }
            }
        }
    }

    /// Whether a node may join the masks. A function takes and returns at most one, and takes it
    /// from unknown callers only if a site `needs` it.
    fn admit(&mut self, node: Node, needed: bool) -> bool {
        if self.status[node] != Status::Unrelated {
            return false;
        }
        let function = self.graph.function_of(node);
        let (nodes, interface) = (self.graph.nodes[function], &mut self.interfaces[function]);
        let slot = match interface.linkage {
            _ if node < nodes.params => return true,
            Linkage::Kernel => return false,
            _ if node >= nodes.results => &mut interface.result,
            Linkage::External if !needed => return false,
            _ => &mut interface.param,
        };
        *slot.get_or_insert(node) == node
    }

    fn is_mask(&self, node: Node) -> bool {
        self.status[node] == Status::Mask
    }

    fn reject_misplaced(&mut self) {
        for (nodes, joins) in self.graph.nodes.iter().zip(&self.joins) {
            for &(inst, fault) in joins.faults.iter().rev() {
                self.status[nodes.inst(inst)] = Status::Lost(fault);
            }
        }
    }

    fn reject_reads(&mut self, fault: Fault, is_wrong: impl Fn(&Function, Source, Read) -> bool) {
        for &Flow { from, to, read } in &self.graph.flows {
            if let Some(read) = read
                && self.status[to] == Status::Mask
                && is_wrong(&self.module.functions[read.function], from, read)
            {
                self.status[to] = Status::Lost(fault);
            }
        }
    }

    /// A channel is off only while it waits at some join, so all are on wherever none waits, in
    /// this function or in its callers.
    fn reject_false_constants(&mut self) {
        let joins = std::mem::take(&mut self.joins);
        let none_waits = |f: &Function, function: usize, at: Inst| {
            let block = f.block_of(at).expect("a placed instruction");
            let mut earlier = f.insts(block).take_while(|&inst| inst != at);
            let joins = &joins[function];
            let is_past_site = earlier.any(|inst| Site::of(f, inst).is_some());
            !if is_past_site { &joins.left_waiting } else { &joins.entered_waiting }.contains(block)
        };
        let from_outside = |it: &Interface| it.linkage == Linkage::External && it.param.is_some();
        let mut starts_on: Vec<bool> = self.interfaces.iter().map(|it| !from_outside(it)).collect();
        for &Call { caller, inst, callee } in self.calls {
            starts_on[callee] &=
                starts_on[caller] && none_waits(&self.module.functions[caller], caller, inst);
        }
        self.reject_reads(Fault::NotAllOn, |f, from, Read { function, at, .. }| {
            from == Source::AllOn && !(starts_on[function] && none_waits(f, function, at))
        });
        self.joins = joins;
    }

    /// Lets losses flow on, and reports the sites that they reach.
    fn settle(&mut self) -> Result<(), Vec<Rejection>> {
        let mut spread = true;
        while std::mem::take(&mut spread) {
            for &Flow { from, to, .. } in &self.graph.flows {
                let source = match from {
                    Source::Node(from) => self.status[from],
                    Source::AllOn => Status::Mask,
                    Source::Data => Status::Unrelated,
                };
                if self.status[to] == Status::Mask && source != Status::Mask {
                    self.status[to] = match source {
                        Status::Lost(_) => source,
                        _ => Status::Lost(Fault::MaskFromData),
                    };
                    spread = true;
                }
            }
        }
        let rejection = |&(function, site): &(usize, Site)| match self.status
            [self.graph.nodes[function].inst(site.inst)]
        {
            Status::Lost(fault) => Some(Rejection { function, site, fault }),
            _ => None,
        };
        let rejections: Vec<Rejection> = self.sites.iter().filter_map(rejection).collect();
        if rejections.is_empty() { Ok(()) } else { Err(rejections) }
    }

    fn returns_mask(&self, function: usize) -> bool {
        self.interfaces[function].result.is_some_and(|node| self.is_mask(node))
    }

    fn returning_count(&self) -> usize {
        (0..self.interfaces.len()).filter(|&function| self.returns_mask(function)).count()
    }

    fn epochs(&self) -> Vec<Epochs> {
        let of = |f: &Function| {
            Epochs::new(f, |inst| match f.op(inst) {
                Op::Call => f
                    .callee_name(inst)
                    .and_then(|name| self.module.functions.get_index_of(name))
                    .is_some_and(|callee| self.returns_mask(callee)),
                _ => Site::of(f, inst).is_some(),
            })
        };
        let functions = self.module.functions.values();
        functions.map(|f| if f.is_declaration() { Epochs::default() } else { of(f) }).collect()
    }

    fn into_masks(mut self, epochs: Vec<Epochs>) -> Vec<Masks> {
        let mut all = Vec::with_capacity(epochs.len());
        for ((function, f), epochs) in self.module.functions.values().enumerate().zip(epochs) {
            let nodes = self.graph.nodes[function];
            let param = self.interfaces[function].param.filter(|&node| self.is_mask(node));
            let insts = f.all_insts().filter(|&inst| self.is_mask(nodes.inst(inst)));
            let values = (param.map(|node| Value::Arg((node - nodes.params) as u32)).into_iter())
                .chain(insts.filter(|&inst| Site::of(f, inst).is_none()).map(Value::Inst))
                .collect();
            let order = std::mem::take(&mut self.joins[function].order);
            all.push(Masks { values, passed_on: Vec::new(), epochs, order });
        }
        for flow in self.graph.flows.iter().filter(|flow| self.is_mask(flow.to)) {
            if let Some(read) = flow.read {
                all[read.function].passed_on.push(read.operand);
            }
        }
        all
    }
}
