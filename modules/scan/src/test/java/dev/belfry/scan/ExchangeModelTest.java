package dev.belfry.scan;

import dev.belfry.scan.Exchange.Parcel;
import dev.belfry.spi.scan.Coordinator;
import dev.belfry.spi.scan.ScanPlugin;
import dev.belfry.testkit.support.ScanModel;
import dev.belfry.testkit.support.ScanModel.Advance;
import java.util.ArrayList;
import java.util.List;
import org.jetbrains.lincheck.Lincheck;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Explores a coordinator together with the exchange and queues of one leaf (P10, P13). */
class ExchangeModelTest {
  private static final int INTERLEAVINGS = Integer.getInteger("belfry.test.interleavings", 20);

  @ParameterizedTest
  @ValueSource(strings = {"handoff", "partition"})
  @Timeout(600)
  void noInterleavingHangsOrDisordersRows(String name) {
    ScanPlugin plugin = Fixture.plugin(ScanPlugin.class, name);
    ScanModel scan = new ScanModel("xx..xx", 2);
    List<Integer> expected = scan.matches();
    Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
      Coordinator coordinator = plugin.coordinate(scan);
      NewThreads threads = new NewThreads();
      Exchange<Integer> exchange = new Exchange<>(
          List.of(source(scan, coordinator), source(scan, coordinator)),
          true,
          1,
          threads,
          coordinator::stop);
      List<Integer> delivered = new ArrayList<>();
      for (Integer leaf = exchange.next(); leaf != null; leaf = exchange.next()) {
        delivered.add(leaf);
      }
      exchange.close();
      threads.joinAll();
      if (!delivered.equals(expected)) {
        throw new AssertionError(delivered + " instead of " + expected);
      }
    });
  }

  private static Exchange.Source<Integer> source(ScanModel scan, Coordinator coordinator) {
    ScanModel.Walker walker = scan.join(coordinator);
    return () -> {
      Advance advance = walker.advance();
      return advance == null
          ? null
          : new Parcel<>(
              advance.unit(),
              advance.endedUnit(),
              scan.hasMatches(advance.leaf()) ? advance.leaf() : null);
    };
  }

  private static final class NewThreads implements Exchange.Threads {
    private final List<Thread> started = new ArrayList<>();

    void joinAll() {
      try {
        for (Thread thread : started) {
          thread.join();
        }
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }

    @Override
    public void submit(Runnable task) {
      Thread thread = new Thread(task);
      started.add(thread);
      thread.start();
    }

    @Override
    public void withdraw(Runnable task) {}
  }
}
