//! A real ONNX model of 90 MB: Xenova's export of the sentence-transformers model all-MiniLM-L6-v2.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::python;

const SHA256: &str = "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e";

const DOWNLOAD: &str = r#"
import hashlib, sys
from huggingface_hub import hf_hub_download

path = hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx", local_dir=sys.argv[1])
print(hashlib.file_digest(open(path, "rb"), "sha256").hexdigest(), end="")
"#;

/// The model's file. Every check shares it, so edit only a copy.
pub fn model() -> Result<PathBuf> {
    let folder = crate::install("minilm", SHA256, "access to Hugging Face", |folder| {
        let hub = python::environment("hub", &["huggingface_hub==2.8.0"])?;
        let digest = String::from_utf8(crate::output(hub.script(DOWNLOAD).arg(folder))?)?;
        ensure!(digest == SHA256, "the download has SHA-256 {digest}, not {SHA256}");
        Ok(())
    })?;
    Ok(folder.join("onnx/model.onnx"))
}
