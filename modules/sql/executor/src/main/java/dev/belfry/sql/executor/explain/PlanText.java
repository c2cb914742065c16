package dev.belfry.sql.executor.explain;

import static java.util.stream.Collectors.joining;

import dev.belfry.api.Explanation;
import dev.belfry.api.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A plan as indented lines. */
public final class PlanText {
  private PlanText() {}

  public static List<String> of(PlanNode top, Map<String, Object> summary) {
    List<String> lines = new ArrayList<>();
    add(top, "", "  ", lines);
    summary.forEach(
        (name, value) -> lines.add(name + ": " + value + (value instanceof Double ? " ms" : "")));
    return lines;
  }

  private static void add(PlanNode node, String lead, String indent, List<String> lines) {
    lines.add(lead + node.type + node.subject + counts(node));
    node.details.forEach((name, text) -> lines.add(indent + name + ": " + text));
    Explanation scan = node.measured;
    if (scan != null) {
      lines.add(indent + "Scan: " + line(scan.summary(), 0));
      for (int worker = 0; worker < scan.workers().rows().size(); worker++) {
        lines.add(indent + "Worker " + worker + ": " + line(scan.workers(), worker));
      }
    }
    for (PlanNode input : node.inputs) {
      String own = input.role == null ? indent : indent + "  ";
      if (input.role != null) {
        lines.add(indent + input.role);
      }
      add(input, own + "->  ", own + "      ", lines);
    }
  }

  private static String line(Report report, int row) {
    return report.columns().stream()
        .map(column -> column + "=" + report.get(row, column))
        .collect(joining(" "));
  }

  private static String counts(PlanNode node) {
    StepCounts.Count actual = node.actual;
    String estimated = node.estimatedRows == null ? "" : "  (rows=" + node.estimatedRows + ")";
    if (actual == null) {
      return estimated;
    }
    return estimated
        + (actual.loops().sum() == 0
            ? " (never executed)"
            : " (actual rows=" + PlanNode.rowsPerLoop(actual) + " loops=" + actual.loops() + ")");
  }
}
