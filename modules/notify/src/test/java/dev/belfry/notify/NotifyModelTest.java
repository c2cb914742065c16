package dev.belfry.notify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.notify.race.RewritingLoader;
import dev.belfry.queue.memory.MemoryQueuePlugin;
import dev.belfry.queue.paged.PagedQueuePlugin;
import dev.belfry.registry.channel.ChannelRegistryPlugin;
import dev.belfry.registry.database.DatabaseRegistryPlugin;
import dev.belfry.registry.direct.DirectRegistryPlugin;
import dev.belfry.spi.registry.Registry;
import dev.belfry.testkit.support.TestSize;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Model-checks the real hub, queues and registries in the scenarios of {@link NotifyRaces}. */
class NotifyModelTest {
  private static final int EXTRA_PREEMPTIONS = Integer.getInteger("belfry.extraPreemptions", 0);

  /** The packages whose steps are interleaved, with those below them. */
  private static final List<String> PACKAGES = Stream.of(
          Dispatcher.class,
          Registry.class,
          PagedQueuePlugin.class,
          MemoryQueuePlugin.class,
          ChannelRegistryPlugin.class,
          DirectRegistryPlugin.class,
          DatabaseRegistryPlugin.class)
      .map(Class::getPackageName)
      .toList();

  private static final ClassLoader LOADER =
      new RewritingLoader(name -> PACKAGES.stream().anyMatch(name::startsWith)
          && !name.startsWith(Rig.class.getName())
          && !name.startsWith(NotifyRaces.class.getName()));

  /**
   * The numbers bound the preemptions. Even a brief run takes each scenario to its full depth on
   * one pair of plugins.
   */
  @ParameterizedTest
  @CsvSource({
    "poll,memory,channel,2,2",
    "poll,memory,direct,2,2",
    "poll,memory,database,1,2",
    "again,paged,channel,2,2",
    "again,memory,direct,2,2",
    "again,paged,database,1,2",
    "callback,memory,channel,2,2",
    "callback,memory,database,1,2",
    "pages,paged,channel,1,1",
    "pages,paged,direct,1,1",
    "pages,memory,direct,1,1",
    "pages,memory,database,1,1",
    "senders,paged,channel,1,1",
    "senders,memory,direct,1,1",
    "listen,memory,channel,1,2",
    "listen,memory,direct,2,2",
    "listen,memory,database,1,1",
    "transaction,memory,channel,2,2",
    "transaction,memory,database,1,1",
    "close,paged,channel,2,2",
    "close,memory,direct,2,2"
  })
  void noScheduleLosesAWakeupOrNotificationOrFreesAPageInUse(
      String scenario, String queue, String registry, int brief, int full) throws Exception {
    int preemptions = TestSize.of(brief, full);
    Object schedules = LOADER
        .loadClass(NotifyRaces.class.getName())
        .getMethod("explore", String.class, String.class, String.class, int.class)
        .invoke(null, scenario, queue, registry, preemptions + EXTRA_PREEMPTIONS);
    assertThat((int) schedules).as("schedules").isGreaterThan(20);
  }
}
