package dev.belfry.raft;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.jspecify.annotations.Nullable;

/**
 * Shows Ratis the {@link SnapshotMark} as a snapshot, whose one file holds the commit number. That
 * file is only for sending, since Ratis does not flush one that it receives: the mark that counts
 * is in the {@link MemberFile}. Thread-safe.
 */
final class MarkStorage implements StateMachineStorage {
  private final MemberFile file;
  private volatile @Nullable Path folder;
  private volatile @Nullable SnapshotInfo shown;
  private volatile SnapshotMark offered = SnapshotMark.NONE;

  MarkStorage(MemberFile file) {
    this.file = file;
  }

  static SnapshotMark markOf(InstallSnapshotRequestProto request) {
    var chunk = request.getSnapshotChunk();
    return new SnapshotMark(
        chunk.getTermIndex().getTerm(),
        chunk.getTermIndex().getIndex(),
        Longs.fromByteArray(chunk.getFileChunks(0).getData().toByteArray()));
  }

  /** Says whether it is later than the one that there was. */
  synchronized boolean advanceTo(SnapshotMark mark) throws IOException {
    if (mark.index() <= file.mark().index()) {
      return false;
    }
    file.advanceTo(mark);
    showKept();
    return true;
  }

  /** Notes the leader's mark, which the replica has reached, before Ratis is told of it. */
  void offer(SnapshotMark mark) {
    offered = mark;
  }

  /** Keeps that without showing it, since Ratis refuses a snapshot that it seems to have. */
  synchronized void keepOffered() {
    try {
      file.advanceTo(offered);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  synchronized void showKept() throws IOException {
    SnapshotMark mark = file.mark();
    if (mark.index() < 0) {
      return;
    }
    Path path = requireNonNull(folder).resolve("mark-" + mark.index());
    Files.write(path, Longs.toByteArray(mark.commitNumber()));
    shown = new SingleFileSnapshotInfo(new FileInfo(path, null), mark.termIndex());
    try (DirectoryStream<Path> older =
        Files.newDirectoryStream(path.getParent(), one -> !one.equals(path))) {
      for (Path one : older) {
        Files.deleteIfExists(one);
      }
    }
  }

  @Override
  public void init(RaftStorage storage) throws IOException {
    folder =
        Files.createDirectories(storage.getStorageDir().getStateMachineDir().toPath());
    showKept();
  }

  @Override
  public @Nullable SnapshotInfo getLatestSnapshot() {
    return shown;
  }

  /** Never called: a cluster is not formatted again. */
  @Override
  public void format() {}

  /** Each mark has deleted the one before. */
  @Override
  public void cleanupOldSnapshots(SnapshotRetentionPolicy policy) {}
}
