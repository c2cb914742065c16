package dev.belfry.raft;

/** The types of request between members, and what each carries. */
final class Request {
  /** Nothing. The answer is an {@link Introduction}. */
  static final int INTRODUCE = 1;

  /** The cluster's id. A copy of the data follows the empty answer, and ends the link. */
  static final int COPY = 2;

  /** Ratis's own message. Its answer follows the {@link VoteGuard}'s promise in nanoseconds (8). */
  static final int APPEND_ENTRIES = 3;

  // Ratis's own messages, both ways.
  static final int REQUEST_VOTE = 4;
  static final int INSTALL_SNAPSHOT = 5;
  static final int START_ELECTION = 6;

  private Request() {}
}
