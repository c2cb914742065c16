package dev.belfry.console.http;

import dev.belfry.api.BelfryException;
import java.util.HashMap;
import java.util.Map;

/** Ends a request with a status and a sentence for the caller. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  private final transient Map<String, Object> details;

  public Refusal(int status, String message) {
    this(status, message, Map.of());
  }

  /** A failure of the engine, and whatever else the page should know. */
  public static Refusal of(BelfryException failure, Map<String, Object> more) {
    Map<String, Object> details = new HashMap<>(more);
    details.put("code", failure.code());
    details.put("position", failure.position().orElse(0));
    return new Refusal(failure.isRetryable() ? 503 : 400, failure.getMessage(), details);
  }

  private Refusal(int status, String message, Map<String, Object> details) {
    super(message, null, false, false);
    this.status = status;
    this.details = details;
  }

  /** What to send as JSON. */
  public Map<String, Object> body() {
    Map<String, Object> body = new HashMap<>(details);
    body.put("error", getMessage());
    return body;
  }

  public int status() {
    return status;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
