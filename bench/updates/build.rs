fn main() -> Result<(), wiretree_build::Error> {
    wiretree_build::Config::new().file("tally.proto").compile()
}
