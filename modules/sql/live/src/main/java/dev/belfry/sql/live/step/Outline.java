package dev.belfry.sql.live.step;

import dev.belfry.sql.planner.bound.Expressions;
import java.util.List;

/** What EXPLAIN shows of a step. */
record Outline(String title, List<String> details, List<Outline> inputs) {

  static Outline of(String title, List<? extends Step> inputs, String... details) {
    return new Outline(title, List.of(details), Expressions.map(inputs, Step::outline));
  }

  void print(String indent, List<String> lines) {
    lines.add(indent + "->  " + title);
    details.forEach(detail -> lines.add(indent + "      " + detail));
    inputs.forEach(input -> input.print(indent + "      ", lines));
  }
}
