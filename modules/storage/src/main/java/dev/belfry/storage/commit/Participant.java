package dev.belfry.storage.commit;

/** What a commit carries besides its changes, for the {@link Publisher} to act on. */
public interface Participant {
  /** About the most that it may add to the commit's log record. */
  int bytes();

  /** Takes back what it has prepared, since the commit has failed. */
  void abort();
}
