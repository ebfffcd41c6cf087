//! The graph along which an execution mask can travel without a register: through sites, phis,
//! parameters and results, across all functions.

use cranelift_entity::EntityRef;

use super::aggregates::fields;
use super::calls::Call;
use super::epochs::read_at;
use super::site::{EM, Site, extraction, is_all_on, mask_type};
use crate::ir::{Function, Inst, Module, Op, Type, Use, Value};

/// An instruction, a parameter, or a field of a function's result, numbered across the module.
pub type Node = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Node(Node),
    AllOn,
    Data,
}

/// An operand that would stand for the hardware's mask.
#[derive(Clone, Copy, Debug)]
pub struct Read {
    pub function: usize,
    pub operand: Use,
    /// Where it must be that mask.
    pub at: Inst,
}

#[derive(Clone, Copy, Debug)]
pub struct Flow {
    pub from: Source,
    pub to: Node,
    pub read: Option<Read>,
}

/// The first node of each kind in one function.
#[derive(Clone, Copy, Debug)]
pub struct Nodes {
    insts: Node,
    pub params: Node,
    pub results: Node,
    pub end: Node,
}

impl Nodes {
    pub fn inst(self, inst: Inst) -> Node {
        self.insts + inst.index()
    }

    fn source(self, f: &Function, value: Value) -> Source {
        match value {
            _ if is_all_on(f, value) => Source::AllOn,
            Value::Arg(index) => Source::Node(self.params + index as usize),
            Value::Inst(inst) if f.op(inst) == Op::Phi => Source::Node(self.inst(inst)),
            _ => Source::Data,
        }
    }
}

pub struct Graph {
    /// By function.
    pub nodes: Vec<Nodes>,
    pub flows: Vec<Flow>,
}

impl Graph {
    pub fn new(module: &Module, calls: &[Call]) -> Self {
        let mut end = 0;
        let number = |f: &Function| {
            let (insts, params) = (end, end + f.inst_bound());
            let results = params + f.params().len();
            end = results + fields(f.result).len().max(1);
            Nodes { insts, params, results, end }
        };
        let nodes = module.functions.values().map(number).collect();
        let mut graph = Self { nodes, flows: Vec::with_capacity(32) };
        // Extractions and calls are sources only where something flows into them.
        let mut received = vec![false; end];
        for &call in calls {
            graph.add_returned(&module.functions[call.caller], call, &mut received);
        }
        for &Call { caller, inst, callee } in calls {
            let f = &module.functions[caller];
            for index in 0..f.arguments(inst).len() {
                let to = graph.nodes[callee].params + index;
                graph.add_read(f, caller, Use { user: inst, index }, inst, to, &received);
            }
        }
        for (function, f) in module.functions.values().enumerate() {
            graph.add_body(f, function, &received);
        }
        graph
    }

    pub fn node_count(&self) -> usize {
        self.nodes.last().map_or(0, |nodes| nodes.end)
    }

    /// The function that a node is in.
    pub fn function_of(&self, node: Node) -> usize {
        self.nodes.partition_point(|nodes| nodes.end <= node)
    }

    fn add_returned(&mut self, f: &Function, call: Call, received: &mut [bool]) {
        let parts = f.users(call.inst).filter_map(|user| Some((user, extraction(f, user)?.1)));
        for (inst, field) in parts.chain([(call.inst, 0)]) {
            if f.type_of(inst) == mask_type() {
                let from = Source::Node(self.nodes[call.callee].results + field);
                let to = self.nodes[call.caller].inst(inst);
                received[to] = true;
                self.flows.push(Flow { from, to, read: None });
            }
        }
    }

    fn add_read(
        &mut self,
        f: &Function,
        function: usize,
        operand: Use,
        at: Inst,
        to: Node,
        received: &[bool],
    ) {
        let (nodes, value) = (self.nodes[function], f.operand(operand.user, operand.index));
        if f.type_of(value) != mask_type() {
            return;
        }
        let is_result = |&inst: &Inst| {
            received[nodes.inst(inst)] || Site::producing(f, value).is_some_and(|it| it.1 == EM)
        };
        let from = match value.as_inst().filter(is_result) {
            Some(inst) => Source::Node(nodes.inst(inst)),
            None => nodes.source(f, value),
        };
        self.flows.push(Flow { from, to, read: Some(Read { function, operand, at }) });
    }

    fn add_body(&mut self, f: &Function, function: usize, received: &[bool]) {
        let nodes = self.nodes[function];
        for user in f.all_insts() {
            let to = nodes.inst(user);
            if let Some(site) = Site::of(f, user) {
                self.add_read(f, function, Use { user, index: EM }, user, to, received);
                if let Some(result) = site.result(f, EM) {
                    let from = Source::Node(to);
                    self.flows.push(Flow { from, to: nodes.inst(result), read: None });
                }
            } else if f.op(user) == Op::Phi && f.type_of(user) == mask_type() {
                for index in (0..f.operands(user).len()).step_by(2) {
                    let operand = Use { user, index };
                    self.add_read(f, function, operand, read_at(f, operand), to, received);
                }
            } else if f.op(user) == Op::Ret {
                for field in mask_fields(f.result) {
                    let to = nodes.results + field;
                    match returned(f, user, field) {
                        Some(operand) => self.add_read(f, function, operand, user, to, received),
                        None => self.flows.push(Flow { from: Source::Data, to, read: None }),
                    }
                }
            }
        }
    }
}

/// Where a result of this type has room for a mask: field 0 if it is one itself.
fn mask_fields(result: Type) -> impl Iterator<Item = usize> {
    let whole = (result == mask_type()).then_some(0);
    let parts = fields(result).iter().enumerate().filter(|(_, ty)| **ty == mask_type());
    whole.into_iter().chain(parts.map(|(field, _)| field))
}

/// The operand that a `ret` returns as a field, if it is put in a struct that has no other use.
fn returned(f: &Function, ret: Inst, field: usize) -> Option<Use> {
    if f.result == mask_type() {
        return Some(Use { user: ret, index: 0 });
    }
    let mut user = ret;
    loop {
        user = f.defined_by(f.operand(user, 0), Op::InsertValue)?;
        f.single_use(user)?;
        if f.operand(user, 2) == Value::i32(field as i32) {
            return Some(Use { user, index: 1 });
        }
    }
}
