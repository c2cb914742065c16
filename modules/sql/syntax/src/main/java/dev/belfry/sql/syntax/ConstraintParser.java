package dev.belfry.sql.syntax;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.error.SqlError;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the constraints of columns and tables. */
final class ConstraintParser {
  private static final Set<String> STARTS =
      TokenStream.words("constraint primary unique check foreign not");

  /** What may follow a constraint. */
  record Traits(Deferral deferral, boolean isValid) {}

  private final Grammar grammar;
  private final TokenStream in;

  ConstraintParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
  }

  /** Whether a table's constraint starts so many tokens ahead. */
  boolean startsAt(int distance) {
    Token first = in.peek(distance);
    Token second = in.peek(distance + 1);
    return STARTS.stream().anyMatch(first::is)
        || (first.is("exclude") && (second.is("(") || second.is("using")));
  }

  ConstraintSpec ofTable() {
    String name = optionalName();
    in.refuse(Set.of("exclude"), "the constraint");
    if (in.accept("not", "null")) {
      String column = in.name();
      if (!immediateTraits("NOT NULL").isValid) {
        throw in.unsupported("NOT NULL with NOT VALID");
      }
      return new ConstraintSpec.NotNull(name, column);
    } else if (in.accept("foreign")) {
      in.expect("key");
      return references(name, keyColumns());
    }
    return in.at("check") ? check(name) : key(name, null);
  }

  @Nullable
  String optionalName() {
    return in.accept("constraint") ? in.name() : null;
  }

  /** Null if none comes next. */
  @Nullable
  ConstraintSpec ofColumn(@Nullable String name, String column) {
    if (in.accept("not", "null")) {
      in.accept("no", "inherit");
      return new ConstraintSpec.NotNull(name, column);
    } else if (in.at("primary") || in.at("unique")) {
      return key(name, column);
    } else if (in.at("references")) {
      return references(name, List.of(column));
    }
    return in.at("check") ? check(name) : null;
  }

  ConstraintSpec.Check check(@Nullable String name) {
    in.expect("check");
    Expression condition = grammar.enclosed(grammar.expressions::expression);
    return new ConstraintSpec.Check(name, condition, immediateTraits("CHECK").isValid);
  }

  /** SET CONSTRAINTS, after those words. */
  Statement setModes() {
    List<QualifiedName> names =
        in.accept("all") ? List.of() : in.commaList(() -> QualifiedName.read(in));
    boolean deferred = !in.accept("immediate");
    if (deferred) {
      in.expect("deferred");
    }
    return new Statement.SetConstraints(names, deferred);
  }

  Traits traits() {
    Set<String> given = new HashSet<>();
    for (String trait = trait(); trait != null; trait = trait()) {
      given.add(trait);
    }
    boolean isDeferred = given.contains("initially deferred");
    boolean isDeferrable = isDeferred || given.contains("deferrable");
    if ((isDeferrable && given.contains("not deferrable"))
        || (isDeferred && given.contains("initially immediate"))) {
      throw in.failure(SqlError.SYNTAX, "the constraint is given both ways of being checked");
    }
    if (given.contains("not enforced")) {
      throw in.unsupported("NOT ENFORCED");
    }
    Deferral deferral = isDeferrable ? Deferral.INITIALLY_IMMEDIATE : Deferral.NOT_DEFERRABLE;
    return new Traits(
        isDeferred ? Deferral.INITIALLY_DEFERRED : deferral, !given.contains("not valid"));
  }

  private @Nullable String trait() {
    for (String trait : List.of(
        "deferrable",
        "not deferrable",
        "initially deferred",
        "initially immediate",
        "not valid",
        "no inherit",
        "enforced",
        "not enforced")) {
      if (in.accept(trait.split(" "))) {
        return trait;
      }
    }
    return null;
  }

  private Traits immediateTraits(String constraint) {
    Traits traits = traits();
    if (traits.deferral.isDeferrable()) {
      throw in.unsupported("DEFERRABLE for " + constraint);
    }
    return traits;
  }

  private ConstraintSpec key(@Nullable String name, @Nullable String column) {
    boolean isPrimary = !in.accept("unique");
    if (isPrimary) {
      in.expect("primary", "key");
    }
    boolean nullsNotDistinct = !isPrimary && nullsNotDistinct();
    String index = column == null && in.accept("using", "index") ? in.name() : null;
    List<String> columns =
        index != null ? List.of() : column != null ? List.of(column) : keyColumns();
    List<String> included = in.accept("include") ? in.parenthesized(in::name) : List.of();
    StorageOptions.skip(in);
    if (in.at("using", "index", "tablespace")) {
      throw in.unsupported("TABLESPACE");
    }
    Traits traits = traits();
    if (!traits.isValid) {
      throw in.unsupported("NOT VALID for a key");
    }
    return new ConstraintSpec.Key(
        name, isPrimary, columns, included, nullsNotDistinct, index, traits.deferral);
  }

  boolean nullsNotDistinct() {
    return !in.accept("nulls", "distinct") && in.accept("nulls", "not", "distinct");
  }

  private List<String> keyColumns() {
    return in.parenthesized(() -> {
      String column = in.name();
      if (in.at("without") || (column.equals("period") && in.atName())) {
        throw in.unsupported("a key over a period");
      }
      return column;
    });
  }

  private ConstraintSpec references(@Nullable String name, List<String> columns) {
    in.expect("references");
    QualifiedName parent = QualifiedName.read(in);
    List<String> parentColumns = in.at("(") ? keyColumns() : List.of();
    if (in.at("match", "partial")) {
      throw in.unsupported("MATCH PARTIAL");
    }
    boolean matchesFull = !in.accept("match", "simple") && in.accept("match", "full");
    ReferentialAction onUpdate = null;
    ReferentialAction onDelete = null;
    List<String> cleared = List.of();
    while (in.accept("on")) {
      if (onUpdate == null && in.accept("update")) {
        onUpdate = action();
        if (in.at("(")) {
          throw in.unsupported("a list of columns for ON UPDATE");
        }
      } else if (onDelete == null && in.accept("delete")) {
        onDelete = action();
        boolean sets =
            onDelete == ReferentialAction.SET_NULL || onDelete == ReferentialAction.SET_DEFAULT;
        cleared = sets ? in.optionalNames() : cleared;
      } else {
        throw in.unexpected();
      }
    }
    Traits traits = traits();
    return new ConstraintSpec.References(
        name,
        columns,
        parent,
        parentColumns,
        matchesFull,
        requireNonNullElse(onUpdate, ReferentialAction.NO_ACTION),
        requireNonNullElse(onDelete, ReferentialAction.NO_ACTION),
        cleared,
        traits.deferral,
        traits.isValid);
  }

  private ReferentialAction action() {
    for (ReferentialAction action : ReferentialAction.values()) {
      if (in.accept(Ascii.toLowerCase(action.name()).split("_"))) {
        return action;
      }
    }
    throw in.unexpected();
  }
}
