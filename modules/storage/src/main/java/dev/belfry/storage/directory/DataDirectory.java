package dev.belfry.storage.directory;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.io.Directory;
import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A data directory that this process holds. Thread-safe.
 *
 * <p>The manifest is the first file written and the only one that says where the data is. So a
 * directory without one is either new or not ours, and a store that it does not name is the rest of
 * an unfinished creation or swap.
 */
public final class DataDirectory implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(DataDirectory.class);
  private static final String MANIFEST = "belfry.manifest";
  private static final String SETTINGS = "belfry.settings";
  private static final String LOCK = "belfry.lock";
  private static final String OWNER = "belfry.owner";
  private static final String LOG_FOLDER = "log";
  private static final String STORE_PREFIX = "index-";
  private static final String SCRATCH_FOLDER = "tmp";

  private final Directory root;
  private final Closeable lock;

  @GuardedBy("this")
  private Manifest manifest;

  @GuardedBy("this")
  private boolean manifestInDoubt;

  private DataDirectory(Directory root, Closeable lock, Manifest manifest) {
    this.root = root;
    this.lock = lock;
    this.manifest = manifest;
  }

  /** Takes a directory. One that is foreign, newer or held is refused and left as it is. */
  public static DataDirectory open(Directory root) throws IOException {
    if (root.exists(MANIFEST)) {
      SealedFile.read(root, MANIFEST);
    } else {
      refuseForeignFiles(root);
    }
    Closeable lock = root.tryLock(LOCK).orElseThrow(() -> inUse(root));
    try {
      restrictToOwner(root);
      if (!root.exists(MANIFEST)) {
        SealedFile.write(root, MANIFEST, Manifest.UNBORN.values());
      }
      root.flush(); // a killed process may have left the manifest's rename unflushed
      announceOwner(root);
      root.delete(SCRATCH_FOLDER);
      return new DataDirectory(root, lock, new Manifest(SealedFile.read(root, MANIFEST)));
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /** Takes a directory that holds nothing yet, for a backup to be written into. */
  public static DataDirectory openEmpty(Directory root) throws IOException {
    List<String> present =
        root.list().stream().filter(name -> !isSystemFile(name)).toList();
    if (!present.isEmpty()) {
      throw new BelfryException(
          SqlState.WRONG_STATE,
          "%s is not empty: it holds \"%s\". Name a new or empty directory."
              .formatted(root.location(), present.get(0)));
    }
    restrictToOwner(root);
    // No manifest until the end, so that half a backup is refused and never opens as empty.
    return new DataDirectory(
        root, root.tryLock(LOCK).orElseThrow(() -> inUse(root)), Manifest.UNBORN);
  }

  public String location() {
    return root.location();
  }

  public synchronized Manifest manifest() {
    return manifest;
  }

  /** Replaces the manifest. A failure may leave it {@linkplain #isManifestInDoubt in doubt}. */
  public synchronized void update(UnaryOperator<Manifest> change) throws IOException {
    Manifest changed = change.apply(manifest);
    SealedFile.draft(root, MANIFEST, changed.values());
    manifestInDoubt = true;
    SealedFile.install(root, MANIFEST);
    manifestInDoubt = false;
    manifest = changed;
  }

  /** Whether an update failed so late that a restart may find its manifest. */
  public synchronized boolean isManifestInDoubt() {
    return manifestInDoubt;
  }

  public Map<String, String> readSettings() throws IOException {
    return root.exists(SETTINGS) ? SealedFile.read(root, SETTINGS) : Map.of();
  }

  /** Replaces the stored settings. No key may hold an equals sign or a line break. */
  public void writeSettings(Map<String, String> settings) throws IOException {
    SealedFile.write(root, SETTINGS, settings);
  }

  public Directory log() throws IOException {
    return root.child(LOG_FOLDER);
  }

  public Directory store(int generation) throws IOException {
    return root.child(STORE_PREFIX + generation);
  }

  /** For files that no restart needs. */
  public Directory scratch() throws IOException {
    return root.child(SCRATCH_FOLDER);
  }

  /** The directory itself, in which the notification queue has a folder. */
  public Directory root() {
    return root;
  }

  public void deleteStore(int generation) throws IOException {
    root.delete(STORE_PREFIX + generation);
  }

  /** Deletes every store that the manifest does not name. */
  public void deleteOtherStores() throws IOException {
    String current = STORE_PREFIX + manifest().generation();
    for (String name : root.list()) {
      if (isStore(name) && !name.equals(current)) {
        root.delete(name);
      }
    }
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      root.delete(OWNER);
    }
  }

  /** Settings and bundles may be put in place before the first start. */
  private static void refuseForeignFiles(Directory root) throws IOException {
    for (String name : root.list()) {
      if (!name.startsWith("belfry.") && !name.equals("deploy") && !isSystemFile(name)) {
        throw new BelfryException(
            SqlState.WRONG_STATE,
            "%s is not a Belfry data directory: it holds \"%s\" but no %s. Nothing was changed."
                .formatted(root.location(), name, MANIFEST));
      }
    }
  }

  /** A volume's top may belong to another account, which must not keep Belfry from starting. */
  private static void restrictToOwner(Directory root) {
    try {
      root.restrictToOwner();
      for (String name : root.list()) {
        if (name.equals(LOG_FOLDER) || isStore(name)) {
          root.child(name).restrictToOwner(); // it may be a link to another disk
        }
      }
    } catch (IOException e) {
      LOG.warn("cannot close {} to other accounts: {}", root.location(), e.getMessage());
    }
  }

  private static boolean isStore(String name) {
    return name.matches(STORE_PREFIX + "\\d+");
  }

  private static boolean isSystemFile(String name) {
    return name.equals("lost+found") || name.equals(".DS_Store");
  }

  private static void announceOwner(Directory root) {
    try {
      SealedFile.write(
          root,
          OWNER,
          Map.of(
              "process", Long.toString(ProcessHandle.current().pid()),
              "user", System.getProperty("user.name", "unknown"),
              "since", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString()));
    } catch (IOException e) {
      // A full disk must not keep the data from being read.
      LOG.warn("cannot record who holds " + root.location() + ": " + e.getMessage());
    }
  }

  private static BelfryException inUse(Directory root) {
    String holder;
    try {
      Map<String, String> owner = SealedFile.read(root, OWNER);
      holder = "process %s of user %s since %s"
          .formatted(owner.get("process"), owner.get("user"), owner.get("since"));
    } catch (IOException | BelfryException stillStarting) {
      holder = "another process";
    }
    return new BelfryException(
        SqlState.IN_USE,
        "%s is in use by %s. Stop it, or use another directory."
            .formatted(root.location(), holder));
  }
}
