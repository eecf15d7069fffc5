//! Writes a document as JSON, works out its digest, or does both in one pass over the entities.
//!
//! The digest takes the top-level fields by name, and the text has them in reading order. Both have `nodes`
//! before `relationships`, and the text has `manifest` after them, so the two can run side by side.

mod canonical;
mod encoder;
mod readable;

use std::borrow::Borrow;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use serde::Serialize;
use sha2::{Digest, Sha256};

use self::canonical::Canonical;
use self::encoder::Encoder;
use self::readable::Readable;
use crate::display::sha256_digest;
use crate::read::{MAX_DEPTH, too_deep};
use crate::{Ir, Manifest, Node, Omit, Relationship, Text, Value};

/// Entities in a chunk: few enough that its text stays in a core's cache.
const CHUNK_LENGTH: usize = 128;

impl Ir {
    /// Sets `manifest.digest`: the SHA-256 of the document's RFC 8785 form, without `state` and the digest itself.
    pub fn seal(&mut self) {
        self.manifest.digest = self.digest();
    }

    pub(crate) fn digest(&self) -> Option<Text> {
        Pass { out: None, hash: Some(Sha256::new()) }.run_whole(self).expect("a pass with no output cannot fail")
    }

    /// Whether sealing and writing it gives exactly this text.
    pub(crate) fn is_sealed_as(&self, text: &[u8]) -> bool {
        let mut rest = Expecting(text);
        Pass { out: Some(&mut rest), hash: Some(Sha256::new()) }.run_whole(self).is_ok() && rest.0.is_empty()
    }

    /// Writes the document as it is, as JSON. `out` needs no buffer.
    /// It fails on a document that nests deeper than [`Ir::from_json`] reads.
    pub fn write_json(&self, mut out: impl io::Write) -> io::Result<()> {
        Pass { out: Some(&mut out), hash: None }.run_whole(self).map(drop)
    }

    /// Writes the document as it is, as YAML that readers of YAML 1.1 and 1.2 take alike. `out` needs no buffer.
    /// It fails on a document that nests deeper than [`Ir::from_yaml`] reads.
    #[cfg(feature = "yaml")]
    pub fn write_yaml(&self, out: impl io::Write) -> io::Result<()> {
        use io::Write;
        // The JSON writer is the one that measures depth.
        self.write_json(io::sink())?;
        let mut out = io::BufWriter::with_capacity(1 << 16, out);
        let options = serde_saphyr::ser_options! { prefer_block_scalars: false };
        serde_saphyr::to_io_writer_with_options(&mut out, self, options).map_err(|error| match error {
            serde_saphyr::ser::Error::IO { error } => error,
            other => io::Error::other(other),
        })?;
        out.flush()
    }
}

/// Writes the bytes that [`Ir::seal`] and [`Ir::write_json`] would give, if `head` had these nodes and relationships.
/// Each is a count, and a function that builds one by its position. Only a few chunks of them exist at a time.
pub fn write_json_streamed(
    head: &Ir,
    nodes: (usize, &(dyn Fn(usize) -> Node + Sync)),
    relationships: (usize, &(dyn Fn(usize) -> Relationship + Sync)),
    out: &mut dyn io::Write,
) -> io::Result<()> {
    Pass { out: Some(out), hash: Some(Sha256::new()) }.run(head, nodes, relationships).map(drop)
}

/// The RFC 8785 form of a value.
pub fn canonical_json(value: &Value) -> Vec<u8> {
    let mut encoder = Encoder::<Canonical>::default();
    encoder.encode(value);
    encoder.out
}

/// The digest of a document as it was read, unknown fields included.
pub(crate) fn digest_of(document: &crate::Map<Value>) -> Text {
    let mut document = document.clone();
    document.remove("state");
    if let Some(Value::Map(manifest)) = document.get_mut("manifest") {
        manifest.remove("digest");
    }
    sha256_digest(&Sha256::digest(canonical_json(&Value::Map(document))))
}

/// We write nothing that we would refuse to read.
fn check_depth(depth: usize) -> io::Result<()> {
    if depth > MAX_DEPTH { Err(io::Error::new(io::ErrorKind::InvalidInput, too_deep())) } else { Ok(()) }
}

/// Takes only the bytes that it has left.
pub(crate) struct Expecting<'t>(pub &'t [u8]);

impl io::Write for Expecting<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.strip_prefix(bytes).ok_or(io::ErrorKind::InvalidData)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The value of a top-level field.
trait Section {
    fn readable(&self, encoder: &mut Encoder<Readable>);
    fn canonical(&self, encoder: &mut Encoder<Canonical>);
}

impl<T: Serialize> Section for T {
    fn readable(&self, encoder: &mut Encoder<Readable>) {
        encoder.encode(self);
    }

    fn canonical(&self, encoder: &mut Encoder<Canonical>) {
        encoder.encode(self);
    }
}

type Field<'d> = Option<(&'static str, &'d dyn Section)>;

macro_rules! fields {
    ($($name:ident),*) => {
        [$((!$name.is_omitted()).then_some((stringify!($name), $name as &dyn Section))),*]
    };
}

/// One pass over a document, which writes it, hashes it, or both.
struct Pass<'o> {
    out: Option<&'o mut dyn io::Write>,
    hash: Option<Sha256>,
}

impl Pass<'_> {
    fn run_whole(self, ir: &Ir) -> io::Result<Option<Text>> {
        self.run(ir, (ir.nodes.len(), |at| &ir.nodes[at]), (ir.relationships.len(), |at| &ir.relationships[at]))
    }

    /// Gives the digest, if it hashes.
    fn run<N: Borrow<Node>, R: Borrow<Relationship>>(
        mut self,
        head: &Ir,
        nodes: (usize, impl Fn(usize) -> N + Sync),
        relationships: (usize, impl Fn(usize) -> R + Sync),
    ) -> io::Result<Option<Text>> {
        // Every field is named, so that a new one cannot be forgotten.
        let Ir {
            ir_version,
            manifest,
            requires,
            description,
            metadata,
            types,
            functions,
            repositories,
            inputs,
            nodes: _,
            relationships: _,
            open_requirements,
            groups,
            policies,
            workflows,
            invariants,
            substitution,
            outputs,
            state,
        } = head;
        let mut manifest: Manifest = manifest.clone();
        let stated_digest = manifest.digest.take();

        self.emit(format!("{{\n  \"ir_version\": {}", Value::from(ir_version.clone())).as_bytes(), b"{")?;
        self.write(&fields![requires, description, metadata, types, functions, repositories, inputs])?;
        self.hash(&fields![description, functions, groups, inputs, invariants], "", ",");
        self.hash(&[Some(("ir_version", ir_version))], "", ",");
        self.hash(&[Some(("manifest", &manifest))], "", "");
        self.hash(&fields![metadata], ",", "");
        self.entities::<Node, _>("nodes", nodes)?;
        self.hash(&fields![open_requirements, outputs, policies], ",", "");
        self.entities::<Relationship, _>("relationships", relationships)?;
        self.hash(&fields![repositories, requires, substitution, types, workflows], ",", "");
        self.write(&fields![open_requirements, groups, policies, workflows, invariants, substitution, outputs])?;

        manifest.digest =
            self.hash.take().map(|hash| sha256_digest(&hash.chain_update("}").finalize())).or(stated_digest);
        self.write(&[Some(("manifest", &manifest))])?;
        self.write(&fields![state])?;
        self.emit(b"\n}\n", b"")?;
        self.out.map_or(Ok(()), |out| out.flush())?;
        Ok(manifest.digest)
    }

    fn emit(&mut self, text: &[u8], canonical: &[u8]) -> io::Result<()> {
        if let Some(hash) = &mut self.hash {
            hash.update(canonical);
        }
        self.out.as_mut().map_or(Ok(()), |out| out.write_all(text))
    }

    fn write(&mut self, fields: &[Field<'_>]) -> io::Result<()> {
        let Some(out) = &mut self.out else { return Ok(()) };
        let mut encoder = Encoder::<Readable>::default();
        encoder.layout.depth = 1;
        for (name, value) in fields.iter().flatten() {
            encoder.out.extend_from_slice(format!(",\n  \"{name}\": ").as_bytes());
            value.readable(&mut encoder);
        }
        check_depth(encoder.layout.deepest)?;
        out.write_all(&encoder.out)
    }

    fn hash(&mut self, fields: &[Field<'_>], before: &str, after: &str) {
        let Some(hash) = &mut self.hash else { return };
        for (name, value) in fields.iter().flatten() {
            let mut encoder = Encoder::<Canonical>::default();
            value.canonical(&mut encoder);
            hash.update(format!("{before}\"{name}\":"));
            hash.update(encoder.out);
            hash.update(after);
        }
    }

    fn entities<T: Serialize, E: Borrow<T>>(
        &mut self,
        name: &str,
        (count, build): (usize, impl Fn(usize) -> E + Sync),
    ) -> io::Result<()> {
        if count == 0 {
            return Ok(());
        }
        self.emit(format!(",\n  \"{name}\": [").as_bytes(), format!(",\"{name}\":[").as_bytes())?;
        let writes = self.out.is_some();
        let hashes = self.hash.is_some();
        let last_size = AtomicUsize::new(0);
        let encode = |chunk: usize| {
            let mut text = Encoder::<Readable>::default();
            let mut canonical = Encoder::<Canonical>::default();
            text.layout.depth = 2;
            let size = last_size.load(Relaxed) * 9 / 8;
            text.out.reserve(if writes { size } else { 0 });
            canonical.out.reserve(if hashes { size } else { 0 });
            for at in chunk * CHUNK_LENGTH..count.min((chunk + 1) * CHUNK_LENGTH) {
                let entity = build(at);
                let comma: &[u8] = if at == 0 { b"" } else { b"," };
                if writes {
                    text.out.extend_from_slice(comma);
                    text.layout.new_line(&mut text.out);
                    text.encode(entity.borrow());
                }
                if hashes {
                    canonical.out.extend_from_slice(comma);
                    canonical.encode(entity.borrow());
                }
            }
            last_size.store(text.out.len().max(canonical.out.len()), Relaxed);
            (text, canonical.out)
        };
        let chunks = count.div_ceil(CHUNK_LENGTH);
        crate::chunks::in_order(chunks, crate::chunks::cores, encode, |(text, canonical)| {
            check_depth(text.layout.deepest)?;
            self.emit(&text.out, &canonical)
        })?;
        self.emit(b"\n  ]", b"]")
    }
}
