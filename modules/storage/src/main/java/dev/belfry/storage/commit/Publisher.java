package dev.belfry.storage.commit;

/** Acts for the commits' {@link Participant}s. It is called for one group at a time. */
public interface Publisher {
  /** Begins a group that follows this version. */
  Group begin(Version current);

  /** One group's way through the pipeline. */
  interface Group {
    /**
     * Is shown each commit in order before it is logged, and may add to its changes unless it
     * {@linkplain Commit#isReplicated is replicated}. In a cluster the leader shows a commit to one
     * group that is never published, and then every member shows its replicated form to another.
     */
    void add(Commit commit);

    /** Runs {@code makeVisible}, and only then lets anybody hear of the group. It cannot fail. */
    void publish(Runnable makeVisible);
  }
}
