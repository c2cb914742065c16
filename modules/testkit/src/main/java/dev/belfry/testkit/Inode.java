package dev.belfry.testkit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A file or folder of a simulated disk: what a process sees, what has lasted, and the changes that
 * lie between the two. The disk's lock guards it.
 */
sealed interface Inode {
  /** A copy in which unflushed changes are still unflushed. One inode is copied only once. */
  Inode copy(Map<Inode, Inode> copies);

  /** Lets a random subset of the unflushed changes last, and forgets the others. */
  void loseUnflushed(Random random);

  /** Shows only what has lasted, here and below. */
  void losePower(Random random);

  void flush();

  /** A file's bytes. */
  final class File implements Inode {
    private static final int SECTOR_BYTES = 512;

    FileContent visible = new FileContent();
    FileContent durable = new FileContent();
    private final List<Change> unflushed = new ArrayList<>();

    /** A write to a range or, without a content, a truncation at {@code from}. */
    private record Change(@Nullable FileContent written, long from, long to) {}

    void write(long position, byte[] source, int offset, int length) {
      if (length > 0) {
        visible.write(position, source, offset, length);
        long end = position + length;
        unflushed.add(new Change(visible.part(position, end), position, end));
      }
    }

    void truncate(long size) {
      if (size < visible.size()) {
        visible.truncate(size);
        unflushed.add(new Change(null, size, size));
      }
    }

    @Override
    public void flush() {
      unflushed.forEach(this::keep);
      unflushed.clear();
      durable.truncate(visible.size());
      durable.growTo(visible.size());
    }

    @Override
    public void loseUnflushed(Random random) {
      // Losing all or nothing is likely on a real disk, and would be rare by tossing coins.
      int fate = random.nextInt(6);
      for (Change change : unflushed) {
        switch (fate < 2 ? fate : random.nextInt(3)) {
          case 0 -> {}
          case 1 -> keep(change);
          default -> tear(change, random);
        }
      }
      unflushed.clear();
    }

    private void keep(Change change) {
      if (change.written == null) {
        durable.truncate(change.from);
      } else {
        durable.take(change.written, change.from, change.to);
      }
    }

    private void tear(Change change, Random random) {
      for (long at = change.from; at < change.to; ) {
        long end = Math.min(change.to, at - at % SECTOR_BYTES + SECTOR_BYTES);
        if (random.nextBoolean()) {
          keep(new Change(change.written, at, end));
        }
        at = end;
      }
      if (random.nextBoolean()) {
        durable.growTo(change.to);
      }
    }

    @Override
    public void losePower(Random random) {
      loseUnflushed(random);
      visible = durable.copy();
    }

    @Override
    public Inode copy(Map<Inode, Inode> copies) {
      return copies.computeIfAbsent(this, original -> {
        File copy = new File();
        copy.visible = visible.copy();
        copy.durable = durable.copy();
        copy.unflushed.addAll(unflushed);
        return copy;
      });
    }
  }

  /** A directory's entries. */
  final class Folder implements Inode {
    final Map<String, Inode> visible = new TreeMap<>();
    private final Map<String, Inode> durable = new TreeMap<>();
    private final List<Move> unflushed = new ArrayList<>();

    /** Removes one name, adds another, or does both at once. */
    private record Move(@Nullable String from, @Nullable String to, Inode inode) {
      void applyTo(Map<String, Inode> entries) {
        if (from != null) {
          entries.remove(from, inode);
        }
        if (to != null) {
          entries.put(to, inode);
        }
      }
    }

    void move(@Nullable String from, @Nullable String to, Inode inode) {
      Move change = new Move(from, to, inode);
      change.applyTo(visible);
      unflushed.add(change);
    }

    /** Every file here and below, by path. */
    Map<String, File> files() {
      Map<String, File> files = new HashMap<>();
      visible.forEach((name, inode) -> {
        if (inode instanceof Folder folder) {
          folder.files().forEach((path, file) -> files.put(name + "/" + path, file));
        } else {
          files.put(name, (File) inode);
        }
      });
      return files;
    }

    @Override
    public void flush() {
      unflushed.forEach(change -> change.applyTo(durable));
      unflushed.clear();
    }

    @Override
    public void loseUnflushed(Random random) {
      unflushed.removeIf(change -> random.nextBoolean());
      flush();
    }

    @Override
    public void losePower(Random random) {
      loseUnflushed(random);
      visible.clear();
      visible.putAll(durable);
      visible.values().forEach(inode -> inode.losePower(random));
    }

    @Override
    public Inode copy(Map<Inode, Inode> copies) {
      if (copies.get(this) instanceof Folder known) {
        return known;
      }
      Folder copy = new Folder();
      copies.put(this, copy);
      visible.forEach((name, inode) -> copy.visible.put(name, inode.copy(copies)));
      durable.forEach((name, inode) -> copy.durable.put(name, inode.copy(copies)));
      for (Move change : unflushed) {
        copy.unflushed.add(new Move(change.from, change.to, change.inode.copy(copies)));
      }
      return copy;
    }
  }
}
