package dev.belfry.sql.executor.explain;

import dev.belfry.api.Explanation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One step as EXPLAIN shows it. */
public final class PlanNode {
  final String type;

  /** What follows the type in its line of text. */
  final String subject;

  /** The same, in the parts that JSON names. */
  final Map<String, String> names = new LinkedHashMap<>();

  final Map<String, String> details = new LinkedHashMap<>();
  final List<PlanNode> inputs = new ArrayList<>();

  /** Its role, if it is no input of the step above but a query that the step uses. */
  @Nullable
  String role;

  @Nullable
  Long estimatedRows;

  StepCounts.@Nullable Count actual;

  /** What the engine counted for its scan. */
  @Nullable
  Explanation measured;

  PlanNode(String type, String subject) {
    this.type = type;
    this.subject = subject;
  }

  PlanNode detail(String name, String text) {
    if (!text.isEmpty()) {
      details.put(name, text);
    }
    return this;
  }

  /** As in PostgreSQL, the average for one start. */
  static long rowsPerLoop(StepCounts.Count count) {
    return Math.round((double) count.rows().sum() / Math.max(1, count.loops().sum()));
  }
}
