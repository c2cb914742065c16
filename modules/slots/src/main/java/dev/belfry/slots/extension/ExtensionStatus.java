package dev.belfry.slots.extension;

/**
 * What has become of an extension.
 *
 * @param reason why it is refused; empty in any other state
 * @param <E> the kind of extension
 */
public record ExtensionStatus<E>(String name, E extension, State state, String reason) {
  /** Whether it is part of the edition. */
  public enum State {
    SERVING,
    /** A later one of its name serves. */
    HIDDEN,
    REFUSED
  }
}
