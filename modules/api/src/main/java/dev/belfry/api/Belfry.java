package dev.belfry.api;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.osgi.annotation.versioning.ProviderType;

/**
 * An open data directory. Thread-safe. Outside OSGi it comes from {@link #open}. Under OSGi it is a
 * service, of which each bundle gets its own: the sessions that come from that one close when the
 * bundle stops, and {@link #close} does nothing.
 */
@ProviderType
public interface Belfry extends AutoCloseable {
  /** Opens a data directory with default settings. */
  static Belfry open(Path directory) {
    return open(directory, Settings.defaults());
  }

  /**
   * Opens a data directory, creating it if it is new or empty, with the engine and plugins on the
   * class path or module path. Fails with {@link SqlState#IN_USE} if it is already open.
   */
  static Belfry open(Path directory, Settings settings) {
    return Provider.find().open(directory, settings);
  }

  /** Opens an empty engine that touches no disk, and whose data ends with it. */
  static Belfry openInMemory() {
    return MemoryDirectory.create().open(Settings.defaults());
  }

  /**
   * The database of this name; a new directory has one, named {@code belfry}. Fails with
   * {@link SqlState#UNKNOWN_DATABASE}.
   */
  Database database(String name);

  /** The names of the databases, sorted, without Belfry's own {@code belfry.system}. */
  List<String> databases();

  /**
   * By its name, the number of each of those databases, which no earlier or later one has. It costs
   * a few memory reads, and the instance stays the same until one is created or dropped.
   */
  Map<String, Long> databaseIds();

  /** Creates a database, durably. Fails with {@link SqlState#DUPLICATE_DATABASE}. */
  Database createDatabase(String name);

  /**
   * Creates a database as a copy of another, durably: its definitions, rows, sequences and retained
   * channels as of one commit. The template stays in use meanwhile. An interrupt ends the copying
   * with {@link SqlState#CANCELLED}.
   */
  default Database createDatabase(String name, String template) {
    return createDatabase(name, template, () -> {
      if (Thread.currentThread().isInterrupted()) {
        throw new BelfryException(SqlState.CANCELLED, "the copy was interrupted");
      }
    });
  }

  /** The same, calling {@code checkStop} now and then, which may throw to leave nothing behind. */
  Database createDatabase(String name, String template, Runnable checkStop);

  /** Removes a database with its tables. Fails with {@link SqlState#IN_USE} if it has sessions. */
  void dropDatabase(String name);

  /** What an operator sees and does. */
  Management management();

  /** What bounds its heap. */
  MemoryBudget memory();

  /** The settings that it was opened with, and the changes that operators have stored. */
  Settings settings();

  /**
   * Finishes the commits under way, closes every session and frees the directory. Calls that are
   * waiting fail with {@link SqlState#CLOSED}. Does nothing the second time.
   */
  @Override
  void close();

  /** How {@link #open} finds the engine. Under OSGi it is a service. Thread-safe. */
  @ProviderType
  interface Provider {
    /** The one on the class path or module path. */
    static Provider find() {
      return ServiceLoader.load(Provider.class, Belfry.class.getClassLoader())
          .findFirst()
          .orElseThrow(() -> new BelfryException(
              SqlState.WRONG_STATE,
              "no engine was found. Put belfry-engine on the class path or module path;"
                  + " under OSGi, use the Belfry service instead."));
    }

    /** Does the work of {@link Belfry#open(Path, Settings)}. */
    Belfry open(Path directory, Settings settings);

    /** Does the work of {@link MemoryDirectory#create}. */
    MemoryDirectory createMemoryDirectory();
  }
}
