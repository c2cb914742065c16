package dev.belfry.spring;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Report;
import java.util.LinkedHashMap;
import java.util.Map;

/** The engine's health in Spring Boot's words. What is only degraded still serves, and so is up. */
record HealthReport(String status, Map<String, String> details) {
  private static final String DOWN = "down";

  static HealthReport of(Belfry belfry, ListeningThread listening) {
    Map<String, String> details = new LinkedHashMap<>();
    try {
      Report health = belfry.management().health();
      for (int row = 0; row < health.rows().size(); row++) {
        Object reason = health.get(row, "reason");
        details.put(
            String.valueOf(health.get(row, "component")),
            health.get(row, "health") + (reason == null || reason.equals("") ? "" : ": " + reason));
      }
    } catch (BelfryException e) {
      details.put("engine", DOWN + ": " + e.getMessage());
    }
    listening.fault().ifPresent(fault -> details.put("listeners", DOWN + ": " + fault));
    boolean isDown = details.values().stream().anyMatch(health -> health.startsWith(DOWN));
    return new HealthReport(isDown ? "DOWN" : "UP", details);
  }
}
