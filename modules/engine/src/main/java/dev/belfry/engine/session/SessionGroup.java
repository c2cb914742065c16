package dev.belfry.engine.session;

/** The sessions of one user of an engine, such as a bundle, which end together. Thread-safe. */
public final class SessionGroup {
  /** What a session that has no label of its own is shown as. */
  final String label;

  volatile boolean closed;

  public SessionGroup(String label) {
    this.label = label;
  }
}
