package dev.belfry.relay;

import dev.belfry.api.Health;
import dev.belfry.api.StatusSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What operators see of the relay. Thread-safe. */
final class Progress implements StatusSource {
  private static final Logger LOG = LoggerFactory.getLogger(Relay.class);

  final LongAdder sent = new LongAdder();
  final LongAdder received = new LongAdder();
  final LongAdder dropped = new LongAdder();
  final LongAdder gaps = new LongAdder();

  private final Broker broker;

  /** By loop, why it last failed. */
  private final Map<String, String> problems = new ConcurrentSkipListMap<>();

  Progress(Broker broker) {
    this.broker = broker;
  }

  void failed(String loop, Throwable failure) {
    String problem =
        broker.withoutSecrets(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
    // The broker logs its own absence, once for all loops.
    if (!problem.equals(problems.put(loop, problem)) && broker.isConnected()) {
      LOG.warn("the relay's {} has failed, and keeps trying: {}", loop, problem);
    }
  }

  void solved(String loop) {
    problems.remove(loop);
  }

  @Override
  public Health health() {
    if (!broker.isConnected()) {
      return Health.degraded("NATS is unreachable");
    }
    return problems.isEmpty() ? Health.up() : Health.degraded("some channels are not relayed");
  }

  @Override
  public Map<String, Object> status() {
    Map<String, Object> status = new LinkedHashMap<>();
    status.put("url", broker.address());
    status.put("connected", broker.isConnected());
    status.put("sent", sent.sum());
    status.put("received", received.sum());
    status.put("dropped", dropped.sum());
    status.put("gaps", gaps.sum());
    status.put(
        "problem",
        broker.isConnected()
            ? problems.entrySet().stream()
                .map(each -> each.getKey() + ": " + each.getValue())
                .findFirst()
                .orElse("")
            : broker.lastFailure());
    return status;
  }
}
