package dev.belfry.sql.extension;

import com.google.common.collect.MapMaker;
import dev.belfry.api.BelfryException;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Report;
import dev.belfry.slots.extension.Edition;
import dev.belfry.slots.extension.ExtensionPoint;
import dev.belfry.slots.extension.ExtensionStatus;
import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.catalog.AvailableExtension;
import dev.belfry.sql.catalog.Catalog;
import dev.belfry.sql.catalog.ExtensionLease;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.SearchPath;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one extension point of SQL, which all engines of this class loader share. It starts with what
 * {@link ServiceLoader} finds, which under OSGi is nothing.
 */
public final class InstalledExtensions {
  /** Whatever keeps something that was derived from the extensions. */
  public interface Cache {
    /** Lets go of it. Any thread may call this. */
    void invalidate();
  }

  private static final Logger LOG = LoggerFactory.getLogger(InstalledExtensions.class);
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(10);

  /** How long a bundle may take from its stop to its start before its functions count as gone. */
  private static final Duration UPDATE_GRACE = Duration.ofSeconds(2);

  private static final Set<Cache> CACHES =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  /** The symbolic name and version of each extension's bundle, where there are bundles. */
  public static final Map<SqlExtension, List<String>> BUNDLES =
      new MapMaker().weakKeys().makeMap();

  public static final ExtensionPoint<SqlExtension, Catalog> POINT = new ExtensionPoint<>(
      "SQL extension",
      Catalog.CORE,
      InstalledExtensions::combine,
      DRAIN_LIMIT,
      () -> CACHES.forEach(Cache::invalidate));

  static {
    POINT.startWith(InstalledExtensions::discover);
  }

  private InstalledExtensions() {}

  private static Catalog combine(Catalog others, SqlExtension extension, LeaseCount leases) {
    List<String> bundle = BUNDLES.get(extension);
    return bundle == null
        ? others.with(extension, leases)
        : others.with(
            extension,
            AvailableExtension.inBundle(extension, bundle.get(0), bundle.get(1)),
            leases);
  }

  private static void discover(BiConsumer<String, SqlExtension> receiver) {
    Iterator<SqlExtension> found = ServiceLoader.load(
            SqlExtension.class, InstalledExtensions.class.getClassLoader())
        .iterator();
    for (boolean more = true; more; ) {
      try {
        more = found.hasNext();
        if (more) {
          SqlExtension extension = found.next();
          receiver.accept(extension.name(), extension);
        }
      } catch (ServiceConfigurationError | RuntimeException | LinkageError e) {
        LOG.warn("a SQL extension is refused: {}", e.toString());
      }
    }
  }

  public static void add(SqlExtension extension) {
    POINT.add(extension.name(), extension);
  }

  /** The first extension in service that is also of a kind, if there is one. */
  public static <T> @Nullable T serving(Class<T> kind) {
    return POINT.statuses().stream()
        .filter(status -> status.state() == ExtensionStatus.State.SERVING)
        .map(ExtensionStatus::extension)
        .filter(kind::isInstance)
        .map(kind::cast)
        .findFirst()
        .orElse(null);
  }

  /** The extensions, in the words and columns of {@code Management.plugins}. */
  public static Report report() {
    Report.Builder report = Report.builder("slot", "plugin", "state", "bundle", "version", "note");
    for (ExtensionStatus<SqlExtension> status : POINT.statuses()) {
      List<String> bundle = BUNDLES.getOrDefault(status.extension(), List.of("", ""));
      String state = switch (status.state()) {
        case SERVING -> "in use";
        case HIDDEN -> "hidden";
        case REFUSED -> "failed";
      };
      report.row("sql", status.name(), state, bundle.get(0), bundle.get(1), status.reason());
    }
    return report.build();
  }

  /** Has a cache invalidated at each change, for as long as something else keeps it alive. */
  public static void watch(Cache cache) {
    CACHES.add(cache);
  }

  /**
   * Does work that looks names up, with every extension leased. If it fails for lack of one that is
   * being updated, it is done again once the new version has come. Without {@code waits}, such a
   * failure gives null instead.
   */
  public static <T> @Nullable T withCatalog(
      Supplier<? extends ReadTransaction> transaction,
      boolean waits,
      Function<StatementCatalog, T> work) {
    return withCatalog(transaction, () -> SearchPath.PUBLIC, waits, work);
  }

  /** The same along a session's search path. */
  public static <T> @Nullable T withCatalog(
      Supplier<? extends ReadTransaction> transaction,
      Supplier<SearchPath> path,
      boolean waits,
      Function<StatementCatalog, T> work) {
    while (true) {
      ExtensionLease extensions = new ExtensionLease(POINT);
      StatementCatalog catalog = new StatementCatalog(extensions, transaction, path);
      BelfryException failure;
      try (extensions) {
        return work.apply(catalog);
      } catch (BelfryException e) {
        failure = e;
      }
      boolean mayCome = catalog.hasMissed() && extensions.isTaken();
      if (mayCome && !waits) {
        return null;
      }
      if (!mayCome || !awaitUpdate(extensions.edition())) {
        throw failure;
      }
    }
  }

  /**
   * Calls the scalar function that takes just these types. It needs no transaction, so a scan's
   * worker may.
   */
  public static @Nullable Object call(
      String function, List<SqlType> types, List<Object> arguments, CallContext caller) {
    Edition<Catalog> edition = POINT.lease();
    try {
      for (Routine routine : edition.combined().functions(function)) {
        if (routine.body() instanceof Routine.Scalar scalar
            && routine.parameters().equals(types)) {
          return scalar.method().call(caller, arguments.toArray());
        }
      }
      throw SqlError.UNKNOWN_FUNCTION.because(
          "no extension has a scalar function " + function + " that takes just " + types);
    } finally {
      LeaseCount.releaseAll(edition.leases());
    }
  }

  /** Waits briefly for an extension that is being updated. True if there is a later edition. */
  public static boolean awaitUpdate(long edition) {
    try {
      return POINT.awaitLaterThan(edition, UPDATE_GRACE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
