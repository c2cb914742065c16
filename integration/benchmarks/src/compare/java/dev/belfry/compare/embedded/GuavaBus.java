package dev.belfry.compare.embedded;

import com.google.common.eventbus.AllowConcurrentEvents;
import com.google.common.eventbus.AsyncEventBus;
import com.google.common.eventbus.Subscribe;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Guava's {@link AsyncEventBus}, on one thread. */
final class GuavaBus implements Bus {
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final AsyncEventBus bus = new AsyncEventBus(thread);
  private final Consumer<String> listener;

  GuavaBus(Consumer<String> listener) {
    this.listener = listener;
    bus.register(this);
  }

  @Subscribe
  @AllowConcurrentEvents // spares a lock, which the one thread does not need
  void receive(String payload) {
    listener.accept(payload);
  }

  @Override
  public void send(List<String> payloads) {
    payloads.forEach(bus::post);
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
