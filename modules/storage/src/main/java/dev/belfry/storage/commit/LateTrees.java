package dev.belfry.storage.commit;

import java.util.Map;

/**
 * Trees of a commit that continue from what was committed last, and so cannot be built in advance.
 * The commits that would change what they continue from wait until theirs has ended.
 */
public interface LateTrees {
  /** Whether another commit must wait. Is called by the leaders of groups, so it must be quick. */
  boolean conflictsWith(Commit other);

  /** Builds the trees, by id, and gives up its hold on them. */
  Map<Long, BulkTree> build(Version newest);
}
