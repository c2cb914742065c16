package dev.belfry.sql.session;

import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.syntax.Parser;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Loads SQL's classes on a second thread, while a new JVM opens its first engine. Thread-safe. */
public final class SqlPreloader implements Runnable {
  /** With no more, the main thread and the compilers leave none for work that may not be needed. */
  private static final int BUSY_CORES = 2;

  private static final AtomicBoolean STARTED = new AtomicBoolean();
  private static final CompletableFuture<Void> CORE_LOADED = new CompletableFuture<>();

  private SqlPreloader() {}

  /** Does nothing the second time. */
  public static void start() {
    if (!STARTED.getAndSet(true)) {
      Thread thread = new Thread(new SqlPreloader(), "belfry-preloader");
      thread.setDaemon(true);
      thread.start();
    }
  }

  /** Call it before using SQL: the core's types refer to each other while they are initialized. */
  public static void awaitCore() {
    CORE_LOADED.join();
  }

  @Override
  public void run() {
    try {
      var unusedPoint = InstalledExtensions.POINT;
      var unusedTree = Parser.parse("SELECT 1", bytes -> {});
    } finally {
      CORE_LOADED.complete(null);
    }
    if (Runtime.getRuntime().availableProcessors() > BUSY_CORES) {
      InstalledExtensions.POINT.current();
    }
  }
}
