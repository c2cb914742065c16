package dev.belfry.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Notification;
import dev.belfry.api.Reservation;
import dev.belfry.api.Settings;
import dev.belfry.queue.memory.MemoryQueuePlugin;
import dev.belfry.queue.paged.PagedQueuePlugin;
import dev.belfry.registry.channel.ChannelRegistryPlugin;
import dev.belfry.registry.database.DatabaseRegistryPlugin;
import dev.belfry.registry.direct.DirectRegistryPlugin;
import dev.belfry.slots.Plugins;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.queue.ByteQueue;
import dev.belfry.spi.queue.QueuePlugin;
import dev.belfry.testkit.SimulatedDisk;
import dev.belfry.testkit.support.UnboundedMemory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** A hub with the real plugins, a 256 KiB queue, and background work that runs when asked. */
final class Rig implements AutoCloseable {
  static final String PAGE = "x".repeat(ByteQueue.PAGE_BYTES);

  final SimulatedDisk disk = new SimulatedDisk(1);
  final AtomicReference<Runnable> duringNextRead = new AtomicReference<>();
  final AtomicReference<Runnable> duringNextCreate = new AtomicReference<>();
  final Plugins plugins = Plugins.of(
      new Watched(new PagedQueuePlugin()),
      new Watched(new MemoryQueuePlugin()),
      new ChannelRegistryPlugin(),
      new DirectRegistryPlugin(),
      new DatabaseRegistryPlugin());
  final UnboundedMemory memory = new UnboundedMemory();
  final SessionOwner owner = new SessionOwner() {
    @Override
    public Reservation reserve(String purpose) {
      return memory.reserve(purpose);
    }

    @Override
    public void close() {}
  };
  final NotifyHub hub;
  final NotifySession sender;
  long nanos;
  private final Queue<Runnable> chores = new ConcurrentLinkedQueue<>();
  private int sessions;

  Rig(String queue, String registry, String... keysAndValues) {
    this(queue, registry, (Executor) null, keysAndValues);
  }

  /** With an executor, background work goes there instead. */
  Rig(String queue, String registry, Executor background, String... keysAndValues) {
    Settings settings = Settings.of(Map.of(
        "belfry.queue_size",
        "256kB",
        "belfry.queue_cache_size",
        "32kB",
        "belfry.memory_queue_size",
        "256kB"));
    for (int i = 0; i < keysAndValues.length; i += 2) {
      settings = settings.with(keysAndValues[i], keysAndValues[i + 1]);
    }
    Executor executor = background == null ? chores::add : background;
    hub = new NotifyHub(
        disk.root(), settings, memory, plugins, queue, registry, executor, () -> nanos);
    sender = session(1);
  }

  NotifySession session(long databaseId, String... channels) {
    NotifySession session = hub.openSession(++sessions, databaseId, owner);
    commit(session, tx -> List.of(channels).forEach(tx::listen));
    return session;
  }

  static PreparedNotify prepare(NotifySession session, Consumer<StagedNotify> work) {
    StagedNotify staged = session.stage();
    work.accept(staged);
    return staged.prepare();
  }

  void commit(NotifySession session, Consumer<StagedNotify> work) {
    publish(prepare(session, work));
  }

  void publish(PreparedNotify commit) {
    hub.publish(() -> {}, List.of(commit));
  }

  static Consumer<StagedNotify> sending(String channel, String... payloads) {
    return tx -> List.of(payloads).forEach(payload -> tx.publish(channel, payload.getBytes(UTF_8)));
  }

  void send(String channel, String... payloads) {
    commit(sender, sending(channel, payloads));
  }

  void sendPages(String channel, int pages) {
    for (int i = 0; i < pages; i++) {
      send(channel, PAGE);
    }
  }

  void runChores() {
    for (Runnable chore; (chore = chores.poll()) != null; ) {
      chore.run();
    }
  }

  static List<String> heard(NotifySession session) {
    return session.listener().drain(Integer.MAX_VALUE).stream()
        .map(Notification::payload)
        .toList();
  }

  long status(String column) {
    return (Long) hub.status().get(0, column);
  }

  static void assertFails(String code, String text, Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOf(BelfryException.class)
        .hasMessageContaining(text)
        .hasFieldOrPropertyWithValue("code", code);
  }

  @Override
  public void close() {
    hub.close();
  }

  /** A real queue that fails a read of a freed page at once, where the queue itself might not. */
  private final class Watched implements QueuePlugin {
    private final QueuePlugin real;

    Watched(QueuePlugin real) {
      this.real = real;
    }

    @Override
    public String name() {
      return real.name();
    }

    @Override
    public ByteQueue create(Directory directory, Settings settings, long start) {
      Optional.ofNullable(duringNextCreate.getAndSet(null)).ifPresent(Runnable::run);
      ByteQueue queue = real.create(directory, settings, start);
      return new ByteQueue() {
        private volatile long freed = start;

        @Override
        public void read(long offset, byte[] target, int length) {
          Optional.ofNullable(duringNextRead.getAndSet(null)).ifPresent(Runnable::run);
          queue.read(offset, target, length);
          if (offset < freed) {
            throw new IllegalStateException("a page was freed under its reader");
          }
        }

        @Override
        public boolean trim(long tail) {
          freed = ByteQueue.pageStart(tail);
          return queue.trim(tail);
        }

        @Override
        public long capacity() {
          return queue.capacity();
        }

        @Override
        public void allocate(long end) {
          if (end - freed > capacity()) {
            throw new IllegalStateException("asked for more than the capacity");
          }
          queue.allocate(end);
        }

        @Override
        public void append(byte[] source, int length) {
          queue.append(source, length);
        }

        @Override
        public void reclaim() {
          queue.reclaim();
        }

        @Override
        public void close() {
          queue.close();
        }
      };
    }
  }
}
