//! Generates the messages that `wire.rs` fills. `protox` compiles the protos, so no `protoc` is needed.

/// The package's link to `protos/`, which is the only copy that a source distribution holds.
const PROTOS: &str = "../../python/unseen/protos";
const MESSAGES: [&str; 5] =
    ["Grading", "Candidate", "Verdict", "AttemptResult", "SubmitAttemptsResponse"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut protos = protox::compile(["unseen/v1/attempt.proto"], [PROTOS])?;
    protos.file.retain(|file| file.package() == "unseen.v1");
    for file in &mut protos.file {
        println!("cargo::rerun-if-changed={PROTOS}/{}", file.name());
        file.message_type.retain(|message| MESSAGES.contains(&message.name()));
        file.source_code_info = None;
    }
    // Sorted maps, so that a verdict always has the same bytes.
    Ok(prost_build::Config::new().btree_map(["."]).compile_fds(protos)?)
}
