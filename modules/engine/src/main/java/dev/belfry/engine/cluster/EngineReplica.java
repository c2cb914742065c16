package dev.belfry.engine.cluster;

import dev.belfry.api.Database;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.CatalogChange.DropDatabase;
import dev.belfry.engine.catalog.CatalogChanges;
import dev.belfry.engine.catalog.CatalogFormat;
import dev.belfry.engine.management.Databases;
import dev.belfry.engine.management.TemporarySchemas;
import dev.belfry.engine.plugins.IndexSlot;
import dev.belfry.engine.retain.NotifyParticipant;
import dev.belfry.engine.session.Sessions;
import dev.belfry.notify.NotifyHub;
import dev.belfry.slots.Lease;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.log.Leadership;
import dev.belfry.spi.log.Replica;
import dev.belfry.storage.commit.Changes;
import dev.belfry.storage.commit.Participant;
import dev.belfry.storage.commit.Proposer;
import dev.belfry.storage.commit.Spools;
import dev.belfry.storage.commit.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/** The engine as a cluster's log drives it. */
public final class EngineReplica implements Replica, AutoCloseable {
  private final IndexSlot index;
  private final Proposer proposer;
  private final Sessions sessions;
  private final Participant.Decoder participants;
  private final Function<String, Database> databases;
  private final Spools spools;
  private final AtomicLong receivedDefinitions = new AtomicLong();

  /** Keeps entries and copies apart. */
  private final ReentrantLock applying = new ReentrantLock();

  public EngineReplica(
      IndexSlot index,
      Proposer proposer,
      Sessions sessions,
      NotifyHub hub,
      Function<String, Database> databases,
      Directory scratch) {
    this.index = index;
    this.proposer = proposer;
    this.sessions = sessions;
    this.participants = NotifyParticipant.decoder(hub);
    this.databases = databases;
    this.spools = new Spools(scratch);
  }

  @Override
  public long commitNumber() {
    return index.latest().commitNumber();
  }

  @Override
  public void apply(long entryIndex, ByteBuffer entry) {
    applying.lock();
    try {
      if (!proposer.applyIfOwn(entry, spools)) {
        index.run(storage -> {
          List<Changes> applied = storage.receiver(participants).apply(entryIndex, entry, spools);
          if (changeDefinitions(applied, Catalog.of(storage))) {
            receivedDefinitions.incrementAndGet();
          }
          if (applied.stream().anyMatch(EngineReplica::dropsDatabase)) {
            sessions.endInDroppedDatabases();
          }
        });
      }
    } finally {
      applying.unlock();
    }
  }

  @Override
  public Flushed flush() {
    try (Lease<Storage> lease = index.lease()) {
      return new Flushed(
          lease.instance().receiver(participants).flush(), spools.firstNeededIndex());
    }
  }

  @Override
  public void writeCopy(OutputStream out) throws IOException {
    try (Lease<Storage> lease = index.lease()) {
      lease.instance().copier(CatalogFormat::decode).write(out);
    }
  }

  @Override
  public void replaceBy(InputStream copy) throws IOException {
    applying.lock();
    try (Lease<Storage> lease = index.lease()) {
      lease.instance().copier(CatalogFormat::decode).replaceBy(copy, sessions::endForCopy);
    } finally {
      receivedDefinitions.incrementAndGet();
      applying.unlock();
    }
  }

  @Override
  public void lead(Leadership leadership) {
    Catalog inherited = Catalog.of(index.latest());
    sessions.noteChannelsOf(inherited);
    index.run(storage -> proposer.lead(leadership, storage));
    TemporarySchemas.sweep(inherited, databases);
  }

  @Override
  public void follow() {
    sessions.endWithLeadership();
  }

  @Override
  public Optional<String> fault() {
    return index.latest().fault();
  }

  long receivedDefinitions() {
    return receivedDefinitions.get();
  }

  @Override
  public void close() {
    spools.close();
  }

  private static boolean dropsDatabase(Changes commit) {
    return commit.metadata() instanceof CatalogChanges catalog
        && catalog.steps().stream().anyMatch(DropDatabase.class::isInstance);
  }

  /** Users are rows of the engine's own database. */
  private static boolean changeDefinitions(List<Changes> commits, Catalog catalog) {
    if (commits.isEmpty()) {
      return false;
    }
    Set<Long> userTrees = new HashSet<>();
    catalog
        .findDatabase(Databases.INTERNAL)
        .ifPresent(internal ->
            internal.tables().values().forEach(table -> userTrees.addAll(table.treeIds())));
    return commits.stream()
        .anyMatch(commit -> commit.metadata() != null
            || !commit.deltas().isEmpty()
            || commit.trees().stream().anyMatch(tree -> userTrees.contains(tree.treeId())));
  }
}
