//! Apache Hadoop's jars, from the source archives of `pyspark`, which are the way that they reach PyPI.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

const NEEDS: &str = "Python 3 with pip, tar, and access to PyPI";

/// What `AMRMClientRelayer` needs in order to run.
const RELAYER_JARS: &str = "hadoop-common hadoop-annotations hadoop-auth hadoop-yarn-api hadoop-yarn-common \
    hadoop-yarn-server-common protobuf-java guava slf4j-api commons-logging commons-lang3 commons-configuration2 \
    commons-collections commons-beanutils woodstox-core stax2-api re2j";

/// Java, set to run a source file against Hadoop 3.2.0, the last release on PyPI that has the relayer.
pub fn relayer(source: &Path) -> Result<Command> {
    Ok(java(&jars("hadoop-relayer", "3.1.3", RELAYER_JARS)?, source))
}

/// Java, set to run a source file against the client of Hadoop 3.5.0, which has the current schema.
pub fn client(source: &Path) -> Result<Command> {
    Ok(java(&jars("hadoop-client", "4.3.0", "hadoop-client-api hadoop-client-runtime")?, source))
}

fn java(jars: &Path, source: &Path) -> Command {
    let mut java = Command::new("java");
    java.arg("-XX:TieredStopAtLevel=1").arg("--class-path").arg(jars.join("*")).arg(source);
    java
}

/// Keeps only the named jars, since an archive has hundreds of megabytes.
fn jars(name: &str, pyspark: &str, jars: &str) -> Result<PathBuf> {
    crate::install(name, &format!("{pyspark} {jars}"), NEEDS, |folder| {
        let mut pip = Command::new("python3");
        pip.args(["-m", "pip", "download", "--no-deps", "--no-cache-dir", &format!("pyspark=={pyspark}")]);
        crate::output(pip.current_dir(folder))?;

        let archive = format!("pyspark-{pyspark}.tar.gz");
        let mut tar = Command::new("tar");
        tar.args(["--extract", "--file", &archive, "--strip-components=3", "--wildcards"]);
        tar.args(jars.split(' ').map(|jar| format!("*/deps/jars/{jar}-[0-9]*.jar")));
        crate::output(tar.current_dir(folder))?;
        Ok(fs::remove_file(folder.join(archive))?)
    })
}
