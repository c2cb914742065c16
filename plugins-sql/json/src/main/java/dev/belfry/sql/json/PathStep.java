package dev.belfry.sql.json;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What leads from one item of a JSON path to the next. Its {@code toString} is its spelling. */
sealed interface PathStep {
  /** All the members of an object, or all the elements of an array. */
  enum Wildcard implements PathStep {
    MEMBERS,
    ELEMENTS;

    @Override
    public String toString() {
      return this == MEMBERS ? ".*" : "[*]";
    }
  }

  record Member(String key) implements PathStep {
    @Override
    public String toString() {
      return "." + JsonbPrinter.quoted(key);
    }
  }

  record Range(PathNode from, @Nullable PathNode to) {
    @Override
    public String toString() {
      return from + (to == null ? "" : " to " + to);
    }
  }

  record Subscripts(List<Range> ranges) implements PathStep {
    @Override
    public String toString() {
      return ranges.stream().map(Range::toString).collect(Collectors.joining(",", "[", "]"));
    }
  }

  /** The items from one level to another below an item, which is itself at level 0. */
  record Descendants(int first, int last) implements PathStep {
    static final int LAST = Integer.MAX_VALUE;

    @Override
    public String toString() {
      return ".**"
          + (first == 0 && last == LAST
              ? ""
              : "{" + level(first) + (first == last ? "" : " to " + level(last)) + "}");
    }

    private static String level(int level) {
      return level == LAST ? "last" : Integer.toString(level);
    }
  }

  record Filter(PathNode predicate) implements PathStep {
    @Override
    public String toString() {
      return "?(" + predicate + ")";
    }
  }

  record Method(String name, List<String> arguments) implements PathStep {
    @Override
    public String toString() {
      return "." + name + "(" + String.join(",", arguments) + ")";
    }
  }
}
