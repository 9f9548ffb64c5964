"""What `init` writes: a sample project, and the files that build and publish it."""
