package dev.belfry.index.memory;

/** A version with the engine's metadata. */
final class Checkpoint {
  final Version version;
  final byte[] metadata;

  Checkpoint(Version version, byte[] metadata) {
    this.version = version;
    this.metadata = metadata;
  }
}
