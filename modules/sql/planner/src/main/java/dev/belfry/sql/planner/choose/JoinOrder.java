package dev.belfry.sql.planner.choose;

import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.plan.IndexCandidate;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.Sort;
import dev.belfry.sql.planner.plan.TableScan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Finds a cheap order for a graph's joins: the cheapest for a few inputs, and for more by always
 * making the cheapest next join.
 */
final class JoinOrder {
  private static final int MAX_INPUTS_TRIED_FULLY = 9;

  private final Chooser chooser;
  private final JoinGraph graph;
  private final JoinMethods methods;

  JoinOrder(Chooser chooser, JoinGraph graph) {
    this.chooser = chooser;
    this.graph = graph;
    this.methods = new JoinMethods(chooser, graph);
  }

  /** The joined rows in an order, of which about so many are wanted. */
  Plan choose(List<OrderKey> order, double wanted) {
    List<Candidate> singles = Expressions.map(graph.inputs, JoinGraph.Input::rows);
    Candidate best = singles.size() <= MAX_INPUTS_TRIED_FULLY ? cheapest(singles) : null;
    best = best == null ? greedy(singles) : best;
    double share = wanted / best.rows();
    double cost = best.cost() + (order.isEmpty() ? 0 : Costs.sort(best.rows(), wanted));
    boolean isOrdered = false;
    for (Candidate first : share < 1 ? singles : List.<Candidate>of()) {
      Candidate pipeline = order.isEmpty() && singles.size() > MAX_INPUTS_TRIED_FULLY
          ? null
          : pipeline(first, order, share, singles);
      if (pipeline != null && pipeline.cost() < cost) {
        best = pipeline;
        cost = pipeline.cost();
        isOrdered = true;
      }
    }
    Plan rows = Plans.filtered(best.plan().get(), graph.last);
    return isOrdered ? rows : Sort.over(rows, order);
  }

  /** Null if some inputs have no condition between them. */
  private @Nullable Candidate cheapest(List<Candidate> singles) {
    @Nullable Candidate[] best = new Candidate[1 << singles.size()];
    singles.forEach(single -> best[(int) single.members()] = single);
    for (int set = 1; set < best.length; set++) {
      chooser.context.checkPlanning();
      for (int left = (set - 1) & set; left > 0; left = (left - 1) & set) {
        Candidate first = best[left];
        Candidate second = best[set ^ left];
        if (first != null && second != null) {
          best[set] = cheaper(best[set], methods.join(first, second, false, false));
        }
      }
    }
    return best[best.length - 1];
  }

  private Candidate greedy(List<Candidate> singles) {
    List<Candidate> parts = new ArrayList<>(singles);
    PriorityQueue<Step> steps = new PriorityQueue<>(Comparator.comparingDouble(Step::weight));
    for (int i = 0; i < parts.size(); i++) {
      addSteps(parts.get(i), parts.subList(0, i), false, steps);
    }
    while (parts.size() > 1) {
      chooser.context.checkPlanning();
      Step step = steps.poll();
      if (step == null) {
        PriorityQueue<Step> crossings = new PriorityQueue<>(steps.comparator());
        for (int i = 0; i < parts.size(); i++) {
          addSteps(parts.get(i), parts.subList(0, i), true, crossings);
        }
        step = crossings.remove();
      }
      long members = step.joined.members();
      parts.removeIf(part -> (part.members() & members) != 0);
      steps.removeIf(other -> (other.joined.members() & members) != 0);
      addSteps(step.joined, parts, false, steps);
      parts.add(step.joined);
    }
    return parts.get(0);
  }

  /** A possible next join. Its weight counts its rows too, since later joins must take them. */
  private record Step(Candidate joined, double weight) {}

  private void addSteps(
      Candidate part, List<Candidate> others, boolean crosses, Queue<Step> steps) {
    for (Candidate other : others) {
      Candidate joined = cheaper(
          methods.join(part, other, crosses, false), methods.join(other, part, crosses, false));
      if (joined != null) {
        steps.add(new Step(joined, joined.cost() + Costs.INDEX_PROBE * joined.rows()));
      }
    }
  }

  /**
   * Reads a share of one table in the order, and joins the others to its rows as they come. Null if
   * no index has that order.
   */
  private @Nullable Candidate pipeline(
      Candidate first, List<OrderKey> order, double share, List<Candidate> singles) {
    TableScan scan = first.scan();
    if (scan == null
        || graph.attachmentOf(first.members()) != null
        || !scan.outputs().containsAll(OrderKey.expressionsOf(order))) {
      return null;
    }
    double reading = first.cost() * share;
    if (!order.isEmpty()) {
      reading = IndexCandidates.scanOf(scan, order).candidates().stream()
          .filter(IndexCandidate::isOrdered)
          .mapToDouble(one -> Costs.reading(scan, one, chooser.estimator) * share)
          .min()
          .orElse(first.cost() + Costs.sort(first.rows(), first.rows()));
    }
    Candidate rows = new Candidate(
        first.members(),
        Math.max(1, first.rows() * share),
        reading,
        null,
        () -> chooser.access(scan, order));
    while (rows != null && rows.members() != graph.all()) {
      Candidate next = null;
      for (Candidate other : singles) {
        if ((other.members() & rows.members()) == 0) {
          next = cheaper(next, methods.join(rows, other, false, true));
        }
      }
      rows = next;
    }
    return rows;
  }

  static @Nullable Candidate cheaper(@Nullable Candidate first, @Nullable Candidate second) {
    return first == null || (second != null && second.cost() < first.cost()) ? second : first;
  }
}
