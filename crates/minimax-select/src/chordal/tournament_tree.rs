//! An indexed priority queue with mutable keys.

/// An index with its key.
pub(crate) struct Entry {
    pub index: usize,
    pub key: f64,
}

/// A tournament tree: each node holds the greater of its two children. The lower index wins a tie,
/// and a key of −∞ removes an index.
pub(crate) struct TournamentTree {
    /// Packed entries. The root is node 1, and the leaves are the second half.
    nodes: Vec<i128>,
}

impl TournamentTree {
    /// Creates a tree in which index i has the i-th of `keys`.
    pub fn new(keys: impl ExactSizeIterator<Item = f64>) -> Self {
        let leaf_count = keys.len().next_power_of_two();
        let mut nodes = vec![pack_entry(0, f64::NEG_INFINITY); 2 * leaf_count];
        for (index, key) in keys.enumerate() {
            nodes[leaf_count + index] = pack_entry(index, key);
        }
        for node in (1..leaf_count).rev() {
            nodes[node] = nodes[2 * node].max(nodes[2 * node + 1]);
        }
        Self { nodes }
    }

    /// Returns the entry with the maximum key, or `None` if all keys are −∞.
    pub fn peek_max(&self) -> Option<Entry> {
        let root = self.nodes[1];
        let key = f64::from_bits(flip_negative_order((root >> 64) as i64) as u64);
        let index = !(root as u64) as usize;
        (key > f64::NEG_INFINITY).then_some(Entry { index, key })
    }

    pub fn set_key(&mut self, index: usize, key: f64) {
        let mut node = self.nodes.len() / 2 + index;
        let mut winner = pack_entry(index, key);
        while node > 0 && self.nodes[node] != winner {
            self.nodes[node] = winner;
            winner = winner.max(self.nodes[node ^ 1]);
            node /= 2;
        }
    }
}

/// Packs an entry into an integer that sorts by `key` and then by decreasing `index`, so that a
/// comparison needs no branch. Adding 0.0 normalises −0.0.
fn pack_entry(index: usize, key: f64) -> i128 {
    i128::from(flip_negative_order((key + 0.0).to_bits() as i64)) << 64
        | i128::from(!(index as u64))
}

/// Maps the bits of a float to an integer with the same ordering. It is its own inverse.
fn flip_negative_order(bits: i64) -> i64 {
    bits ^ (bits >> 63 & i64::MAX)
}
