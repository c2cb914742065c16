package dev.belfry.compare.embedded;

import com.lmax.disruptor.BlockingWaitStrategy;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.dsl.Disruptor;
import com.lmax.disruptor.dsl.ProducerType;
import com.lmax.disruptor.util.DaemonThreadFactory;
import java.util.List;
import java.util.function.Consumer;

/** A multi-producer Disruptor with blocking waits, which takes one event at a time. */
final class DisruptorBus implements Bus {
  private final Disruptor<Event> disruptor = new Disruptor<>(
      Event::new,
      1 << 16,
      DaemonThreadFactory.INSTANCE,
      ProducerType.MULTI,
      new BlockingWaitStrategy());
  private final RingBuffer<Event> ring;

  private static final class Event {
    String payload = "";
  }

  DisruptorBus(Consumer<String> listener) {
    disruptor.handleEventsWith((event, sequence, last) -> listener.accept(event.payload));
    ring = disruptor.start();
  }

  @Override
  public void send(List<String> payloads) {
    for (String payload : payloads) {
      long sequence = ring.next();
      ring.get(sequence).payload = payload;
      ring.publish(sequence);
    }
  }

  @Override
  public void close() {
    disruptor.halt();
  }
}
