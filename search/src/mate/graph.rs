//! The positions that the solver has met, and the checks and evasions between them.

use funjin_env::Action;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

pub(super) type NodeId = u32;
pub(super) const ROOT: NodeId = 0;
/// The child of an edge that has not been followed.
pub(super) const UNKNOWN: NodeId = NodeId::MAX;

/// A threshold that no number reaches.
pub(super) const INFINITE: u32 = u32::MAX;

/// The length of a mate that does not exist, or has not been found.
pub(super) const NEVER: u16 = u16::MAX;

/// What a node and an edge take, with the table of keys as it grows and the arrays of retrograde analysis.
const NODE_BYTES: usize = size_of::<Node>() + 72;
const EDGE_BYTES: usize = size_of::<Edge>() + 2;

/// Proof and disproof numbers from the mover's side: how many leaves it must settle to succeed, or to fail.
#[derive(Debug, Clone, Copy)]
pub(super) struct Numbers {
    pub phi: u32,
    pub delta: u32,
}

/// Bounds on the plies until the mating check has been played.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Length {
    /// A search may raise this too far, on the strength of a cycle; see `retrograde`.
    pub least: u16,
    /// Always proven, and never by way of a cycle.
    pub most: u16,
}

impl Length {
    /// Whether it is known if there is a mate within `plies`.
    #[inline]
    pub fn is_settled(self, plies: u16) -> bool {
        self.most <= plies || self.least > plies
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    pub numbers: Numbers,
    pub length: Length,
    pub is_attacker: bool,
    pub is_on_path: bool,
    /// Whether more than one edge leads here.
    pub is_shared: bool,
    /// Whether the defender has a move that ends the game in anything but its loss.
    pub has_escape: bool,
    first_edge: u32,
    edge_count: u32,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Edge {
    pub action: Action,
    pub child: NodeId,
    /// The proof number of the child, until it is known.
    pub guess: u32,
}

/// Position keys are hashes already.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a key is a u64");
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Every node is expanded. Nothing is dropped, so a proof can always be read out whole.
#[derive(Default)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    edges: Vec<Edge>,
    by_key: HashMap<u64, NodeId, BuildHasherDefault<KeyHasher>>,
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }
}

impl std::ops::IndexMut<NodeId> for Graph {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id as usize]
    }
}

impl Graph {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        self.by_key.clear();
    }

    pub fn bytes(&self) -> usize {
        self.nodes.len() * NODE_BYTES + self.edges.len() * EDGE_BYTES
    }

    #[inline]
    pub fn edges(&self, id: NodeId) -> &[Edge] {
        &self.edges[self[id].first_edge as usize..][..self[id].edge_count as usize]
    }

    #[inline]
    pub fn link(&mut self, parent: NodeId, index: usize, child: NodeId) {
        let first = self[parent].first_edge as usize;
        self.edges[first + index].child = child;
    }

    /// The node of a position that has been reached before by another edge.
    #[inline]
    pub fn share(&mut self, key: u64) -> Option<NodeId> {
        let id = *self.by_key.get(&key)?;
        self[id].is_shared = true;
        Some(id)
    }

    pub fn insert(&mut self, key: u64, is_attacker: bool, has_escape: bool, edges: &[Edge]) -> NodeId {
        let id = self.nodes.len() as NodeId;
        self.nodes.push(Node {
            numbers: Numbers { phi: 1, delta: 1 },
            length: Length {
                least: if has_escape { NEVER } else { 0 },
                most: NEVER,
            },
            is_attacker,
            is_on_path: false,
            is_shared: false,
            has_escape,
            first_edge: self.edges.len() as u32,
            edge_count: edges.len() as u32,
        });
        self.edges.extend_from_slice(edges);
        self.by_key.insert(key, id);
        id
    }
}
