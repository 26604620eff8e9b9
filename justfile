set positional-arguments

# Install what the tests need, then run format, lint and every test, or with --changed those for your change
test *flags:
    cargo xtask test "$@"

# Run a task on a copy of examples/shop with a real model
demo *task:
    cargo xtask demo "$@"

# Build and start the studio
studio *flags:
    cargo xtask studio "$@"

# Measure a part against its peers, such as `just bench guard`
bench *part:
    cargo xtask bench "$@"

# Rewrite the generated docs
docs:
    cargo xtask docs

# Make the archive and the npm packages in target/dist
dist:
    cargo xtask dist
