package dev.belfry.raft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.io.Checksums;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.io.DiskFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Who this member is, as the file {@code member} says. It is replaced as a whole, and is the first
 * thing in the folder, which comes into being with it. Thread-safe.
 *
 * <pre>
 * belfry 1
 * CLUSTER-ID NAME STANDING MARK'S-TERM MARK'S-INDEX MARK'S-COMMIT
 * CRC-32C of the lines above
 * </pre>
 */
final class MemberFile {
  private static final String NAME = "member";
  private static final String DRAFT = ".new";
  private static final int VERSION = 1;
  private static final Pattern HEAD = Pattern.compile("belfry (\\d{1,9})\n");

  enum Standing {
    /** It is a cluster's only member, and takes no writes until it has added the others. */
    FOUNDING,
    /** The others count on a log that it has lost, so it does not vote until it has caught up. */
    REFILLING,
    MEMBER
  }

  final String cluster;

  private final Path folder;
  private final String node;
  private volatile Standing standing;
  private volatile SnapshotMark mark;

  private MemberFile(
      Path folder, String cluster, String node, Standing standing, SnapshotMark mark) {
    this.folder = folder;
    this.cluster = cluster;
    this.node = node;
    this.standing = standing;
    this.mark = mark;
  }

  static MemberFile create(
      Path folder, String cluster, String node, Standing standing, SnapshotMark mark) {
    MemberFile file = new MemberFile(folder, cluster, node, standing, mark);
    try {
      Directory data = Directory.of(requireNonNull(folder.toAbsolutePath().getParent()));
      String draft = folder.getFileName() + DRAFT;
      file.write(data.child(draft), standing, mark);
      data.rename(draft, folder.getFileName().toString());
      data.flush();
      return file;
    } catch (IOException e) {
      throw DiskErrors.failed("create " + folder, e);
    }
  }

  /** Null if there is no such folder. Fails if it is another member's, newer or damaged. */
  static @Nullable MemberFile read(Path folder, String node) {
    if (!Files.exists(folder)) {
      return null;
    }
    Path path = folder.resolve(NAME);
    List<String> words = Splitter.on(' ').splitToList(readSealed(path));
    if (!words.get(1).equals(node)) {
      throw new BelfryException(
          SqlState.WRONG_STATE,
          "%s is the directory of member \"%s\", but belfry.node is \"%s\". Nothing was changed."
              .formatted(folder.getParent(), words.get(1), node));
    }
    SnapshotMark mark = new SnapshotMark(
        Long.parseLong(words.get(3)), Long.parseLong(words.get(4)), Long.parseLong(words.get(5)));
    return new MemberFile(folder, words.get(0), node, Standing.valueOf(words.get(2)), mark);
  }

  Standing standing() {
    return standing;
  }

  SnapshotMark mark() {
    return mark;
  }

  /** Where Ratis keeps its files. */
  Path ratisFolder() {
    return folder.resolve(cluster);
  }

  synchronized void becomeMember() throws IOException {
    write(Directory.of(folder), Standing.MEMBER, mark);
    standing = Standing.MEMBER;
  }

  /** Does nothing if it has a later one. */
  synchronized void advanceTo(SnapshotMark later) throws IOException {
    if (later.index() > mark.index()) {
      write(Directory.of(folder), standing, later);
      mark = later;
    }
  }

  private void write(Directory directory, Standing stands, SnapshotMark at) throws IOException {
    String text = String.join(
        " ", cluster, node, stands.name(), "" + at.term(), "" + at.index(), "" + at.commitNumber());
    byte[] bytes = sealed(text).getBytes(UTF_8);
    try (DiskFile file = directory.create(NAME + DRAFT)) {
      file.write(0, bytes, 0, bytes.length);
      file.flush();
    }
    directory.rename(NAME + DRAFT, NAME);
    directory.flush();
  }

  private static String readSealed(Path path) {
    String whole;
    try {
      whole = new String(Files.readAllBytes(path), UTF_8);
    } catch (IOException e) {
      throw DiskErrors.failed("read " + path, e);
    }
    Matcher head = HEAD.matcher(whole);
    if (head.lookingAt() && Integer.parseInt(head.group(1)) > VERSION) {
      throw DiskErrors.newerFormat(path.toString(), Integer.parseInt(head.group(1)), VERSION);
    }
    String text = whole.lines().skip(1).findFirst().orElse("");
    if (!whole.equals(sealed(text))) {
      throw DiskErrors.damaged(path.toString(), 0, "its checksum is wrong");
    }
    return text;
  }

  private static String sealed(String text) {
    String body = "belfry " + VERSION + "\n" + text + "\n";
    byte[] bytes = body.getBytes(UTF_8);
    return body + "%08x\n".formatted(Checksums.of(bytes, 0, bytes.length));
  }
}
