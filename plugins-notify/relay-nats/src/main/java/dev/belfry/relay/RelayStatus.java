package dev.belfry.relay;

import dev.belfry.api.Health;
import dev.belfry.api.StatusSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What operators see of the relay. Thread-safe. */
final class RelayStatus implements StatusSource {
  private static final Logger LOG = LoggerFactory.getLogger(Relay.class);

  final LongAdder sent = new LongAdder();
  final LongAdder received = new LongAdder();
  final LongAdder dropped = new LongAdder();
  final LongAdder gaps = new LongAdder();

  private final SharedConnection nats;

  /** By loop, why it last failed. */
  private final Map<String, String> problems = new ConcurrentSkipListMap<>();

  RelayStatus(SharedConnection nats) {
    this.nats = nats;
  }

  void failed(String loop, Throwable failure) {
    String problem =
        nats.withoutSecrets(Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
    // The connection logs its own absence, once for all loops.
    if (!problem.equals(problems.put(loop, problem)) && nats.isConnected()) {
      LOG.warn("the relay's {} has failed, and keeps trying: {}", loop, problem);
    }
  }

  void solved(String loop) {
    problems.remove(loop);
  }

  @Override
  public Health health() {
    if (!nats.isConnected()) {
      return Health.degraded("NATS is unreachable");
    }
    return problem().isEmpty() ? Health.up() : Health.degraded("some channels are not relayed");
  }

  @Override
  public Map<String, Object> status() {
    Map<String, Object> status = new LinkedHashMap<>();
    status.put("url", nats.address());
    status.put("connected", nats.isConnected());
    status.put("sent", sent.sum());
    status.put("received", received.sum());
    status.put("dropped", dropped.sum());
    status.put("gaps", gaps.sum());
    status.put("problem", nats.isConnected() ? problem().orElse("") : nats.lastFailure());
    return status;
  }

  /** A denial comes first, since it is the cause of the time-outs that follow it. */
  private Optional<String> problem() {
    return nats.denials
        .any()
        .or(() -> problems.entrySet().stream()
            .map(each -> each.getKey() + ": " + each.getValue())
            .findFirst());
  }
}
