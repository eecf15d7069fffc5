//! Text that remembers where each piece of it came from, so that a finding in the result can name a line of the original.

const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// At most one line.
#[derive(Clone)]
struct Piece {
    text: String,
    /// A byte offset in the original.
    origin: usize,
    /// New text ends its lines with `\n`, and a copy has the original's line ends.
    is_copy: bool,
}

#[derive(Clone, Default)]
pub struct Draft(Vec<Piece>);

impl Draft {
    /// New text, which stands for what the original has at `origin`.
    pub fn new(text: &str, origin: usize) -> Self {
        let piece = |line: &str| Piece { text: line.to_owned(), origin, is_copy: false };
        Self(text.split_inclusive('\n').map(piece).collect())
    }

    /// A stretch of the original that starts at `origin`.
    pub fn copy(text: &str, mut origin: usize) -> Self {
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        let mut pieces = Vec::new();
        for line in text.split_inclusive(line_end) {
            pieces.push(Piece { text: line.to_owned(), origin, is_copy: true });
            origin += line.len();
        }
        Self(pieces)
    }

    pub fn then(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// Moves every line but the first to the right.
    pub fn indented(self, columns: usize) -> Self {
        let mut pieces = Vec::new();
        let mut starts_line = false;
        for piece in self.0 {
            if starts_line && !piece.text.starts_with(LINE_ENDS) {
                pieces.push(Piece { text: " ".repeat(columns), origin: piece.origin, is_copy: false });
            }
            starts_line = piece.text.ends_with(LINE_ENDS);
            pieces.push(piece);
        }
        Self(pieces)
    }

    /// Moves every line but the first to the left, as far as it has spaces.
    pub fn dedented(mut self, columns: usize) -> Self {
        let mut owed = 0;
        for piece in &mut self.0 {
            let spaces = piece.text.bytes().take(owed).take_while(|byte| *byte == b' ').count();
            piece.text.drain(..spaces);
            piece.origin += if piece.is_copy { spaces } else { 0 };
            owed = match piece.text.as_str() {
                "" => owed - spaces,
                text if text.ends_with(LINE_ENDS) => columns,
                _ => 0,
            };
        }
        self.0.retain(|piece| !piece.text.is_empty());
        self
    }

    /// Gives the new text the line ends of the original.
    pub fn with_line_end(mut self, line_end: &str) -> Self {
        for piece in self.0.iter_mut().filter(|piece| !piece.is_copy) {
            piece.text = piece.text.replace('\n', line_end);
        }
        self
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|piece| piece.text.as_str()).collect()
    }

    /// The offset in the original for one in this text.
    pub fn origin_of(&self, mut offset: usize) -> usize {
        for piece in &self.0 {
            if offset < piece.text.len() {
                return piece.origin + if piece.is_copy { offset } else { 0 };
            }
            offset -= piece.text.len();
        }
        self.0.last().map_or(0, |piece| piece.origin)
    }
}
