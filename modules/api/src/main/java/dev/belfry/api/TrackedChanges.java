package dev.belfry.api;

import java.util.Set;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/** What a {@link ChangeTracker} has collected, as one net change. For one thread at a time. */
@ProviderType
public interface TrackedChanges extends AutoCloseable {

  /** The state after the changes. It ends with them, unless it is shared. */
  DatabaseSnapshot snapshot();

  /** How many commits have changed the tables. */
  int commits();

  /** Whether anything in the database may have been created, altered, dropped or granted. */
  boolean hasDefinitions();

  /** The OIDs of the watched tables whose rows may have changed. */
  Set<Long> tables();

  /**
   * Passes on the rows that one of those tables has lost and gained. An update does both. It may
   * wait for the disk.
   *
   * @return false if they cannot all be told, as after a truncation or a very large change. The
   *     table must then be read again.
   */
  boolean read(long tableOid, Consumer<Row> lost, Consumer<Row> gained);

  /** Lets go of the states before and after. May be called again. */
  @Override
  void close();
}
