package dev.belfry.sql.patterns;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The nondeterministic automaton of an expression. Each part has two states of its own, which no
 * edge inside it enters or leaves, so any part can be run alone and in either direction. A back
 * reference is taken for any text here, and checked by {@link Dissection}. Immutable once built.
 */
final class Automaton {
  private static final int MAX_STATES = 200_000;
  private static final Node ANY_TEXT = new Node.Repeat(
      new Node.OneOf(CharSet.all()), 0, Node.Repeat.UNBOUNDED, Node.Preference.NONE);

  /**
   * A step to another state, and the next step from the same one. It takes one of some characters,
   * or none if its condition holds.
   */
  record Edge(
      int target,
      @Nullable CharSet characters,
      @Nullable Part condition,
      @Nullable Edge sibling) {}

  /**
   * A part's states. Only one that has groups or back references keeps its inner parts; one that
   * looks around keeps what it looks for.
   */
  record Part(
      Node node, int begin, int end, List<Part> inner, boolean prefersShortest, boolean isPlain) {}

  final List<@Nullable Edge> forward = new ArrayList<>();
  final List<@Nullable Edge> backward = new ArrayList<>();
  final Part whole;

  Automaton(Node expression) {
    whole = build(expression, true);
  }

  int states() {
    return forward.size();
  }

  private Part build(Node node, boolean dissected) {
    boolean plain =
        !dissected || !(node.contains(Node.Group.class) || node.contains(Node.BackReference.class));
    int begin = newState();
    int end = newState();
    List<Part> inner = new ArrayList<>();
    Node kind = node;
    if (node instanceof Node.OneOf one) {
      link(begin, end, one.characters(), null);
    } else if (node instanceof Node.Anchor || node instanceof Node.LookAround) {
      List<Part> sought =
          node instanceof Node.LookAround look ? List.of(build(look.body(), false)) : List.of();
      link(begin, end, null, new Part(node, begin, end, sought, false, true));
    } else if (node instanceof Node.BackReference) {
      chain(begin, List.of(build(ANY_TEXT, false)), end);
    } else if (node instanceof Node.Choice choice) {
      choice.branches().forEach(branch -> inner.add(build(branch, !plain)));
      inner.forEach(branch -> chain(begin, List.of(branch), end));
    } else if (node instanceof Node.Repeat repeat
        && (plain || repeat.min() == 0 || repeat.contains(Node.BackReference.class))) {
      inner.add(buildRepeat(repeat, begin, end, !plain));
    } else {
      if (node instanceof Node.Repeat repeat) {
        // Only the last round captures, so it is a part of its own after all the others.
        int max = repeat.max() == Node.Repeat.UNBOUNDED ? repeat.max() : repeat.max() - 1;
        Node earlier = new Node.Repeat(repeat.body(), repeat.min() - 1, max, repeat.preference());
        kind = new Node.Sequence(List.of(earlier, repeat.body()));
        inner.add(build(earlier, false));
      }
      for (Node child : node.children()) {
        inner.add(build(child, !plain));
      }
      chain(begin, inner, end);
    }
    return new Part(
        kind,
        begin,
        end,
        plain ? List.of() : inner,
        node.prefers() == Node.Preference.SHORTEST,
        plain);
  }
  /** Returns the first copy of the body. */
  private Part buildRepeat(Node.Repeat repeat, int begin, int end, boolean dissected) {
    Part first = build(repeat.body(), dissected);
    boolean loops = repeat.max() == Node.Repeat.UNBOUNDED;
    int copies = loops ? Math.max(1, repeat.min()) : repeat.max();
    int last = begin;
    for (int round = 0; round < copies; round++) {
      Part copy = round == 0 ? first : build(repeat.body(), false);
      int before = newState();
      int after = newState();
      link(last, before, null, null);
      chain(before, List.of(copy), after);
      if (round >= repeat.min()) {
        link(last, end, null, null);
      }
      if (loops && round == copies - 1) {
        link(after, before, null, null);
      }
      last = after;
    }
    link(last, end, null, null);
    return first;
  }

  private void chain(int begin, List<Part> parts, int end) {
    int last = begin;
    for (Part part : parts) {
      link(last, part.begin(), null, null);
      last = part.end();
    }
    link(last, end, null, null);
  }

  private void link(int from, int to, @Nullable CharSet characters, @Nullable Part condition) {
    forward.set(from, new Edge(to, characters, condition, forward.get(from)));
    backward.set(to, new Edge(from, characters, condition, backward.get(to)));
  }

  private int newState() {
    if (states() == MAX_STATES) {
      throw RegexParser.invalid("it needs more than " + MAX_STATES + " states; lower its bounds");
    }
    forward.add(null);
    backward.add(null);
    return states() - 1;
  }
}
