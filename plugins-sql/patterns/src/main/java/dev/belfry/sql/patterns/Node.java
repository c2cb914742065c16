package dev.belfry.sql.patterns;

import java.util.List;

/** A part of a regular expression. */
sealed interface Node {

  /** Which of several matches a part takes. */
  enum Preference {
    NONE,
    LONGEST,
    SHORTEST
  }

  /** A place in the text. */
  enum Anchor implements Node {
    TEXT_START,
    TEXT_END,
    LINE_START,
    LINE_END,
    WORD_START,
    WORD_END,
    WORD_EDGE,
    NOT_WORD_EDGE
  }

  record OneOf(CharSet characters) implements Node {}

  record Sequence(List<Node> items) implements Node {}

  record Choice(List<Node> branches) implements Node {}

  record Repeat(Node body, int min, int max, Preference preference) implements Node {
    static final int UNBOUNDED = Integer.MAX_VALUE;
  }

  record Group(Node body, int number) implements Node {}

  record BackReference(int number) implements Node {}

  record LookAround(Node body, boolean ahead, boolean negated) implements Node {}

  default List<Node> children() {
    if (this instanceof Sequence sequence) {
      return sequence.items();
    } else if (this instanceof Choice choice) {
      return choice.branches();
    } else if (this instanceof Repeat repeat) {
      return List.of(repeat.body());
    }
    return this instanceof Group group ? List.of(group.body()) : List.of();
  }
  /** A choice wants the longest; anything else, what the first quantifier in it does. */
  default Preference prefers() {
    if (this instanceof Choice) {
      return Preference.LONGEST;
    }
    if (this instanceof Repeat repeat && repeat.preference() != Preference.NONE) {
      return repeat.preference();
    }
    for (Node child : children()) {
      Preference preference = child.prefers();
      if (preference != Preference.NONE) {
        return preference;
      }
    }
    return Preference.NONE;
  }

  default boolean contains(Class<? extends Node> kind) {
    for (Node child : children()) {
      if (child.contains(kind)) {
        return true;
      }
    }
    return kind.isInstance(this);
  }
}
