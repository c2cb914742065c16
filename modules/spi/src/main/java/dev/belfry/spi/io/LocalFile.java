package dev.belfry.spi.io;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * A file of the real file system. An interrupt closes a {@code FileChannel} for every thread, and a
 * {@code RandomAccessFile} has neither positional access nor {@code fdatasync}. An asynchronous
 * channel has neither fault, and costs no hand-off when its executor is the calling thread.
 */
final class LocalFile implements DiskFile {
  static final boolean WINDOWS = System.getProperty("os.name", "").startsWith("Windows");

  /** The JDK copies through a native buffer of a call's size, which each thread then keeps. */
  private static final int MAX_TRANSFER_BYTES = 1 << 20;

  private final Path path;
  private final AsynchronousFileChannel channel;

  private LocalFile(Path path, AsynchronousFileChannel channel) {
    this.path = path;
    this.channel = channel;
  }

  static LocalFile open(Path path, OpenOption... options) throws IOException {
    // On Windows the executor runs a completion port's loop, so it needs the JDK's own threads.
    ExecutorService executor = WINDOWS ? null : new CallingThread();
    return new LocalFile(
        path, AsynchronousFileChannel.open(path, Set.of(options), executor, OwnerOnly.file(path)));
  }

  @Override
  public String location() {
    return path.toString();
  }

  @Override
  public long size() throws IOException {
    return channel.size();
  }

  @Override
  public void read(long position, byte[] target, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int count = await(channel.read(part(target, offset + done, length - done), position + done));
      if (count < 0) {
        throw new EOFException(path + " ends at offset " + (position + done));
      }
      done += count;
    }
  }

  @Override
  public void write(long position, byte[] source, int offset, int length) throws IOException {
    try {
      for (int done = 0; done < length; ) {
        done += await(channel.write(part(source, offset + done, length - done), position + done));
      }
    } catch (IOException e) {
      throw DiskFullException.ifNoRoomFor(path, position + length, e);
    }
  }

  @Override
  public void truncate(long size) throws IOException {
    channel.truncate(size);
  }

  @Override
  public void flush() throws IOException {
    force(false);
  }

  void force(boolean withMetadata) throws IOException {
    try {
      channel.force(withMetadata);
    } catch (IOException e) {
      throw DiskFullException.ifNoSpaceAt(path, e);
    }
  }

  /** Locks the whole file until it is closed. */
  boolean tryLock() throws IOException {
    return tryLock(0, Long.MAX_VALUE, false);
  }

  /** Locks one byte, which other processes may share but nobody else in this JVM. */
  boolean tryLockShared(long position) throws IOException {
    return tryLock(position, 1, true);
  }

  private boolean tryLock(long position, long size, boolean shared) throws IOException {
    try {
      return channel.tryLock(position, size, shared) != null;
    } catch (OverlappingFileLockException heldInThisJvm) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private static ByteBuffer part(byte[] bytes, int offset, int length) {
    return ByteBuffer.wrap(bytes, offset, Math.min(length, MAX_TRANSFER_BYTES));
  }

  private static int await(Future<Integer> transfer) throws IOException {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return transfer.get();
        } catch (InterruptedException e) {
          interrupted = true;
        } catch (ExecutionException e) {
          throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static final class CallingThread extends AbstractExecutorService {
    @Override
    public void execute(Runnable task) {
      task.run();
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
      return List.of();
    }

    @Override
    public boolean isShutdown() {
      return false;
    }

    @Override
    public boolean isTerminated() {
      return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      return false;
    }
  }
}
