package dev.belfry.sql.executor.explain;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.belfry.api.Index;
import dev.belfry.sql.executor.operator.IndexChoice;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.ExpressionPrinter;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.planner.plan.CteScan;
import dev.belfry.sql.planner.plan.CursorRow;
import dev.belfry.sql.planner.plan.Distinct;
import dev.belfry.sql.planner.plan.ExpandSets;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.IndexCandidate;
import dev.belfry.sql.planner.plan.IndexScan;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.KeyLookup;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Recursion;
import dev.belfry.sql.planner.plan.Repeated;
import dev.belfry.sql.planner.plan.ScanAggregation;
import dev.belfry.sql.planner.plan.SetCount;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.SystemScan;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.planner.plan.Values;
import dev.belfry.sql.planner.plan.WindowStep;
import dev.belfry.sql.syntax.JoinKind;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Says what one step does, in PostgreSQL's words where it has such a step.
 *
 * @param shown prints some expressions with a separator, each cut short
 */
record StepTitles(
    ExpressionPrinter printer, BiFunction<List<? extends BoundExpression>, String, String> shown) {
  static final String FIRST_ROWS = "First rows of";

  PlanNode of(Plan step, PlanDescriber run, long wanted) {
    if (step instanceof IndexScan scan) {
      return scan(scan, run, wanted);
    } else if (step instanceof KeyLookup lookup) {
      return on("Key Lookup", lookup.table(), lookup.table().indexes().get(0), "")
          .detail("Filter", all(lookup.filter()));
    } else if (step instanceof CursorRow current) {
      return on("Cursor Row", current.table(), null, "").detail("Cursor", current.cursor());
    } else if (step instanceof Join join) {
      return join(join);
    } else if (step instanceof Filter filter) {
      return plain("Filter").detail("Filter", all(filter.condition()));
    } else if (step instanceof Sort sort) {
      return plain("Sort").detail("Sort Key", printer.orderBy("", sort.keys()));
    } else if (step instanceof Aggregation groups) {
      return groups(groups.keys(), groups.comesInOrder() ? " in order" : "");
    } else if (step instanceof ScanAggregation groups) {
      return groups(groups.keys(), " inside the scan")
          .detail(
              FIRST_ROWS,
              run.firstRowScans(groups).stream()
                  .map(scan -> scan.index().name())
                  .distinct()
                  .collect(joining(", ")));
    } else if (step instanceof WindowStep window) {
      return plain("WindowAgg")
          .detail("Calls", shown.apply(Output.expressionsOf(window.calls()), ", "));
    } else if (step instanceof ExpandSets sets) {
      return plain(sets.functions().alias().isEmpty() ? "ProjectSet" : "Function Scan")
          .detail("Calls", shown.apply(sets.expressions(), ", "));
    } else if (step instanceof SystemScan scan) {
      PlanNode node =
          new PlanNode("System Scan", " on " + scan.source().relation().name());
      node.names.put("Relation Name", scan.source().relation().name());
      return scan.lookup() == null ? node : node.detail("Key", scan.lookup().key());
    } else if (step instanceof CteScan scan) {
      PlanNode node =
          new PlanNode(scan.id() < 0 ? "WorkTable Scan" : "CTE Scan", " on " + scan.name());
      node.names.put("CTE Name", scan.name());
      return node;
    } else if (step instanceof SetCount set) {
      return plain(capitalized(set.operator().name()) + (set.all() ? " All" : ""));
    } else if (step instanceof Plan.Writing write) {
      return on(capitalized(write.command().replace(" 0", "")), write.table(), null, "");
    } else if (step instanceof Values values) {
      return plain(
          values.outputs().isEmpty() || values.rows().isEmpty() ? "Result" : "Values Scan");
    } else if (step instanceof Repeated) {
      return plain("Scan, or Hash When Repeated");
    } else if (step instanceof Recursion) {
      return plain("Recursive Union");
    }
    return plain(step instanceof Distinct ? "Unique" : step.getClass().getSimpleName());
  }

  private PlanNode scan(IndexScan step, PlanDescriber run, long wanted) {
    TableScan scan = step.scan();
    IndexChoice.Chosen chosen = run.choose(step, wanted);
    IndexCandidate candidate =
        chosen == null ? Expressions.last(step.candidates()) : chosen.candidate();
    boolean isOnly = candidate.isCovering() && !candidate.index().isPrimary();
    PlanNode node = on(
            isOnly ? "Index Only Scan" : "Index Scan",
            scan.table(),
            candidate.index(),
            candidate.isBackward() ? " Backward" : "")
        .detail(
            "Conditions",
            scan.conditions().stream()
                .map(one -> (one.isExact() ? "" : "the prefix of ") + all(one.source()))
                .collect(joining(" AND ")))
        .detail("Filter", all(scan.filter()))
        .detail("Sort Key", candidate.isOrdered() ? "" : printer.orderBy("", step.order()));
    if (chosen != null) {
      boolean stopsEarly =
          candidate.isOrdered() && scan.filter() == null && wanted < Long.MAX_VALUE;
      node.measured =
          run.measure(stopsEarly ? chosen.scan().limit(wanted) : chosen.scan()).orElse(null);
    }
    return node;
  }

  private PlanNode join(Join join) {
    String method = switch (join.method()) {
      case LOOP -> "Nested Loop";
      case LATERAL -> "Lateral";
      default -> capitalized(join.method().name());
    };
    String kind = join.kind() == JoinKind.INNER ? "" : capitalized(join.kind().name()) + " ";
    return plain(method + " " + kind + "Join")
        .detail(
            "Keys",
            join.keys().stream()
                .map(key -> shown.apply(List.of(key.left(), key.right()), " = "))
                .collect(joining(" AND ")))
        .detail("Join Filter", all(join.condition()));
  }

  private PlanNode groups(List<Output> keys, String where) {
    return plain((keys.isEmpty() ? "Aggregate" : "Group") + where)
        .detail("Group Key", shown.apply(Output.expressionsOf(keys), ", "));
  }

  private String all(@Nullable BoundExpression condition) {
    return condition == null ? "" : shown.apply(List.of(condition), "");
  }

  private static PlanNode plain(String type) {
    return new PlanNode(type, "");
  }

  private static PlanNode on(
      String type, TableSource table, @Nullable Index index, String direction) {
    String name = table.table().name();
    PlanNode node = new PlanNode(
        type,
        direction + (index == null ? "" : " using " + index.name()) + " on " + name
            + (table.alias().equals(name) ? "" : " " + table.alias()));
    node.names.put("Relation Name", name);
    node.names.put("Alias", table.alias());
    if (index != null) {
      node.names.put("Index Name", index.name());
      node.names.put("Scan Direction", direction.isEmpty() ? "Forward" : direction.strip());
    }
    return node;
  }

  static String capitalized(String constant) {
    return Arrays.stream(constant.split("_", -1))
        .map(word -> word.charAt(0) + Ascii.toLowerCase(word.substring(1)))
        .collect(joining(" "));
  }
}
