//! Splits text into blocks of whole lines, and parses them in parallel.

use std::io::Read;

use rayon::prelude::*;

use super::records::{count_line_ends, count_quotes};
use crate::error::kind::ReadErrorKind;
use crate::error::unsupported::UnsupportedInput;

/// The approximate size of a block.
const BLOCK_BYTES: usize = 1 << 20;

/// The maximum size of a block, which fits a few lines of two million decimal numbers.
const MAX_BLOCK_BYTES: usize = 1 << 28;

/// Reads text in blocks that end at a line boundary.
pub(crate) struct BlockReader<R> {
    reader: R,
    /// The bytes that were read after the end of the previous block.
    remainder: Vec<u8>,
}

/// A block that is ready to parse.
struct Block {
    /// The number of its first line in the file, from 1.
    first_line: usize,
    text: Vec<u8>,
}

impl<R: Read> BlockReader<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, remainder: Vec::new() }
    }

    /// Reads the next block, which has at least `min_line_count` lines unless it is the last.
    /// Returns an empty block at the end of the text.
    pub fn read_block(&mut self, min_line_count: usize) -> Result<Vec<u8>, ReadErrorKind> {
        let mut block = std::mem::take(&mut self.remainder);
        loop {
            let read_length = BLOCK_BYTES.max(block.len());
            block.reserve(read_length);
            if self.reader.by_ref().take(read_length as u64).read_to_end(&mut block)? < read_length
            {
                return Ok(block);
            }
            if count_line_ends(&block) > min_line_count {
                self.remainder = block.split_off(find_block_end(&block));
                return Ok(block);
            }
            if block.len() >= MAX_BLOCK_BYTES {
                return Err(UnsupportedInput::LongLines { max_byte_count: MAX_BLOCK_BYTES }.into());
            }
        }
    }

    /// Parses `first_block` from the byte `data_offset` on, and all remaining blocks, in parallel.
    ///
    /// `parse` receives a block and the number of its first line. `merge` receives the results in
    /// file order.
    pub fn parse_blocks<Parsed: Send>(
        mut self,
        mut first_block: Vec<u8>,
        data_offset: usize,
        parse: impl Fn(&[u8], usize) -> Result<Parsed, ReadErrorKind> + Sync,
        mut merge: impl FnMut(Parsed) -> Result<(), ReadErrorKind>,
    ) -> Result<(), ReadErrorKind> {
        let first_line = 1 + count_line_ends(&first_block[..data_offset]);
        let mut next_line = 1 + count_line_ends(&first_block);
        first_block.drain(..data_offset);
        let mut batch = vec![Block { first_line, text: first_block }];
        let mut unmerged: Vec<Result<Parsed, ReadErrorKind>> = Vec::new();
        while !(batch.is_empty() && unmerged.is_empty()) {
            let mut next_batch = Vec::new();
            let mut results = Vec::new();
            // While the pool parses this batch, this thread merges the last one and reads the next.
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| {
                    results = batch
                        .par_iter()
                        .with_max_len(1)
                        .map(|block| parse(&block.text, block.first_line))
                        .collect();
                });
                for result in unmerged {
                    merge(result?)?;
                }
                while next_batch.len() < 2 * rayon::current_num_threads() {
                    let text = self.read_block(1)?;
                    if text.is_empty() {
                        break;
                    }
                    let line_count = count_line_ends(&text);
                    next_batch.push(Block { first_line: next_line, text });
                    next_line += line_count;
                }
                Ok::<(), ReadErrorKind>(())
            })?;
            batch = next_batch;
            unmerged = results;
        }
        Ok(())
    }
}

/// Returns the offset after the last line terminator outside quotes. If an unmatched quote leaves
/// none, returns the offset after the last terminator.
fn find_block_end(block: &[u8]) -> usize {
    // A final CR can be the first half of a CRLF that has not been read yet.
    let iter_line_ends = || {
        memchr::memrchr2_iter(b'\n', b'\r', block)
            .filter(|&offset| block[offset..] != *b"\r")
            .map(|offset| offset + 1)
    };
    let mut quote_count = count_quotes(block);
    let mut counted_length = block.len();
    for end in iter_line_ends() {
        quote_count -= count_quotes(&block[end..counted_length]);
        counted_length = end;
        if quote_count.is_multiple_of(2) {
            return end;
        }
    }
    iter_line_ends().next().unwrap_or(block.len())
}
